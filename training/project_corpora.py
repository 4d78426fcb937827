"""Builds the projected German, French, Spanish and Chinese data that ``base`` is trained on.

    python training/project_corpora.py DATA OUTPUT --model ENGLISH_TAGGER

It selects sentences and runs ``hf-srl project`` on them, printing each command. A file that is
already in OUTPUT is kept. docs/translation.md says what DATA must hold.
"""

import argparse
import re
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from hf_srl import formats
from hf_srl.annotation import Argument, Sentence
from hf_srl.cli.main import main as hf_srl
from hf_srl.corpora import load_sentences
from hf_srl.files import read_lines
from hf_srl.trees import add_spans

NTREX = {"es": "spa", "zh": "zho-CN", "zh-TW": "zho-TW", "de": "deu", "fr": "fra"}
NTREX_HELD_OUT = 500
TATOEBA = {"es": "eng-spa.spa", "zh": "eng-zho.zho", "de": "deu-eng.deu", "fr": "eng-fra.fra"}
TATOEBA_PAIRS = {"es": 4500, "zh": 3000, "de": 1500, "fr": 1500}

ORDER = ("pud", "ntrex", "tatoeba", "ewt", "tico19")

# A name, the English side, the other side (None to translate) and its language.
Job = tuple[str, Path, Path | None, str]


def save(path: Path, lines: list[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def is_prose(sentence: Sentence) -> bool:
    """Leaves out addresses, signatures, headers and tables."""
    words = sentence.words
    return (
        4 <= len(words) <= 45
        and any(frame.is_verb is not False and frame.arguments for frame in sentence.frames)
        and sum(word.isalpha() for word in words) >= 0.6 * len(words)
        and not re.search(r"@|://|www\.|[-_=*]{3}", " ".join(words))
        and not " ".join(words).isupper()
    )


def parallel_jobs(data: Path, selected: Path, lang: str) -> Iterator[Job]:
    parallel = data / "parallel"
    if lang != "zh-TW":
        pud = parallel / "pud"
        yield "pud", pud / "en_pud-ud-test.conllu", pud / f"{lang}_pud-ud-test.conllu", lang

    english, other = (
        save(
            selected / f"ntrex.{name}",
            list(read_lines(parallel / "ntrex" / f"newstest2019-{name}.txt"))[NTREX_HELD_OUT:],
        )
        for name in ("src.eng", f"ref.{NTREX[lang]}")
    )
    yield "ntrex", english, other, lang

    if lang == "zh":
        folder = parallel / "tico19"
        yield "tico19", folder / "tico19-test.eng", folder / "tico19-test.zho", lang

    if lang in TATOEBA:
        path = parallel / "tatoeba" / TATOEBA[lang]
        pairs = dict(zip(read_lines(path.with_suffix(".eng")), read_lines(path), strict=True))
        fitting = [line for line in pairs if len(line.split()) <= 40]
        longest = sorted(fitting, key=len, reverse=True)[: TATOEBA_PAIRS[lang]]
        english = save(selected / f"tatoeba-{lang}.eng", longest)
        yield "tatoeba", english, save(selected / path.name, [pairs[s] for s in longest]), lang


def jobs(data: Path, selected: Path) -> Iterator[Job]:
    for lang in NTREX:
        yield from parallel_jobs(data, selected, lang)
    train = load_sentences("hf_srl/ewt", split="train", data_dir=data / "ewt")
    prose = list({tuple(s.words): s for s in train if is_prose(s)}.values())
    for half, lang in enumerate(("de", "fr")):
        formats.write(prose[half::2], path := selected / f"ewt-{lang}.jsonl")
        yield "ewt", path, None, lang


def sequoia(data: Path) -> Iterator[Sentence]:
    """UP 2.0's French heads. Its own spans are often cut short, so the gold trees give them."""
    roles, words = (
        data / "up2" / f"fr_sequoia-{n}" for n in ("up-train.conllup", "ud-train.conllu")
    )
    for sentence in formats.read(roles, treebank=words):
        for frame in sentence.frames:
            frame.arguments = [Argument(a.role, head=a.head) for a in frame.arguments]
        sentence.partial = True
        yield add_spans(sentence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--model", required=True, help="the tagger that labels the English sides")
    args = parser.parse_args()
    selected = args.output / "selected"
    selected.mkdir(parents=True, exist_ok=True)
    formats.write(sequoia(args.data), args.output / "sequoia.fr.jsonl")
    for name, source, target, lang in sorted(
        jobs(args.data, selected), key=lambda job: ORDER.index(job[0])
    ):
        output = args.output / f"{name}.{lang}.jsonl"
        if output.exists():
            continue
        labelled = selected / f"{source.name}.labelled.jsonl"
        sides = [labelled if labelled.exists() else source, *filter(None, [target])]
        command = ["project", *sides, "--tgt-lang", lang, "-o", output]
        if target and not labelled.exists():
            command += ["--model", args.model, "--save-source", labelled]
        if target is None:
            command += ["--translator", "google-t5/t5-small"]
        words = list(map(str, command))
        print("hf-srl", shlex.join(words), flush=True)
        if status := hf_srl(words):
            sys.exit(status)


if __name__ == "__main__":
    main()
