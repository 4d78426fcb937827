"""Tables in spreadsheet files, written as text and read as people save them."""

import csv
import datetime
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from hf_srl import limits
from hf_srl.analysis.pages import output_suffix
from hf_srl.errors import FormatError, SrlError
from hf_srl.files import StrPath, atomic_output, read_lines

WRITABLE = (".xlsx", ".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ROWS_ABOVE_HEADER = 100


@dataclass(frozen=True, slots=True)
class Column:
    """``choices`` are offered in a list. A ``given`` column is not for the annotator to fill."""

    name: str
    width: int
    given: bool = False
    choices: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class SheetRow:
    """A row's cells by column name, with its place for messages."""

    path: StrPath
    number: int
    cells: dict[str, str] = field(default_factory=dict)

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def error(self, cause: str) -> FormatError:
        return FormatError(self.path, self.number, cause)


def write_table(
    path: StrPath,
    columns: Sequence[Column],
    rows: Iterable[Mapping[str, str]],
    guide: Sequence[str],
) -> None:
    """Writes a workbook with the guide on a second sheet, or CSV with the guide at the side."""
    suffix = output_suffix(path, WRITABLE)
    cells = [[row.get(column.name, "") for column in columns] for row in rows]
    with atomic_output(path) as file:
        if suffix == ".xlsx":
            file.buffer.write(_workbook(columns, cells, guide))
            return
        # Excel takes a CSV file for UTF-8 only if it starts with this mark.
        file.write("\ufeff")
        writer = csv.writer(file, delimiter="\t" if suffix == ".tsv" else ",")
        writer.writerow([column.name for column in columns] + ["guide"])
        cells += [[""] * len(columns)] * (len(guide) - len(cells))
        for index, line in enumerate(cells):
            writer.writerow(map(_as_text, [*line, guide[index] if index < len(guide) else ""]))


def _as_text(cell: str) -> str:
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell


def _workbook(columns: Sequence[Column], cells: list[list[str]], guide: Sequence[str]) -> bytes:
    import xlsxwriter

    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        # The text format keeps a typed "3-5" from becoming a date, and "=x" a formula.
        base = {"num_format": "@", "text_wrap": True, "valign": "top"}
        styles = {
            (given, opens): book.add_format(
                base | {"top": int(opens)} | ({"bg_color": "#EEF0F4"} if given else {})
            )
            for given in (False, True)
            for opens in (False, True)
        }
        sheet = book.add_worksheet("Annotation")
        sheet.freeze_panes(1, 1)
        sheet.write_row(0, 0, [c.name for c in columns], book.add_format({"bold": True}))
        for index, column in enumerate(columns):
            sheet.set_column(index, index, column.width, styles[False, False])
            if column.choices and cells:
                rule = {"validate": "list", "source": list(column.choices), "show_error": False}
                sheet.data_validation(1, index, len(cells), index, rule)
        for number, line in enumerate(cells, 1):
            for index, (column, cell) in enumerate(zip(columns, line, strict=True)):
                # The second column holds a sentence, which opens a block of rows.
                style = styles[column.given, bool(line[1])]
                write = sheet.write_string if cell else sheet.write_blank
                if write(number, index, cell, style):
                    raise SrlError(
                        f"Row {number + 1} is past a workbook's limits of 1,048,576 rows and "
                        "32,767 characters a cell. Export fewer or shorter sentences."
                    )
        page = book.add_worksheet("Guide")
        page.set_column(0, 0, 120)
        for number, text in enumerate(guide):
            page.write_string(number, 0, text, styles[False, False])
    return buffer.getvalue()


def read_table(path: StrPath, layouts: Mapping[str, Sequence[str]]) -> tuple[str, list[SheetRow]]:
    """Finds the header of one of ``layouts``, and returns that layout's name and the rows.

    Title rows, blank rows, further columns and the order and case of the columns do not matter.
    """
    closest: tuple[int, list[str]] = (0, [])
    for grid in _grids(path):
        for _, line in islice(grid, _ROWS_ABOVE_HEADER):
            header = [" ".join(cell.replace("_", " ").casefold().split()) for cell in line]
            for name, columns in layouts.items():
                missing = [column for column in columns if column not in header]
                if not missing:
                    return name, list(_rows(path, header, columns, grid))
                closest = max(closest, (len(columns) - len(missing), missing))
    if closest[0] > 2:
        raise SrlError(f"{path} lacks the column {closest[1][0]!r}. Restore it and its heading.")
    raise SrlError(f"{path} has no row of column names. Give a sheet that 'hf-srl sheets' wrote.")


Grid = Iterator[tuple[int, list[str]]]


def _rows(
    path: StrPath, header: list[str], columns: Sequence[str], grid: Grid
) -> Iterator[SheetRow]:
    if repeated := [column for column in columns if header.count(column) > 1]:
        raise SrlError(f"{path} has two columns named {repeated[0]!r}. Rename or remove one.")
    for number, line in grid:
        cells = {name: cell.strip() for name, cell in zip(header, line, strict=False)}
        filled = [cells.get(column, "") for column in columns]
        if any(filled) and [cell.casefold() for cell in filled] != list(columns):
            yield SheetRow(path, number, cells)


def _grids(path: StrPath) -> Iterator[Grid]:
    """Each sheet of a workbook, or a text file as read with each delimiter."""
    if Path(path).suffix.lower() in _WORKBOOKS:
        return _workbook_grids(path)
    return (_text_grid(path, delimiter) for delimiter in ",;\t")


def _text_grid(path: StrPath, delimiter: str) -> Grid:
    lines = (f"{line}\n" for line in read_lines(path))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        for number, line in enumerate(reader, 1):
            yield number, [c[1:] if c[:1] == "'" and _as_text(c[1:]) == c else c for c in line]
    except csv.Error as error:
        raise FormatError(path, reader.line_num, f"{error}. Close every quotation mark.") from None


def _workbook_grids(path: StrPath) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        size = Path(path).stat().st_size
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                if sum(m.file_size for m in archive.infolist()) > limits.decompressed_limit(size):
                    raise SrlError(f"{path} expands past the limit for its size. Save it as CSV.")
        with CalamineWorkbook.from_path(Path(path)) as book:
            for name in book.sheet_names:
                lines = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False
                )
                yield enumerate(([_typed(cell) for cell in line] for line in lines), 1)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise SrlError(f"Cannot read {path} as a workbook ({error}). Save it again.") from None
    except OSError as error:
        raise SrlError(f"Cannot read {path}: {error.strerror or error}. Check the path.") from None


def _typed(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return f"the date {cell}" if isinstance(cell, datetime.date) else str(cell)
