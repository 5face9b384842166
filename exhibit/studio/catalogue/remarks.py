"""All that the user says of a series' files: its table, name pattern, annotations and overrides."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from exhibit.combine.where import equals
from exhibit.core.errors import suggestion
from exhibit.core.table import Table, read_table
from exhibit.show.loading import fields_read
from exhibit.show.model import Show
from exhibit.sources.folders import Listing, Stamp
from exhibit.sources.metadata import Metadata
from exhibit.sources.name_pattern import NamePattern
from exhibit.store.cache import fingerprint
from exhibit.studio.catalogue.overrides import Overrides


class Remarks:
    def __init__(
        self, show: Show, name: str, table: Path | None, source: Callable[[str], str]
    ) -> None:
        self._show, self._name, self._table_file, self._source = show, name, table, source
        self._series = series = show.series[name]
        self._pattern = NamePattern(series.fields.from_name) if series.fields else None
        works = [work for work in show.works.values() if work.series == name]
        self._wheres = [work.where for work in works]
        self._fields_read = {field for work in works for _, field in fields_read(work)}
        self._fields_read |= {"date" for work in works if work.is_timed}
        self._table: Table | None = None
        self._table_stamp: Stamp | None = None
        self._files: list[str] | None = None
        self._is_matched = False
        self.paths: dict[str, Path] = {}
        self.marks: dict[Path, Any] = {}
        self.metadata = Metadata(None, None, [])
        self.overrides = Overrides(show, name, [], source)

    def read(self, listing: Listing) -> bool:
        """True if anything changed. What is out of reach stands as it was last read."""
        if (files := list(listing.files)) != self._files:
            self.paths = {file: self.paths.get(file) or Path(file) for file in files}
            self._files, self._is_matched = files, False
        paths = list(self.paths.values())
        if not listing.unreachable:
            marks = self._series.align.marks(paths, self._show.folder)
            if fingerprint(marks) != fingerprint(self.marks):
                self.marks, self._is_matched = marks, False
        self._read_table(may_be_away=bool(listing.unreachable))
        if self._is_matched:
            return False
        self.metadata = Metadata(self._table, self._pattern, paths, self._fields_read)
        self.overrides = Overrides(self._show, self._name, paths, self._source)
        self._is_matched = True
        return True

    def _read_table(self, may_be_away: bool) -> None:
        if not self._table_file:
            return
        try:
            stamp = Stamp.of(self._table_file.stat())
        except OSError:
            if may_be_away or self._table:
                return
            stamp = None
        if not stamp or stamp != self._table_stamp:
            self._table = read_table(self._table_file)
            self._table_stamp, self._is_matched = stamp, False

    def speak_of(self, file: str) -> bool:
        path = self.paths[file]
        return self.overrides.name(file) or path in self.marks or self.metadata.describes(path)

    def unmet_values(self) -> list[str]:
        """What `where` asks of a column that none of its cells holds: most often a misspelling."""
        unmet = []
        for field, wanted in (each for where in self._wheres for each in where.values()):
            values = self.metadata.values_in(field)
            if values and not any(equals(field, value, wanted) for value in values):
                advice = suggestion(str(wanted), sorted(value.text for value in values))
                unmet.append(f"{field}: {wanted} ({advice})")
        return list(dict.fromkeys(unmet))
