"""Tables with a row for each file, read the way spreadsheets save them."""

import csv
import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from exhibit.core.errors import Mistake, suggestion

MAX_TABLE_BYTES = 500_000_000
FILE_COLUMNS = ("file", "filename", "file_name", "source", "path", "image", "photo", "picture")
_SEPARATORS = ",;\t|"
_HEAD = 50  # rows in which the header is looked for


def field_name(written: object) -> str:
    """The spelling under which fields are compared: `Birth Decade` is `birth_decade`."""
    return re.sub(r"[\s_-]+", "_", folded(str(written)))


def folded(text: str) -> str:
    """Text without its letter case, outer spaces, or macOS's way of storing accents."""
    return unicodedata.normalize("NFKC", text).strip().casefold()


def natural(text: str) -> str:
    """A sort key that puts `page_2` before `page_10`."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), folded(text))


def safe_name(text: str) -> str:
    """The text as part of a file's name, on any system."""
    return re.sub(r"[^\w.+-]+|\.\.+", "-", text).strip("-.")[:60]


def number(written: object) -> float | None:
    """The number in a cell, with a decimal point or comma, or None for other text."""
    text = str(written).strip().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d{1,2})?", text):
        return float(text.replace(",", "."))
    return None


def read_text(path: Path, limit: int) -> str:
    try:
        if path.stat().st_size > limit:
            raise Mistake(f"{path}: larger than the limit of {limit // 10**6} MB")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise Mistake(f"{path}: not UTF-8 text. Save it again with the encoding UTF-8") from None
    except OSError as error:
        raise Mistake(f"{path}: {error.strerror}") from None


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

    def matched(self, files: Iterable[Path]) -> tuple[dict[Path, list[Row]], list[Row]]:
        """The rows of each file, and the rows that name no file.

        A row may give as much of the path as it likes, with or without the extension and `#3`.
        """
        names = FileNames(files)
        by_file: dict[Path, list[Row]] = defaultdict(list)
        strays: list[Row] = []
        for row in self.rows:
            found = names.find(row.file, self.path.parent)
            if len(found) > 1:
                raise Mistake(
                    f"{self.path}:{row.line}: '{row.file}' could be {found[0]} or {found[1]}. "
                    "Give its folder and extension too"
                )
            (by_file[found[0]] if found else strays).append(row)
        return dict(by_file), strays


class FileNames:
    """Finds files by what people type for them."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for file in files:
            for name in {folded(file.name), folded(file.stem)}:
                self._by_name[name].append(file)

    def find(self, written: str, base: Path) -> list[Path]:
        """The files whose paths end most like the one written. More than one is a tie."""
        written = written.strip().replace("\\", "/")
        name = written.rpartition("/")[2]
        found = self._by_name.get(folded(name)) or self._by_name.get(folded(split_index(name)[0]))
        if not found:
            return []
        folders = [part for part in folded(written).split("/")[-2::-1] if part not in ("", ".")]

        def shared(file: Path) -> int:
            pairs = zip(folders, map(folded, file.parts[-2::-1]), strict=False)
            return next((n for n, (a, b) in enumerate(pairs) if a != b), len(folders))

        def likeness(file: Path) -> tuple[int, bool, bool]:
            return shared(file), file.parent == (base / written).parent, file.name == name

        best = max(map(likeness, found))
        if folders and not best[0] and (base / written).exists():
            return []  # it names a namesake in another folder
        return [file for file in found if likeness(file) == best]


def split_index(written: str) -> tuple[str, int | None]:
    """`book.pdf#3` is page 3 of `book.pdf`."""
    match = re.fullmatch(r"(.*)#(\d{1,9})", written.strip())
    return (match[1], int(match[2])) if match else (written, None)


def read_table(path: Path) -> Table:
    """Reads a CSV file, whatever its separator, below any title and among any empty rows."""
    text = read_text(path, MAX_TABLE_BYTES)
    try:
        separator, header_line, columns, file_column = _header(path, text)
        rows = []
        for line, cells in _records(text, separator):
            if line <= header_line or list(map(field_name, cells)) == columns:
                continue
            if any(cells[len(columns) :]):
                raise Mistake(
                    f"{path}:{line}: more cells than the header has. "
                    f"Put quotes around any value that holds '{separator}'"
                )
            named = {
                name: cell for name, cell in zip(columns, cells, strict=False) if name and cell
            }
            if file := named.pop(file_column, None):
                rows.append(Row(line, file, named))
    except csv.Error as error:
        raise Mistake(f"{path}: not a CSV file ({error}). Is a quote left open?") from None
    return Table(path, [name for name in columns if name and name != file_column], rows)


def _records(text: str, separator: str, strict: bool = True) -> Iterable[tuple[int, list[str]]]:
    strict = strict and not re.search(r'" +(?:[,;\t|]|$)', text, re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict
    )
    for cells in reader:
        if any(cells := [cell.strip() for cell in cells]):
            yield reader.line_num, cells


def _header(path: Path, text: str) -> tuple[str, int, list[str], str]:
    """The separator, line, names and file column of the widest row that has a file column."""
    head = "\n".join(text.split("\n", _HEAD)[:_HEAD])
    rows = [
        (separator, line, list(map(field_name, cells)))
        for separator in _SEPARATORS
        for line, cells in _records(head, separator, strict=False)
    ]
    headers = [row for row in rows if set(row[2]) & set(FILE_COLUMNS)]
    if not headers:
        widest: Sequence[str] = max((row[2] for row in rows), key=len, default=[])
        raise Mistake(
            f"{path}: no column is headed 'file', to say which image each row is about. "
            + (
                f"Rename one. {suggestion('file', filter(None, widest))}"
                if widest
                else "It is empty"
            )
        )
    separator, line, columns = max(headers, key=lambda row: sum(map(bool, row[2])))
    for name, count in Counter(filter(None, columns)).items():
        if count > 1:
            raise Mistake(f"{path}:{line}: two columns are headed '{name}'")
    return separator, line, columns, next(name for name in FILE_COLUMNS if name in columns)
