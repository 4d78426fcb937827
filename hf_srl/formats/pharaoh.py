"""Word alignments in Pharaoh notation: ``0-0 1-2 2?1``, source first, counting from 0."""

import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief
from typing import NamedTuple

from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, atomic_output, read_lines

Link = tuple[int, int]

_LINK = re.compile(r"(\d{1,9})([-?pP])(\d{1,9})")


class Links(NamedTuple):
    """The links of a sentence pair. ``possible`` are those that a gold set marks as unsure."""

    sure: frozenset[Link]
    possible: frozenset[Link] = frozenset()


def parse_links(line: str) -> Links:
    sure: set[Link] = set()
    possible: set[Link] = set()
    for item in line.split():
        match = _LINK.fullmatch(item)
        if match is None:
            raise SrlError(f"{brief(item)} is no link. Write source and target positions, as 0-1.")
        (sure if match[2] == "-" else possible).add((int(match[1]), int(match[3])))
    return Links(frozenset(sure), frozenset(possible - sure))


def format_links(sure: Iterable[Link], possible: Iterable[Link] = ()) -> str:
    marks = dict.fromkeys(possible, "?") | dict.fromkeys(sure, "-")
    return " ".join(f"{source}{marks[source, target]}{target}" for source, target in sorted(marks))


def read_links(path: StrPath) -> Iterator[Links]:
    """Yields the links of each line. An empty line is a pair without links."""
    for line_number, line in enumerate(read_lines(path), 1):
        try:
            yield parse_links(line)
        except SrlError as error:
            raise FormatError(path, line_number, str(error)) from None


def write_links(pairs: Iterable[Links | Iterable[Link]], path: StrPath) -> None:
    with atomic_output(path) as file:
        for links in pairs:
            file.write(
                f"{format_links(*links) if isinstance(links, Links) else format_links(links)}\n"
            )
