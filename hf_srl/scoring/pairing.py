"""Lining up two annotations of one text, and bringing their arguments into a common unit."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, zip_longest
from os import PathLike
from typing import Any

from hf_srl import formats, trees
from hf_srl.annotation import Argument, Frame, Sentence, as_sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath
from hf_srl.scoring.results import Unit

Corpus = StrPath | Iterable[Sentence | Mapping[str, Any]]
Row = Sequence[Sentence]

# Enough sentences to see both sides' kind of argument, and few enough to hold in memory.
_SENTENCES_TO_CHOOSE_UNIT = 200

_ESCAPES = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "``": '"', "''": '"', "\\/": "/", "\\*": "*", "/.": ".", "/?": "?", "/-": "-", " ": "_",
}  # fmt: skip
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))


def sentences_of(corpus: Corpus, format: str | None = None) -> Iterator[Sentence]:
    """Streams a file, or any iterable of sentences or records."""
    if isinstance(corpus, str | PathLike):
        return formats.read(corpus, format)
    if isinstance(corpus, Mapping | Sentence):
        raise SrlError("Expected a file or a list of records. Put a single record in a list.")
    return map(as_sentence, corpus)


def name_of(corpus: Corpus, otherwise: str) -> str:
    return str(corpus) if isinstance(corpus, str | PathLike) else otherwise


def line_up(
    corpora: Sequence[Corpus],
    names: Sequence[str],
    format: str | None = None,
    check_words: bool = True,
) -> Iterator[Row]:
    """Yields each sentence's annotations, one a corpus. The first corpus is the reference.

    Raises:
        SrlError: The corpora differ in their number of sentences, or in a sentence's words.
    """
    streams = [sentences_of(corpus, format) for corpus in corpora]
    for number, row in enumerate(zip_longest(*streams), 1):
        first = row[0]
        for side in range(1, len(row)):
            other = row[side]
            if first is None or other is None or first.words != other.words:
                _check_same(number, first, other, names[0], names[side], check_words)
        yield row


def _check_same(
    number: int,
    first: Sentence | None,
    other: Sentence | None,
    first_name: str,
    other_name: str,
    check_words: bool,
) -> None:
    remedy = "Both need the same sentences and words in the same order."
    if first is None or other is None:
        if present := first or other:
            short, long = (other_name, first_name) if first else (first_name, other_name)
            raise SrlError(
                f"{describe(number, present)} is in {long}, but {short} ends after "
                f"{number - 1:,} sentences. {remedy}"
            )
        return
    if len(first.words) != len(other.words):
        raise SrlError(
            f"{describe(number, first)} has {len(first.words)} words in {first_name} and "
            f"{len(other.words)} in {other_name}. {remedy}"
        )
    if check_words and first.has_words and other.has_words:
        for position, (ours, theirs) in enumerate(zip(first.words, other.words, strict=True), 1):
            if ours != theirs and _unescaped(ours) != _unescaped(theirs):
                raise SrlError(
                    f"{describe(number, first)} differs at word {position}: {ours!r} in "
                    f"{first_name}, {theirs!r} in {other_name}. {remedy} If only the spelling "
                    "differs, pass --ignore-words (check_words=False)."
                )


def _unescaped(word: str) -> str:
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], word).casefold()


def describe(number: int, sentence: Sentence) -> str:
    """Names a sentence in a message: by its number from 1, its id and its opening words."""
    clues = [f"id {sentence.id!r}"] if sentence.id not in (None, str(number)) else []
    if sentence.has_words:
        opening = " ".join(sentence.words[:6])[:80]
        clues.append(repr(opening + " ..." * (len(sentence.words) > 6)))
    return f"Sentence {number}" + (f" ({', '.join(clues)})" if clues else "")


def in_common_unit(
    rows: Iterable[Row], names: Sequence[str], unit: Unit | None = None
) -> tuple[Unit, Iterator[Row]]:
    """Returns the unit, and the rows with every argument given in it.

    Without ``unit``, that is spans if all the opening sentences have them, and otherwise heads.
    """
    if unit not in (None, "spans", "heads"):
        raise SrlError(f"Unknown unit {unit!r}. Use 'spans' or 'heads'.")
    rows = iter(rows)
    if unit is None:
        opening = list(islice(rows, _SENTENCES_TO_CHOOSE_UNIT))
        unit = "spans" if all(s.has_spans for row in opening for s in row) else "heads"
        rows = chain(opening, rows)
    return unit, (_with_spans if unit == "spans" else _with_heads)(rows, names)


def _with_spans(rows: Iterable[Row], names: Sequence[str]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        for name, sentence in zip(names, row, strict=True):
            if not sentence.has_spans:
                raise SrlError(
                    f"{describe(number, sentence)} of {name} has an argument with a head and no "
                    "span. Compare heads (--unit heads), or first convert the file to spans."
                )
        yield row


def _with_heads(rows: Iterable[Row], names: Sequence[str]) -> Iterator[Row]:
    for number, row in enumerate(rows, 1):
        reference = row[0]
        if not reference.has_heads:
            reference = trees.add_heads(_with_tree(reference, row, number, names[0]))
        converted = [reference]
        for side in range(1, len(row)):
            sentence = row[side]
            if not sentence.has_heads:
                sentence = trees.add_heads(_with_tree(sentence, row, number, names[side]))
            wanted, found = reference.head_convention, sentence.head_convention
            if wanted and found and wanted != found and any(f.arguments for f in sentence.frames):
                sentence = _in_convention_of(reference, sentence, number, names[0], names[side])
            converted.append(sentence)
        yield converted


def _with_tree(sentence: Sentence, row: Row, number: int, name: str) -> Sentence:
    """The words are the same, so any side's tree will do. The reference's comes first."""
    for holder in row:
        if holder.parents is not None:
            return replace(sentence, parents=holder.parents, relations=holder.relations)
    raise SrlError(
        f"{describe(number, sentence)} of {name} has an argument with a span and no head, and "
        "neither side has a dependency tree to find it in. Compare spans with spans, or use a "
        "file that has trees."
    )


def _in_convention_of(
    reference: Sentence, sentence: Sentence, number: int, reference_name: str, name: str
) -> Sentence:
    convention = reference.head_convention
    assert convention is not None
    holders = [s for s in (reference, sentence) if s.parents is not None and s.relations]
    if not holders:
        raise SrlError(
            f"{describe(number, sentence)} has {convention}-word heads in {reference_name} and "
            f"{sentence.head_convention}-word heads in {name}, and neither has a dependency tree "
            "to convert them through. Compare spans, or use a file that has trees."
        )
    sentence = replace(sentence, parents=holders[0].parents, relations=holders[0].relations)
    if sentence.has_spans and trees.tree_convention(sentence.relations) == convention:
        # A span's highest word is exact, where moving its head along the tree is a heuristic.
        frames = [
            replace(f, arguments=[Argument(a.role, a.start, a.end) for a in f.arguments])
            for f in sentence.frames
        ]
        return trees.add_heads(replace(sentence, frames=frames, head_convention=convention))
    return trees.convert_heads(sentence, convention)


def pair_frames(
    gold: Sequence[Frame], system: Sequence[Frame]
) -> Iterable[tuple[Frame | None, Frame | None]]:
    """Pairs frames by their predicate's position, with ``None`` where one side lacks it."""
    if [frame.predicate for frame in gold] == [frame.predicate for frame in system]:
        return zip(gold, system, strict=True)
    waiting: dict[int, list[Frame]] = {}
    for frame in reversed(system):
        waiting.setdefault(frame.predicate, []).append(frame)
    pairs: list[tuple[Frame | None, Frame | None]] = [
        (frame, found.pop() if (found := waiting.get(frame.predicate)) else None) for frame in gold
    ]
    return pairs + [(None, frame) for left in reversed(waiting.values()) for frame in left]
