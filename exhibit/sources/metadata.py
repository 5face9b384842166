"""Each image's fields: from its table row, else its name, else the file itself."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.fields import DATE_FIELDS, TIME_PARTS, Value, When, value_of
from exhibit.core.names import index_in
from exhibit.core.table import Row, Table
from exhibit.sources.dates import SERIAL, day_comes_first, looks_like_a_day, read_date, rough_year
from exhibit.sources.name_pattern import NamePattern


class Metadata:
    """A table and a name pattern, matched to the files of a series.

    A number or date that could be read two ways is a mistake, but only in a field that is `needed`.
    """

    def __init__(
        self,
        table: Table | None,
        pattern: NamePattern | None,
        files: list[Path],
        needed: Collection[str] = DATE_FIELDS,
    ) -> None:
        self._table, self._pattern = table, pattern
        self._is_dated = any(field in DATE_FIELDS for field in needed)
        self._needed = {*needed, *(("date", *TIME_PARTS) if self._is_dated else ())}
        if table and _years_suffice(table, needed):
            self._needed.discard("date")
        self._rows: dict[tuple[Path, int | None], Row] = {}
        self.mismatches: dict[str, list[str]] = {}
        """Names that found no partner, under a heading that says how."""
        named = [pattern.read(file) for file in files] if pattern else []
        misfits = [file.name for file, cells in zip(files, named, strict=False) if not cells]
        self._note("names that do not fit the pattern", misfits)
        self._name_orders = self._date_orders(named)
        self._row_orders = self._date_orders([row.cells for row in table.rows] if table else [])
        if table:
            self._match(table, files)
            for column in sorted(self._needed.intersection(table.columns)):
                self._check(table, column)

    def _note(self, heading: str, names: list[str]) -> None:
        if names:
            self.mismatches[heading] = names

    def _date_orders(self, rows: list[dict[str, str]]) -> dict[str, bool | None]:
        """For each needed field that holds dates, whether the day comes first."""
        orders = {}
        for field in self._needed:
            column = {row[field] for row in rows if field in row}
            is_named = "date" in field.split("_")
            days = [
                text
                for text in column
                if looks_like_a_day(text) or (is_named and SERIAL.fullmatch(text))
            ]
            if field == "date" or 2 * len(days) > len(column):
                orders[field] = day_comes_first(column)
        return orders

    def _match(self, table: Table, files: list[Path]) -> None:
        by_file, strays = table.matched(files)
        for file, rows in by_file.items():
            for row in rows:
                first = self._rows.setdefault((file, index_in(row.file, file)), row)
                if first.cells != row.cells:
                    raise Mistake(
                        f"{table.path}:{row.line}: '{row.file}' already has a different row, "
                        f"at line {first.line}"
                    )
        lines = [f"{row.file} (line {row.line})" for row in strays]
        lines += [f"line {line}, whose file is empty" for line in table.nameless]
        self._note(f"rows of {table.path.name} that match no file", lines)
        missing = [file.name for file in files if file not in by_file]
        self._note(f"files with no row in {table.path.name}", missing)

    def _check(self, table: Table, column: str) -> None:
        """Reads a whole column at once, so that a mistake is told before any slow work."""
        rows = [row for row in self._rows.values() if column in row.cells]
        words = [row for row in rows if self._cell(row, column).number is None]
        if 2 * len(words) < len(rows):
            kind = "dates" if column in self._row_orders else "numbers"
            lines = [f"{row.cells[column]} (line {row.line})" for row in words]
            self._note(f"cells under '{column}' in {table.path.name} that are not {kind}", lines)

    def describes(self, file: Path) -> bool:
        return (file, None) in self._rows

    def values_in(self, column: str) -> set[Value]:
        return {self._cell(row, column) for row in self._rows.values() if column in row.cells}

    def about(
        self, file: Path, index: int | None, taken: datetime | None
    ) -> tuple[dict[str, Value], When]:
        """The fields and date of an image. A row for `file#3` adds to the row for `file`."""
        named = self._pattern.read(file) if self._pattern else {}
        values = {
            name: _read(name, text, self._name_orders, str(file)) for name, text in named.items()
        }
        for key in dict.fromkeys([(file, None), (file, index)]):
            if row := self._rows.get(key):
                if row.cells.keys() & {"date", "year"}:
                    values = {n: v for n, v in values.items() if n not in (*TIME_PARTS, "date")}
                values |= {column: self._cell(row, column) for column in row.cells}
        when = _when(values, taken) if self._is_dated else When()
        return when.fields() | values, when

    def _cell(self, row: Row, column: str) -> Value:
        assert self._table
        where = f"{self._table.path}:{row.line}"
        value = _read(column, row.cells[column], self._row_orders, where)
        if column in self._needed and column not in self._row_orders and column != "year":
            amount = self._table.number(row, column)
            if amount is not None and amount != value.number:
                return replace(value, number=amount)
        return value


def _years_suffice(table: Table, needed: Collection[str]) -> bool:
    """Museums give a `date` in words, such as "late 19th century", and a `year` beside it."""
    dated = [row for row in table.rows if "date" in row.cells]
    coarse = set(needed) & set(DATE_FIELDS) <= {"year", "decade"}
    return bool(coarse and dated and all("year" in row.cells for row in dated))


def _read(field: str, text: str, date_orders: Mapping[str, bool | None], where: str) -> Value:
    if field == "year" and (year := rough_year(text)):
        return Value(text, year)
    if field not in date_orders:
        return value_of(field, text)
    try:
        return read_date(text, date_orders[field]).value() or Value(text)
    except ValueError as error:
        raise Mistake(f"{where}: {error}") from None


def _when(values: Mapping[str, Value], taken: datetime | None) -> When:
    """A date that the user calls unknown stays so: a scan's EXIF dates the scan, not the work."""
    if "date" in values and values["date"].when:
        return values["date"].when
    if taken and not values.keys() & {"date", "year"}:
        return When.of(taken)
    parts = (values[name].number if name in values else None for name in TIME_PARTS)
    return When(*(None if part is None else int(part) for part in parts))
