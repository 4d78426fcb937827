"""What annotators type in a cell: words of a sentence, ratings and roles."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from hf_srl import labels
from hf_srl.analysis.sheets.workbooks import SheetRow
from hf_srl.annotation import Argument

RATINGS = ("1", "2", "3", "4", "5")
HOW_TO_NAME_WORDS = (
    "To name words, type or copy them. If they occur twice, keep their numbers, as in the[4] "
    "cat[5], or give only the numbers, as in [4-5]."
)

_MARKER = re.compile(r"\[(\d{1,9})(?: ?[-–] ?(\d{1,9}))?\](?=[\s,;]|$)")
_RANGE = re.compile(r"(\d{1,9})(?: ?[-–] ?(\d{1,9}))?")
_SEPARATORS = re.compile(r"(?:[\s,;+…]|\.\.\.)+")
_QUOTES = str.maketrans("‘’‚“”„", "'''\"\"\"")


def numbered(words: Sequence[str], positions: Iterable[int] | None = None) -> str:
    """The words, each followed by its number from 1: ``The[1] cat[2]``."""
    chosen = range(len(words)) if positions is None else positions
    return " ".join(f"{words[position]}[{position + 1}]" for position in chosen)


def squashed(text: str) -> str:
    """What is left of a text whatever its spacing, case and style of quotation mark."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_QUOTES).casefold().split())


def rating(row: SheetRow, column: str) -> int | None:
    if not row[column]:
        return None
    if match := re.fullmatch(r"'?([1-5])(?:[.,]0*)?", squashed(row[column])):
        return int(match[1])
    raise row.error(f"{column} is {row[column]!r}. Give a whole number from 1 to 5.")


def rating_of(rows: Sequence[SheetRow], column: str) -> int | None:
    """The one rating that a block of rows gives, in any of its rows."""
    given = [(row, value) for row in rows if (value := rating(row, column))]
    for row, value in given:
        if value != given[0][1]:
            raise row.error(
                f"{column} is {value} here and {given[0][1]} in row {given[0][0].number}. Keep one."
            )
    return given[0][1] if given else None


def role(row: SheetRow, known: Sequence[str]) -> str:
    """The row's role in the spelling of ``known``, the labels that the corpus uses."""
    typed = re.sub(r"[\s_–-]+", "-", row["role"]).upper()
    typed = re.sub(r"\b(ARG|A)-(?=[0-9M]\b)", r"\1", typed)
    for label in known:
        if labels.respell(label.upper().replace("_", "-"), "long") == labels.respell(typed, "long"):
            return label
    if labels.spelling_of(typed):
        return labels.respell(typed, next(filter(None, map(labels.spelling_of, known)), "long"))
    if any(map(labels.spelling_of, known)):
        raise row.error(f"{row['role']!r} is not a PropBank role. Write it like ARG0 or ARGM-TMP.")
    return row["role"]


def words_named(
    row: SheetRow, column: str, words: Sequence[str], within: Sequence[int] = ()
) -> list[int]:
    """The positions of the words that a cell names. Those ``within`` settle a tie."""
    cell = row[column]
    readings = _marked(cell, words) or _unmarked(cell, words)
    readings = [r for r in readings if set(r) <= set(within)] or readings
    if len(readings) == 1:
        return readings[0]
    if readings:
        options = " or ".join(numbered(words, reading) for reading in readings[:3])
        raise row.error(f"{column} {cell!r} could be {options}. Add the numbers in brackets.")
    raise row.error(f"{column} {cell!r} is not in the sentence. {HOW_TO_NAME_WORDS}")


def head_named(row: SheetRow, column: str, words: Sequence[str], span: Sequence[int]) -> int | None:
    """The head that a cell names, or else the span's only word."""
    if not row[column]:
        return span[0] if len(span) == 1 else None
    found = words_named(row, column, words, span)
    if len(found) > 1 or (span and found[0] not in span):
        raise row.error(f"{column} is {row[column]!r}. Give one of the argument's words.")
    return found[0]


def as_arguments(label: str, positions: Sequence[int], head: int | None) -> list[Argument]:
    """An argument for each run of words. The runs after the first are continuations."""
    pieces: list[Argument] = []
    for _, pairs in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]):
        run = [position for _, position in pairs]
        name = f"C-{label.removeprefix('C-')}" if pieces else label
        own_head = head if head in run else run[0] if len(run) == 1 else None
        pieces.append(Argument(name, run[0], run[-1] + 1, own_head))
    return pieces


def _in_ranges(ranges: Iterable[Sequence[str]], size: int) -> list[int]:
    positions: set[int] = set()
    for first, last in ranges:
        if not 1 <= int(first) <= int(last or first) <= size:
            return []
        positions.update(range(int(first) - 1, int(last or first)))
    return sorted(positions)


def _marked(cell: str, words: Sequence[str]) -> list[list[int]]:
    if not (marked := _in_ranges(_MARKER.findall(cell), len(words))):
        return []
    text = _MARKER.sub("", cell)
    spelled = squashed(_SEPARATORS.sub("", " ".join(words[position] for position in marked)))
    if squashed(_SEPARATORS.sub("", text)) in ("", spelled):
        return [marked]
    return [run for run in _runs(text, words) if set(marked) <= set(run)]


def _unmarked(cell: str, words: Sequence[str]) -> list[list[int]]:
    readings = _runs(cell, words)
    parts = list(filter(None, _SEPARATORS.split(cell)))
    ranges = [_RANGE.fullmatch(part) for part in parts]
    numbers = [match.groups("") for match in ranges if match]
    if len(numbers) == len(parts):
        positions = _in_ranges(numbers, len(words))
        return readings + [positions] * (bool(positions) and positions not in readings)
    if readings:
        return readings
    # Words that stand apart, such as a verb and its particle.
    found = [_runs(part, words) for part in parts]
    if not all(found):
        return []
    ends = {tuple(sorted({p for runs in found for p in runs[side]})) for side in (0, -1)}
    return [list(positions) for positions in sorted(ends)]


def _runs(text: str, words: Sequence[str]) -> list[list[int]]:
    """Each run of whole words that spells ``text``, however that is spaced."""
    wanted, pieces = squashed(text), list(map(squashed, words))
    starts = [0, *accumulate(map(len, pieces))]
    word_at = {offset: position for position, offset in enumerate(starts)}
    joined = "".join(pieces)
    return [
        list(range(position, word_at[offset + len(wanted)]))
        for position, offset in enumerate(starts[:-1])
        if pieces[position]
        and wanted
        and offset + len(wanted) in word_at
        and joined.startswith(wanted, offset)
    ]
