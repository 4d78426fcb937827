"""What all column formats share: one word a line, and a block of lines for each sentence."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from reprlib import repr as brief
from typing import TypeVar

from hf_srl import limits
from hf_srl.annotation import ExtraRow, Sentence, check_size
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath

Column = Sequence[str]
Item = TypeVar("Item")

NUMERALS = [str(number) for number in range(limits.MAX_WORDS_PER_SENTENCE + 2)]

_SPACES = re.compile(r"[ \t]+")
_EXTRA_ROW_ID = re.compile(r"\d+[-.][1-9]\d*")
_LOOK_AHEAD = 500


@dataclass(frozen=True, slots=True)
class Layout:
    """The fixed columns of a format, and how its lines are told apart.

    Attributes:
        columns: The names of the fixed columns, with optional ones in square brackets.
        number_column: The column that numbers the words. With one, blank lines do not matter.
        first_numbers: What the first word of a sentence may be numbered.
        tabs: Cells are parted by tabs and may hold spaces. Otherwise any white space parts them.
        words_second: The second column holds the words, so it has no empty cell.
        opens_sentence: Recognises a first word in a format that does not number its words.
    """

    title: str
    columns: str
    number_column: int | None = 0
    first_numbers: tuple[str, ...] = ("1",)
    tabs: bool = True
    comments: bool = True
    words_second: bool = True
    opens_sentence: Callable[[list[str]], bool] | None = None

    @property
    def width(self) -> int:
        return self.columns.count(" ") + 1 - self.columns.count("[")

    def expected(self) -> str:
        return f"{self.title} expects the columns {self.columns}"


@dataclass(slots=True)
class Block:
    """The lines of one sentence, cut into cells."""

    path: StrPath
    layout: Layout
    comments: list[str] = field(default_factory=list)
    extra_rows: list[ExtraRow] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)

    def error(self, row: int, cause: str) -> FormatError:
        return FormatError(self.path, self.line_numbers[row], cause)

    def columns(self) -> list[tuple[str, ...]]:
        """The cells by column, once every row is known to be equally and sufficiently wide."""
        try:
            columns = list(zip(*self.rows, strict=True))
        except ValueError:
            columns = list(zip(*self._evened_rows(), strict=True))
        if len(columns) < self.layout.width:
            raise self.error(0, _too_narrow(self.rows[0], self.layout))
        if self.layout.words_second and "" in columns[1]:
            raise self.error(
                columns[1].index(""), "the word's cell is empty. Write the word, or _."
            )
        return columns

    def _evened_rows(self) -> list[list[str]]:
        # Someone who edits a tab-separated file by hand may type a space for a tab.
        widths = [len(row) for row in self.rows]
        widest = max(widths)
        rows = [row if len(row) == widest else " ".join(row).split(" ") for row in self.rows]
        if all(len(row) == widest for row in rows):
            return rows
        usual = Counter(widths).most_common(1)[0][0]
        odd = next(row for row, width in enumerate(widths) if width != usual)
        if widths[odd] < self.layout.width:
            raise self.error(odd, _too_narrow(self.rows[odd], self.layout))
        raise self.error(
            odd,
            f"this line has {widths[odd]} columns, and others of its sentence have {usual}. Look "
            "for a missing or surplus cell, a word with a space in a file without tabs, or a "
            "missing blank line between sentences.",
        )

    def check_predicates(self, predicates: int, columns: int) -> None:
        if predicates != columns:
            raise self.error(
                0,
                f"the sentence that starts here has {predicates} predicate(s) but {columns} "
                f"argument column(s). {self.layout.expected()}, and one more for each predicate. "
                "Mend the sentence, or check that the file is whole.",
            )
        try:
            check_size(len(self.rows), predicates)
        except SrlError as error:
            raise self.error(0, str(error)) from None


def _too_narrow(cells: list[str], layout: Layout) -> str:
    return (
        f"found {len(cells)} column(s) in {brief(' '.join(cells))}, but {layout.expected()}. "
        "Mend or remove the line, or name the right format."
    )


def split_spaces(line: str) -> list[str]:
    """Splits at spaces and tabs. Other white space, such as a no-break space, is part of a word."""
    if line.isascii():
        return line.split()
    return _SPACES.split(line.strip(" \t")) if not line.isspace() else []


def split_tabs(line: str) -> list[str]:
    """Splits at tabs or, where spaces stand in for them, at spaces."""
    line = line.strip(" \t")
    cells = line.split("\t")
    if " " not in line:
        return cells if line and not line.isspace() else []
    if len(cells) > 1 and " " not in cells[0].rstrip(" "):
        return [cell.strip(" ") for cell in cells]
    # Where every tab became the same run of spaces, a lone space is still part of a word.
    gaps = _SPACES.findall(line)
    if len(gaps[0]) > 1 and set(gaps) == {gaps[0], " "} and gaps.count(" ") * 2 < len(gaps):
        return line.split(gaps[0])
    return split_spaces(line)


def read_blocks(lines: Iterable[str], path: StrPath, layout: Layout) -> Iterator[Block]:
    """Groups lines into sentences. Comments belong to the sentence that follows them."""
    split = split_tabs if layout.tabs else split_spaces
    number_column, has_comments = layout.number_column, layout.comments
    opens_sentence = layout.opens_sentence
    block, upcoming = Block(path, layout), Block(path, layout)
    rows, line_numbers = block.rows, block.line_numbers
    next_number, characters, after_gap = 0, 0, False
    for line_number, line in enumerate(lines, 1):
        characters += len(line)
        if characters > limits.MAX_SENTENCE_CHARACTERS:
            limit = f"{limits.MAX_SENTENCE_CHARACTERS:,} characters"
            raise _too_long(path, line_number, limit)
        if has_comments and line[:1] == "#":
            _add_comment(upcoming, line, line_number)
            continue
        cells = split(line)
        if not cells:
            after_gap = True
            continue
        if number_column is None:
            continues = not after_gap and not (opens_sentence and opens_sentence(cells))
        else:
            continues = len(cells) > number_column and cells[number_column] == NUMERALS[next_number]
        if not (continues and rows):
            if has_comments and cells[0][0] == "#":
                _add_comment(upcoming, line, line_number)
                continue
            if number_column is not None:
                if number_column == 0 and _EXTRA_ROW_ID.fullmatch(cells[0]):
                    opens = cells[0].startswith(("1-", "0."))
                    _add_extra_row(upcoming if opens else block, cells, line_number)
                    continue
                next_number = _first_number(block, cells, line_number, next_number)
            if rows:
                yield block
            elif block.extra_rows:
                cause = "a multiword token or empty node above belongs to no sentence. Remove it."
                raise FormatError(path, line_number, cause)
            block, upcoming = upcoming, Block(path, layout)
            rows, line_numbers, characters = block.rows, block.line_numbers, len(line)
        elif len(rows) == limits.MAX_WORDS_PER_SENTENCE:
            raise _too_long(path, line_number, f"{limits.MAX_WORDS_PER_SENTENCE:,} words")
        rows.append(cells)
        line_numbers.append(line_number)
        if number_column is not None:
            next_number += 1
        after_gap = False
    if upcoming.extra_rows or (block.extra_rows and not rows):
        cause = "the file ends before the words of a multiword token. Check that it is whole."
        raise FormatError(path, line_number, cause)
    if rows:
        block.comments += upcoming.comments
        yield block


def _first_number(block: Block, cells: list[str], line_number: int, next_number: int) -> int:
    layout = block.layout
    assert layout.number_column is not None
    if len(cells) < layout.width:
        raise FormatError(block.path, line_number, _too_narrow(cells, layout))
    number = cells[layout.number_column]
    if number in layout.first_numbers:
        return int(number)
    first = layout.first_numbers[0]
    wanted = f"{next_number} (or {first}, for a new sentence)" if block.rows else first
    raise FormatError(
        block.path,
        line_number,
        f"column {layout.number_column + 1} holds {brief(number)} where word number {wanted} "
        f"belongs. {layout.expected()}. Restore any missing line, remove any stray one, or name "
        "the right format.",
    )


def _add_comment(block: Block, line: str, line_number: int) -> None:
    block.comments.append(line.strip(" \t"))
    _check_lines(block, line_number)


def _add_extra_row(block: Block, cells: list[str], line_number: int) -> None:
    while not cells[-1].strip("_ "):
        cells.pop()
    block.extra_rows.append(ExtraRow(len(block.rows), cells))
    _check_lines(block, line_number)


def _check_lines(block: Block, line_number: int) -> None:
    if len(block.comments) + len(block.extra_rows) > limits.MAX_SENTENCE_LINES:
        raise _too_long(block.path, line_number, f"{limits.MAX_SENTENCE_LINES:,} lines")


def _too_long(path: StrPath, line_number: int, limit: str) -> FormatError:
    cause = f"the sentence passes the limit of {limit}. Split it into shorter sentences."
    return FormatError(path, line_number, cause)


def unless_empty(column: Column, empty: str = "_") -> list[str] | None:
    """The column as a list, or ``None`` if every cell is the format's mark for nothing."""
    return None if column[0] == empty and column.count(empty) == len(column) else list(column)


def deviations(column: Column, usual: Column) -> list[str] | None:
    """The cells that a writer could not derive, with ``""`` for the rest. ``None`` if it can."""
    if list(column) == list(usual):
        return None
    return ["" if cell == other else cell for cell, other in zip(column, usual, strict=True)]


def restore(sentence: Sentence, name: str, usual: Column) -> Column:
    """The column whose ``deviations`` the sentence keeps under ``name``."""
    kept = sentence.columns.get(name) if sentence.columns else None
    return usual if kept is None else [a or b for a, b in zip(kept, usual, strict=True)]


def named_columns(**columns: list[str] | None) -> dict[str, list[str]] | None:
    return {name: cells for name, cells in columns.items() if cells is not None} or None


def look_ahead(items: Iterable[Item]) -> tuple[list[Item], Iterator[Item]]:
    """The first few items, by which to choose one layout for a whole file, and then all items."""
    iterator = iter(items)
    first = list(islice(iterator, _LOOK_AHEAD))
    return first, chain(first, iterator)


def block_text(columns: Sequence[Column], comments: Sequence[str] = ()) -> str:
    return "\n".join([*comments, *map("\t".join, zip(*columns, strict=True)), "\n"])
