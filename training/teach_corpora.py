"""Labels text in five languages with ``base``, as the data from which ``small`` is distilled.

    python training/teach_corpora.py DATA PROJECTED [--model base] [--langs en es ...]

It takes the sentences, but not the labels, that project_corpora.py has left in PROJECTED, and those
of PropBank's examples and of Tatoeba. It adds two files for each language there, one for each stage
of distillation, and keeps any that exists.
"""

import argparse
import random
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import hf_srl
from hf_srl import formats
from hf_srl.annotation import Sentence
from hf_srl.files import read_lines
from hf_srl.lexicons.propbank import read_examples
from hf_srl.shipped import resolve_model
from hf_srl.text import tokenize

# How many sentences to take from each source. English takes a projected file's source side.
STAGES = {
    "taught": {
        "en": {"pud.es": 1000, "ntrex.es": 1497, "tatoeba.es": 2000, "examples": 6000},
        "es": {"pud.es": 1000, "ntrex.es": 1497, "tatoeba.es": 3000},
        "zh": {"pud.zh": 1000, "ntrex.zh": 750, "ntrex.zh-TW": 750, "tatoeba.zh": 1000},
        "de": {"pud.de": 1000, "ntrex.de": 1000, "tatoeba.de": 1000},
        "fr": {"pud.fr": 1000, "ntrex.fr": 1000, "tatoeba.fr": 1000},
    },
    "taught-more": {
        "en": {"tico19.zh": 1500, "tatoeba.de": 1500, "tatoeba.es": 2500, "examples": 14000},
        "es": {"tatoeba.es": 1500, "tatoeba/eng-spa.spa": 4000},
        "zh": {"tico19.zh": 700, "ntrex.zh": 750, "tatoeba.zh": 1500},
        "de": {"ewt.de": 1200, "ntrex.de": 500, "tatoeba/deu-eng.deu": 1500},
        "fr": {"sequoia.fr": 800, "ntrex.fr": 500, "tatoeba/eng-fra.fra": 1500},
    },
}
LONGEST_EXAMPLE = 35


def read(args: argparse.Namespace, source: str, lang: str) -> Iterable[Sentence]:
    if source == "examples":
        examples = read_examples(args.data / "lexicons/propbank-frames.tar.gz")
        return (example for example in examples if len(example.words) <= LONGEST_EXAMPLE)
    if "/" in source:
        return (tokenize(line, lang) for line in read_lines(args.data / "parallel" / source))
    projected = formats.read(args.projected / f"{source}.jsonl")
    return (s.source for s in projected if s.source) if lang == "en" else projected


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("projected", type=Path)
    parser.add_argument("--model", default="base")
    parser.add_argument("--langs", nargs="+", default=list(STAGES["taught"]))
    args = parser.parse_args()
    teacher = hf_srl.pipeline("srl", model=resolve_model(args.model))
    for lang in args.langs:
        taught: set[tuple[str, ...]] = set()
        for stage, sources in STAGES.items():
            output = args.projected / f"{stage}.{lang}.jsonl"
            if not output.exists():
                chosen = []
                for source, count in sources[lang].items():
                    pool = [s for s in read(args, source, lang) if tuple(s.words) not in taught]
                    chosen += random.Random(0).sample(pool, min(count, len(pool)))
                bare = [replace(s, frames=[], lang=lang, source=None, dropped=None) for s in chosen]
                formats.write(teacher.label(bare), output)
                print(f"Wrote {output}", flush=True)
            taught.update(tuple(sentence.words) for sentence in formats.read(output))


if __name__ == "__main__":
    main()
