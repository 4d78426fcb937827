"""Labels text in five languages with ``base``, as the data from which ``small`` is distilled.

    python training/teach_corpora.py DATA PROJECTED [--model base]

It takes the sentences, but not the labels, that project_corpora.py has left in PROJECTED, and those
of PropBank's examples. It adds a file for each language there, and keeps any that exists.
"""

import argparse
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import hf_srl
from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.lexicons.propbank import read_examples
from hf_srl.shipped import resolve_model

# How many sentences to take from each projected file.
TARGET_SIDES = {
    "es": {"pud.es": 1000, "ntrex.es": 1497, "tatoeba.es": 3000},
    "zh": {"pud.zh": 1000, "ntrex.zh": 750, "ntrex.zh-TW": 750, "tatoeba.zh": 1000},
    "de": {"pud.de": 1000, "ntrex.de": 1000, "tatoeba.de": 1000},
    "fr": {"pud.fr": 1000, "ntrex.fr": 1000, "tatoeba.fr": 1000},
}
ENGLISH_SIDES = {"pud.es": 1000, "ntrex.es": 1497, "tatoeba.es": 2000}
EXAMPLES = 6000
LONGEST_EXAMPLE = 35


def sample(sentences: Iterable[Sentence], count: int) -> list[Sentence]:
    pool = list(sentences)
    return random.Random(0).sample(pool, min(count, len(pool)))


def texts(data: Path, projected: Path, lang: str) -> list[Sentence]:
    parts = (TARGET_SIDES | {"en": ENGLISH_SIDES})[lang].items()
    found = [s for name, n in parts for s in sample(formats.read(projected / f"{name}.jsonl"), n)]
    if lang == "en":
        examples = read_examples(data / "lexicons/propbank-frames.tar.gz")
        found = [s.source for s in found if s.source]
        found += sample((s for s in examples if len(s.words) <= LONGEST_EXAMPLE), EXAMPLES)
    return [replace(s, frames=[], lang=lang, source=None, dropped=None) for s in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("projected", type=Path)
    parser.add_argument("--model", default="base")
    args = parser.parse_args()
    teacher = hf_srl.pipeline("srl", model=resolve_model(args.model))
    for lang in ("en", *TARGET_SIDES):
        if not (output := args.projected / f"taught.{lang}.jsonl").exists():
            formats.write(teacher.label(texts(args.data, args.projected, lang)), output)
            print(f"Wrote {output}", flush=True)


if __name__ == "__main__":
    main()
