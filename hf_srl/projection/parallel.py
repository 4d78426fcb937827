"""Reading the sides of a parallel corpus, and walking through them together."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any

from hf_srl import formats
from hf_srl.annotation import Sentence, check_size
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, read_lines
from hf_srl.formats.pharaoh import Links
from hf_srl.text import from_words, normalise_language, tokenize

_ENDED = object()
# Captures the character before a final stop, or before a comma between words.
_CLOSING_MARK = re.compile(r"(.)(?:[.。]\s*$|, |，)")


def corpus_format(path: StrPath) -> str | None:
    """A side's format, or ``None`` for text."""
    if Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir():
        raise SrlError(f"{path} is a pipe, and parallel files are read twice. Save it as a file.")
    return formats.detect_format(path)


def read_side(path: StrPath, lang: str, tokenized: bool | None = None) -> Iterator[Sentence]:
    """The sentences of a corpus file, or of a text file with one a line, blank lines included.

    Args:
        tokenized: Whether spaces already part a text's words. By default they do if its full
            stops and commas stand alone.
    """
    lang = normalise_language(lang)
    if name := corpus_format(path):
        yield from (replace(s, lang=s.lang or lang) for s in formats.read(path, name))
        return
    lines = read_lines(path)
    sample = list(islice(lines, 200))
    if tokenized is None:
        marks = [mark for line in sample for mark in _CLOSING_MARK.findall(line)]
        tokenized = 2 * marks.count(" ") > len(marks)
    for number, line in enumerate(chain(sample, lines), 1):
        try:
            sentence = from_words(line.split(), lang, line) if tokenized else tokenize(line, lang)
            check_size(len(sentence.words))
        except SrlError as error:
            raise FormatError(path, number, str(error)) from None
        sentence.id = str(number)
        yield sentence


def in_step(*sides: tuple[object, Iterable[Any]]) -> Iterator[tuple[Any, ...]]:
    """Zips ``(name, items)`` sides, and refuses sides of different lengths by name.

    Blank lines after the end of the shortest side do not count: editors leave them.
    """
    names = [name for name, _ in sides]
    rows = zip_longest(*(items for _, items in sides), fillvalue=_ENDED)
    short = None
    for count, row in enumerate(rows):
        ended = [item is _ENDED for item in row]
        if not any(ended):
            yield row
            continue
        short = short or (names[ended.index(True)], count)
        for name, item in zip(names, row, strict=True):
            if item is not _ENDED and not _is_blank(item):
                raise SrlError(
                    f"There are {short[1]:,} sentences in {short[0]}, but more in {name}. The "
                    "sides must hold the same sentences in the same order; look for a title, "
                    "a blank line or a missing line."
                )


def _is_blank(item: Any) -> bool:
    if isinstance(item, str):
        return not item.strip()
    return not any(item) if isinstance(item, Links) else not getattr(item, "words", item)
