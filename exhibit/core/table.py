"""Tables with a row for each file, read the way spreadsheets save them."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path

from exhibit.core.errors import Mistake, suggestion
from exhibit.core.files import read_bytes, read_text
from exhibit.core.limits import MAX_TABLE_BYTES, MAX_TABLE_CELLS, MAX_TABLE_LINES
from exhibit.core.names import (
    FileNames,
    field_name,
    names_other_folder,
)
from exhibit.core.numbers import decimal_marks, is_doubtful, number
from exhibit.core.workbook import WORKBOOKS, sheets_as_csv

FILE_COLUMNS = (
    *("file", "filename", "file_name", "filepath", "file_path", "path"),
    *("image_file", "image_name", "image_path", "image", "photo", "picture", "source"),
)
_SEPARATORS = ",;\t|"
_AS_TEXT = ("'=", "'+", "'@", "'-")  # the apostrophe keeps a spreadsheet from running a cell
_HEAD = 50  # rows in which the header is looked for


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    file: str
    cells: dict[str, str]
    """By field name. Empty cells are left out."""


@dataclass(frozen=True)
class Table:
    path: Path
    columns: list[str]
    rows: list[Row]
    separator: str = ","
    nameless: list[int] = field(default_factory=list)
    """The lines of rows whose file cell is empty."""

    def matched(self, files: Iterable[Path]) -> tuple[dict[Path, list[Row]], list[Row]]:
        """The rows of each file, and the rows that name no file.

        A row may give as much of the path as it likes, with or without the extension and `#3`.
        """
        names, folder = FileNames(files), self.path.parent
        by_file: dict[Path, list[Row]] = defaultdict(list)
        strays: list[Row] = []
        for row in self.rows:
            found = names.find(row.file, folder)
            if len(found) > 1:
                raise Mistake(
                    f"{self.path}:{row.line}: '{row.file}' could be {found[0]} or {found[1]}. "
                    "Give its folder and extension too"
                )
            (by_file[found[0]] if found else strays).append(row)
        for file, rows in by_file.items():  # a row for a lost namesake yields to the file's own
            if len(rows) > 1 and (own := [r for r in rows if not names_other_folder(r.file, file)]):
                strays += [row for row in rows if names_other_folder(row.file, file)]
                by_file[file] = own
        return dict(by_file), sorted(strays, key=lambda row: row.line)

    def number(self, row: Row, column: str) -> float | None:
        """The number in a cell, or None for other text. Raises for one that could be two."""
        written = row.cells.get(column, "")
        if not is_doubtful(written):
            return number(written)
        marks = self._marks[column] or set[str]().union(*self._marks.values())
        if not marks and self.separator != ";" and "." in written:
            marks = {"."}
        if len(marks) != 1:
            whole, decimal = re.sub(r"[.,]", "", written), re.sub(r"[.,](\d+)", r".\g<1>0", written)
            raise Mistake(
                f"{self.path}:{row.line}: '{written}' in the column '{column}' is ambiguous: "
                f"its mark could set off thousands or decimals. Write {whole} or {decimal}"
            )
        return number(written, *marks)

    @cached_property
    def _marks(self) -> dict[str, set[str]]:
        """For each column, what its clear cells show the decimal mark to be."""
        return {
            column: decimal_marks({row.cells.get(column, "") for row in self.rows})
            for column in self.columns
        }


def read_table(path: Path) -> Table:
    """Reads CSV with any separator, or a workbook, below any title and among any empty rows."""
    text = _as_csv(path)
    separator, header_line, columns, file_column = _header(path, text)
    lines = text.count("\n")
    if lines > MAX_TABLE_LINES or lines + text.count(separator) > MAX_TABLE_CELLS:
        raise Mistake(
            f"{path}: larger than the limit of {MAX_TABLE_LINES:,} lines or "
            f"{MAX_TABLE_CELLS:,} cells"
        )
    file_position = columns.index(file_column)
    padded = re.search(r'" +(?:[,;\t|]|$)', text, re.MULTILINE)  # which strict reading refuses
    rows, nameless = [], []
    shared: dict[str, str] = {}  # most columns repeat a few values, which are then held once
    for line, cells in _records(path, text, separator, strict=not padded):
        file = cells[file_position] if file_position < len(cells) else ""
        if line <= header_line or field_name(file) == file_column:
            continue
        if any(cells[len(columns) :]):
            raise Mistake(
                f"{path}:{line}: more cells than the header has. "
                f"Put quotes around any value that holds {separator!r}"
            )
        pairs = zip(columns, cells, strict=False)
        named = {name: shared.setdefault(cell, cell) for name, cell in pairs if name and cell}
        if named.pop(file_column, None):
            rows.append(Row(line, file, named))
        else:
            nameless.append(line)
    fields = [name for name in columns if name and name != file_column]
    return Table(path, fields, rows, separator, nameless)


def read_columns(path: Path) -> list[str]:
    """The `columns` of `read_table`, without reading the rows."""
    _, _, columns, file_column = _header(path, _as_csv(path))
    return [name for name in columns if name and name != file_column]


def _as_csv(path: Path) -> str:
    if path.suffix.lower() == ".numbers":
        raise Mistake(f"{path}: a Numbers file cannot be read. Export it as CSV or Excel")
    if path.suffix.lower() in WORKBOOKS:
        return _sheet_of_files(path, read_bytes(path, MAX_TABLE_BYTES))
    return read_text(path, MAX_TABLE_BYTES)


@lru_cache(maxsize=2)
def _sheet_of_files(path: Path, content: bytes) -> str:
    """The first sheet that has a file column, else the first, whose mistake is then told."""
    first = ""
    for text in sheets_as_csv(path, content):
        first = first or text
        if any(set(names) & set(FILE_COLUMNS) for _, _, names in _first_rows(path, text)):
            return text
    return first


def _first_rows(path: Path, text: str) -> list[tuple[str, int, list[str]]]:
    """The separator, line and names of each row that could be the header."""
    head = text[: csv.field_size_limit()]
    return [
        (separator, line, list(map(field_name, cells)))
        for separator in _SEPARATORS
        for line, cells in islice(_records(path, head, separator, strict=False), _HEAD)
    ]


def _records(
    path: Path, text: str, separator: str, strict: bool
) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds anything, with the line on which it starts."""
    lines = (line[0] for line in re.finditer(".+\n?|\n", text))
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for cells in reader:
            if any(cells := [cell.strip() for cell in cells]):
                yield line, [cell[1:] if cell.startswith(_AS_TEXT) else cell for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Mistake(
            f"{path}:{line}: a quote is left open, or is not doubled within quotes ({error})"
        ) from None


def _header(path: Path, text: str) -> tuple[str, int, list[str], str]:
    """The separator, line, names and file column of the row that is most like a header."""
    rows = _first_rows(path, text)
    headers = [row for row in rows if set(row[2]) & set(FILE_COLUMNS)]
    if not headers:
        widest: Sequence[str] = max((row[2] for row in rows), key=len, default=[])
        advice = f"Rename one. {suggestion('file', filter(None, widest))}"
        raise Mistake(
            f"{path}: no column is headed 'file', to say which image each row is about. "
            + (advice if widest else "It is empty")
        )
    separator, line, columns = max(headers, key=lambda row: sum(map(_is_heading, row[2])))
    for name, count in Counter(filter(None, columns)).items():
        if count > 1:
            raise Mistake(f"{path}:{line}: two columns are headed '{name}'")
    return separator, line, columns, next(name for name in FILE_COLUMNS if name in columns)


def _is_heading(cell: str) -> bool:
    """Not a number or a file's name, so that a row whose medium is `photo` is no header."""
    return bool(cell) and number(cell) is None and not re.search(r"\.\w{3,4}$", cell)
