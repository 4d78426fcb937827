"""Building a test set by translation: annotators carry the source's labels to the target."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from os import PathLike

from hf_srl.analysis.marking import extent
from hf_srl.analysis.sheets import cells
from hf_srl.analysis.sheets.judgements import Judgements, by_sentence, sentences_for, with_frames
from hf_srl.analysis.sheets.workbooks import Column, SheetRow, write_table
from hf_srl.annotation import Argument, Dropped, Frame, Sentence
from hf_srl.errors import SrlError
from hf_srl.files import StrPath, read_lines
from hf_srl.scoring.pairing import Corpus, describe, sentences_of

LOWEST_QUALITY_KEPT = 3
FLAGS = {
    "nominalisation": ("nominalization", "nom"),
    "light verb": ("lv",),
    "separable prefix": ("sep",),
    "multiword expression": ("mwe", "multiword"),
    "named entity": ("ne",),
}
COLUMNS = (
    Column("sentence", 9, given=True),
    Column("source", 42, given=True),
    Column("translation", 42, given=True),
    Column("quality", 8, choices=cells.RATINGS),
    Column("predicate", 16, given=True),
    Column("role", 12, given=True),
    Column("source words", 28, given=True),
    Column("target words", 28),
    Column("target head", 14),
    Column("flags", 20, choices=tuple(FLAGS)),
    Column("comment", 24),
)
REQUIRED = tuple(c.name for c in COLUMNS if c.name not in ("source", "target head", "comment"))

_GUIDE = (
    "Rate each translation from 1 (worst) to 5 (best). After a 1 or a 2, go to the next sentence.",
    "For each predicate (role V) and argument, give the target word or words, or write none. If "
    "you give several, add their head.",
    cells.HOW_TO_NAME_WORDS,
    f"Flag hard cases, which go to a second round: {', '.join(FLAGS)}. Part several by commas.",
)
_FLAG_NAMES = {
    re.sub(r"\W", "", spelling): flag
    for flag, others in FLAGS.items()
    for spelling in (flag, *others)
}
_NONE = ("none", "-", "–", "—")
_REASON = "no counterpart in the translation"


def translated(
    corpus: Corpus, translation: Corpus | None = None, lang: str | None = None
) -> Iterator[Sentence]:
    """Target sentences with their labelled ``source``."""
    if translation is None:
        for number, sentence in enumerate(sentences_of(corpus), 1):
            if sentence.source is None:
                raise SrlError(
                    f"{describe(number, sentence)} has no source. Give the JSON Lines output of "
                    "'translate' or 'project', or a labelled source and --translation."
                )
            yield sentence
        return
    pairs = zip_longest(sentences_of(corpus), _targets(translation, lang))
    for number, (source, target) in enumerate(pairs):
        if source is None or target is None:
            short = "source" if source is None else "translation"
            raise SrlError(f"The {short} ends after {number:,} sentences, and the other goes on.")
        yield replace(target, source=source, id=target.id or source.id, lang=lang or target.lang)


def _targets(translation: Corpus, lang: str | None) -> Iterator[Sentence]:
    if isinstance(translation, str | PathLike) and str(translation).lower().endswith(".txt"):
        from hf_srl.text import tokenize

        return (tokenize(line, lang) for line in read_lines(translation) if line.strip())
    return sentences_of(translation)


def export_testset(
    corpus: Corpus, path: StrPath, translation: Corpus | None = None, lang: str | None = None
) -> int:
    """Writes a sheet with a row for each source predicate and argument, and counts its sentences.

    Args:
        corpus: Translated or projected records or, with ``translation``, the labelled source.
        translation: The target sentences in the same order. A ``.txt`` file has one a line.
        lang: The language of that text.
    """
    rows = list(_rows(translated(corpus, translation, lang)))
    write_table(path, COLUMNS, rows, _GUIDE)
    return sum("translation" in row for row in rows)


def export_second_round(judgements: Judgements, path: StrPath) -> None:
    """Writes the flagged sentences, with the first round's answers, for someone to settle."""
    write_table(path, COLUMNS, [row.cells for row in judgements.second_round], _GUIDE)


def _items(source: Sentence) -> Iterator[tuple[Frame, Argument | None, dict[str, str]]]:
    for frame in source.frames:
        key = {"predicate": cells.numbered(source.words, [frame.predicate])}
        words = cells.numbered(source.words, frame.predicate_words or [frame.predicate])
        yield frame, None, key | {"role": "V", "source words": words}
        for argument in frame.arguments:
            words = cells.numbered(source.words, range(*extent(argument)))
            yield frame, argument, key | {"role": argument.role, "source words": words}


def _rows(sentences: Iterable[Sentence]) -> Iterator[dict[str, str]]:
    for number, target in enumerate(sentences, 1):
        assert target.source is not None
        key = {"sentence": str(number)}
        source, translation = (cells.numbered(s.words) for s in (target.source, target))
        yield key | {"source": source, "translation": translation}
        yield from (key | shown for *_, shown in _items(target.source))


def read_testset(
    rows: Sequence[SheetRow], corpus: Iterator[Sentence], revised: Sequence[SheetRow] = ()
) -> Judgements:
    settled = by_sentence(revised)
    groups = dict(sorted((by_sentence(rows) | settled).items()))
    sentences = sentences_for(groups, corpus, "translation")
    result = Judgements("testset", ratings={"quality": {}})
    for number, block in groups.items():
        quality = cells.rating_of(block, "quality")
        if quality is None:
            if any(row["target words"] or row["flags"] for row in block):
                raise block[0].error("quality is empty. Rate the translation from 1 to 5.")
            result.counts["unfinished sentences"] += 1
            continue
        result.ratings["quality"][number,] = quality
        if quality < LOWEST_QUALITY_KEPT:
            result.counts["discarded sentences"] += 1
            continue
        flags = Counter(flag for row in block for flag in _flags(row))
        result.counts.update({f"flagged as {flag}": count for flag, count in flags.items()})
        if flags and number not in settled:
            result.counts["sentences for the second round"] += 1
            result.second_round += block
        else:
            result.gold[number] = _annotated(sentences[number], block)
            result.counts["kept sentences"] += 1
    result.score_labels(sentences)
    return result


def _flags(row: SheetRow) -> Iterator[str]:
    for typed in re.split(r"[,;/+|\n]", row["flags"]):
        name = re.sub(r"\W|_", "", typed.casefold())
        if name in _FLAG_NAMES:
            yield _FLAG_NAMES[name]
        elif name not in ("", "none", "no"):
            raise row.error(f"{typed.strip()!r} is not a flag. Use: {', '.join(FLAGS)}.")


def _key(shown: SheetRow | dict[str, str]) -> tuple[str, ...]:
    names = ("predicate", "role", "source words")
    return tuple(cells.squashed(shown[name]).lstrip("'") for name in names)


def _answers(
    source: Sentence, block: Sequence[SheetRow]
) -> Iterator[tuple[Frame, Argument | None, SheetRow]]:
    waiting: dict[tuple[str, ...], list[SheetRow]] = defaultdict(list)
    for row in reversed(block):
        if row["role"] or row["source words"] or row["target words"]:
            waiting[_key(row)].append(row)
    for frame, argument, shown in _items(source):
        if not waiting[_key(shown)]:
            raise block[0].error(
                f"the sentence lacks its row for {shown['role']} {shown['source words']!r}. "
                "Restore it, and write none if it has no counterpart."
            )
        yield frame, argument, waiting[_key(shown)].pop()
    for left in filter(None, waiting.values()):
        raise left[0].error("this row is no predicate or argument of the source. Remove it.")


def _annotated(target: Sentence, block: Sequence[SheetRow]) -> Sentence:
    source = target.source
    assert source is not None
    frames: dict[int, Frame] = {}
    dropped, frame = [], None
    for original, argument, row in _answers(source, block):
        absent = row["target words"].casefold() in _NONE
        if argument is not None and frame is None:
            if row["target words"] and not absent:
                raise row.error("its predicate is none. Give the predicate, or empty this row.")
            continue
        if not row["target words"]:
            raise row.error("target words is empty. Give the words, or write none.")
        if absent:
            lost = Dropped(_REASON, original.predicate, original.sense)
            if argument is None:
                frame = None
            else:
                where = {"start": argument.start, "end": argument.end, "head": argument.head}
                text = source.span_text(*extent(argument))
                lost = Dropped(
                    _REASON, original.predicate, original.sense, argument.role, **where, text=text
                )
            dropped.append(lost)
            continue
        words = cells.words_named(row, "target words", target.words)
        head = cells.head_named(row, "target head", target.words, words)
        if argument is None:
            frame = Frame(words[0] if head is None else head, original.sense)
            frame.source_predicate = original.predicate
            frame.predicate_words = words if len(words) > 1 else None
            if frames.setdefault(frame.predicate, frame) is not frame:
                raise row.error("another predicate has this target word. Write none for one.")
        elif frame is not None:
            frame.arguments += cells.as_arguments(argument.role, words, head)
    convention = target.head_convention or source.head_convention
    # Every source predicate has been judged, so one that a projector adds is an error.
    return with_frames(
        target, frames.values(), dropped=dropped, head_convention=convention, partial=None
    )
