"""Telling prose that was wrapped at a fixed width from a file of one text a line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from unicodedata import east_asian_width

import regex

from hf_srl.text.unspaced import UNSPACED

# Lines are wrapped at a width in this range. Others end where their writer meant them to.
WRAP_WIDTHS = range(30, 135)
# Prose with no blank lines is cut at a sentence's end after this many characters, to be streamed.
_LONG_PARAGRAPH = 20_000

_FINAL_STOP = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"' ]*$")
_UNSPACED_SEAM = regex.compile(rf"[{UNSPACED}]{{2}}", regex.VERSION1)
_INNER_STOP = regex.compile(r"\p{Ll}[.!?] +\p{Lu}|[。！？].")


def is_wrapped(lines: Sequence[str]) -> bool:
    """Whether many lines fill one width and then break off in the middle of a sentence."""
    lines = [line.rstrip()[: 2 * WRAP_WIDTHS.stop] for line in lines]
    widths = sorted(_columns(line) for line in lines if line)
    # Some lines overrun the margin, such as addresses and those that were edited later.
    margins = {widths[len(widths) * 9 // 10], widths[(len(widths) - 1) * 3 // 4]} if widths else ()
    return any(margin in WRAP_WIDTHS and _is_wrapped_at(lines, margin) for margin in margins)


def _is_wrapped_at(lines: Sequence[str], margin: int) -> bool:
    broken = free_stops = line_stops = 0
    for line, following in pairwise([*lines, ""]):
        if _FINAL_STOP.search(line):
            line_stops += bool(following)
            free_stops += not following
        elif following:
            broken += _is_full(line, following.split()[0], margin)
        free_stops += len(_INNER_STOP.findall(line))
    # Titles and messages may be of one length too, but no sentence ends inside them. Where broken
    # lines are few enough to be chance, most sentences must end elsewhere than with a line.
    fewest_stops = broken // 10 if broken >= 20 else max(line_stops, broken // 10)
    return broken >= max(2, sum(map(bool, lines)) / 5) and free_stops > fewest_stops


def _is_full(line: str, next_word: str, margin: int) -> bool:
    room = margin - _columns(line)
    # A script without spaces breaks anywhere.
    needed = min(len(next_word), 20) if _columns(next_word) == len(next_word) else 2
    return -margin / 4 < room <= needed + margin / 10 and not next_word[0].isupper()


def _columns(line: str) -> int:
    return len(line) + sum(east_asian_width(character) in ("W", "F") for character in line)


def paragraphs(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each run of lines between blank ones, with the number of its first line."""
    for is_blank, run in groupby(enumerate(lines, 1), lambda item: not item[1].strip()):
        held: list[str] = []
        size = 0
        for number, line in () if is_blank else run:
            held.append(line)
            size += len(line)
            if size > _LONG_PARAGRAPH * (1 if _FINAL_STOP.search(line[-20:]) else 10):
                yield number + 1 - len(held), _joined(held)
                held, size = [], 0
        if held:
            yield number + 1 - len(held), _joined(held)


def _joined(lines: list[str]) -> str:
    """Keeps the line breaks, but for those that may have cut a Chinese or Japanese word in two."""
    full = max(WRAP_WIDTHS.start, 0.9 * max(map(_columns, lines)))
    parts = lines[:1]
    for line, following in pairwise(lines):
        seam = line.rstrip()[-1] + following.lstrip()[0]
        if _UNSPACED_SEAM.fullmatch(seam) and _columns(line) >= full:
            parts[-1:] = parts[-1].rstrip(), following.lstrip()
        else:
            parts += "\n", following
    return "".join(parts)
