"""Each image's fields: from its table row, else its name, else the file itself."""

import re
from datetime import datetime
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.fields import Value, When, value_of
from exhibit.core.table import Row, Table, field_name, folded, split_index
from exhibit.sources.dates import day_comes_first, read_date

_DIGITS = {"year": r"\d{4}"} | dict.fromkeys(["day", "hour", "minute", "second"], r"\d{1,2}")
_TIME_PARTS = ("year", "month", "day", "hour", "minute", "second")
MAX_NAME_FIELDS = 12


class NamePattern:
    """Reads fields from a file's name, as `cam_{year}_{month}_{day}_{rest}` describes it."""

    def __init__(self, pattern: str) -> None:
        pieces = re.split(r"\{([^{}]+)\}", pattern.replace("\\", "/"))
        self.names = [field_name(name) for name in pieces[1::2]]
        if not 0 < len(self.names) <= MAX_NAME_FIELDS:
            raise ValueError(
                f"'{pattern}' must hold from 1 to {MAX_NAME_FIELDS} fields, as in 'cam_{{year}}'"
            )
        self._depth = sum(piece.count("/") for piece in pieces[::2])
        expression = re.escape(pieces[0])
        for position, (name, after) in enumerate(zip(self.names, pieces[2::2], strict=True), 1):
            part = _DIGITS.get(name, r"\d{1,2}|[a-z]{3,9}" if name == "month" else r"[^/]+?")
            piece = f"({part}){re.escape(after)}"
            # Atomic, so that a name that does not match fails at once.
            expression += f"(?>{piece})" if after and position < len(self.names) else piece
        self._expression = re.compile(expression, re.IGNORECASE)

    def read(self, file: Path) -> dict[str, str]:
        folders = file.parts[-1 - self._depth : -1]
        for name in (file.stem, file.name):
            if match := self._expression.fullmatch("/".join([*folders, name])):
                return dict(zip(self.names, match.groups(), strict=True))
        return {}


class Metadata:
    """A table and a name pattern, matched to the files of a series."""

    def __init__(self, table: Table | None, pattern: NamePattern | None, files: list[Path]) -> None:
        self._table, self._pattern = table, pattern
        self._rows: dict[tuple[Path, int | None], Row] = {}
        self.mismatches: dict[str, list[str]] = {}
        """Names that found no partner, under a heading that says how."""
        if pattern and (misfits := [file.name for file in files if not pattern.read(file)]):
            self.mismatches["names that do not fit the pattern"] = misfits
        self._day_first = day_comes_first(
            [row.cells.get("date", "") for row in table.rows] if table else []
        )
        if table:
            self._match(table, files)

    def _match(self, table: Table, files: list[Path]) -> None:
        by_file, strays = table.matched(files)
        for file, rows in by_file.items():
            for row in rows:
                index = None if folded(row.file) == folded(file.name) else split_index(row.file)[1]
                first = self._rows.setdefault((file, index), row)
                if first.cells != row.cells:
                    raise Mistake(
                        f"{table.path}:{row.line}: '{row.file}' already has a different row, "
                        f"at line {first.line}"
                    )
        if strays:
            lines = [f"{row.file} (line {row.line})" for row in strays]
            self.mismatches[f"rows of {table.path.name} that match no file"] = lines
        if missing := [file.name for file in files if file not in by_file]:
            self.mismatches[f"files with no row in {table.path.name}"] = missing

    def describes(self, file: Path) -> bool:
        return (file, None) in self._rows

    def written(self, file: Path, index: int | None) -> dict[str, str]:
        """What the name and the rows say. A row for `file#3` adds to the row for `file`."""
        cells = self._pattern.read(file) if self._pattern else {}
        for row in self._rows_of(file, index):
            if row.cells.keys() & {"date", "year"}:
                cells = {name: text for name, text in cells.items() if name not in _TIME_PARTS}
            cells |= row.cells
        return cells

    def when(self, file: Path, index: int | None, taken: datetime | None) -> When:
        cells = self.written(file, index)
        if "date" in cells:
            try:
                return read_date(cells["date"], self._day_first)
            except ValueError as error:
                rows = self._rows_of(file, index)
                where = f"{self._table.path}:{rows[-1].line}" if self._table and rows else file
                raise Mistake(f"{where}: {error}") from None
        parts = [
            value_of(name, cells[name]).number if name in cells else None for name in _TIME_PARTS
        ]
        if parts[0] is None and taken:
            return When.of(taken)
        return When(*(None if part is None else int(part) for part in parts))

    def fields(self, file: Path, index: int | None, when: When) -> dict[str, Value]:
        written = {name: value_of(name, text) for name, text in self.written(file, index).items()}
        dated = when.fields()
        return dated | written | ({"date": dated["date"]} if "date" in dated else {})

    def _rows_of(self, file: Path, index: int | None) -> list[Row]:
        keys = dict.fromkeys([(file, None), (file, index)])
        return [self._rows[key] for key in keys if key in self._rows]
