"""Word and sentence F1 of ``hf_srl.text`` against treebanks, and its language detection.

    python benchmarks/segmentation.py DATA_DIR [--errors N]

A word or sentence is right when both of its ends are. Sentences are joined into running text by
paragraph where the treebank marks paragraphs, and otherwise ten at a time.
"""

import argparse
import time
from collections import Counter
from pathlib import Path

from hf_srl.files import read_lines
from hf_srl.text import detect_language, segment

TREEBANKS = {
    "en": "ewt/dev.conllu.gz",
    "de": "up2/de_gsd-ud-dev.conllu",
    "fr": "up2/fr_gsd-ud-dev.conllu",
    "es": "up2/es_gsd-ud-dev.conllu",
    "zh": "up2/zh_gsd-ud-dev.conllu",
}


def read_treebank(path):
    """Yields each sentence's text, its written words, and whether it opens a paragraph.

    ``hf_srl.formats`` gives syntactic words (``de le``), not what is written (``du``).
    """
    text, rows, opens = "", [], False
    for line in [*read_lines(path), ""]:
        if line.startswith("# text = "):
            text = line.removeprefix("# text = ")
        elif line.startswith(("# newpar", "# newdoc")):
            opens = True
        elif line and not line.startswith("#"):
            rows.append(line.split("\t")[:2])
        elif not line and rows:
            yield text, written_words([row for row in rows if "." not in row[0]]), opens
            rows, opens = [], False


def written_words(rows):
    words, index = [], 0
    while index < len(rows):
        number, form = rows[index]
        first, _, last = number.partition("-")
        size = int(last) - int(first) + 1 if last else 0
        parts = [part for _, part in rows[index + 1 : index + 1 + size]]
        words += parts if "".join(parts) == form else [form]
        index += 1 + size
    return words


def paragraphs(sentences):
    marked = sum(opens for _, _, opens in sentences) > 1
    groups = []
    for number, (text, words, opens) in enumerate(sentences):
        if not groups or (opens if marked else number % 10 == 0):
            groups.append([])
        groups[-1].append((text, words))
    return groups


def spans(pieces):
    """Where each piece lies, counting only characters that are not spaces."""
    found, start = {}, 0
    for piece in pieces:
        end = start + len("".join(piece.split()))
        found[start, end], start = piece, end
    return found


def measure(path, lang, errors):
    sentences = list(read_treebank(path))
    counts, missed, seconds = Counter(), Counter(), 0.0
    for group in paragraphs(sentences):
        started = time.process_time()
        system = segment(("" if lang == "zh" else " ").join(text for text, _ in group), lang)
        seconds += time.process_time() - started
        for unit, gold, found in [
            (
                "word",
                [w for _, words in group for w in words],
                [w for s in system for w in s.words],
            ),
            ("sentence", [text for text, _ in group], [s.text for s in system]),
        ]:
            gold, found = spans(gold), spans(found)
            counts[unit, "right"] += len(gold.keys() & found.keys())
            counts[unit, "all"] += len(gold) + len(found)
            missed.update((unit, "missed", gold[span][-30:]) for span in gold.keys() - found.keys())
            missed.update((unit, "made", found[span][-30:]) for span in found.keys() - gold.keys())
    word, sentence = (200 * counts[u, "right"] / counts[u, "all"] for u in ("word", "sentence"))
    detected = 100 * sum(detect_language(text) == lang for text, _, _ in sentences) / len(sentences)
    speed = counts["word", "all"] / 2 / seconds
    print(f"| {lang} | {word:.1f} | {sentence:.1f} | {detected:.1f} | {speed:,.0f} |")
    for (unit, fault, text), count in missed.most_common(errors):
        print(f"    {count} {unit} {fault}: {text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--errors", type=int, default=0, help="list the N commonest errors")
    args = parser.parse_args()
    print(
        "| Language | Word F1 | Sentence F1 | Detected from one sentence | Words per CPU second |"
    )
    print("|---|---|---|---|---|")
    for lang, name in TREEBANKS.items():
        measure(args.data_dir / name, lang, args.errors)


if __name__ == "__main__":
    main()
