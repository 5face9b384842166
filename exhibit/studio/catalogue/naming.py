"""The names by which the user knows a series' files and their folders."""

import os
from functools import cache
from pathlib import Path

from exhibit.core.fields import Value, value_of
from exhibit.show.model import Show
from exhibit.show.series import Sample, Series
from exhibit.studio.catalogue.records import Records


class Naming:
    def __init__(self, show: Show, series: Series, records: Records) -> None:
        self._show, self._series, self._records = show, series, records
        self._written, self._below = cache(self._as_written), cache(self._below_root)

    def source(self, file: str) -> str:
        """A file's path as the user would write it."""
        folder, _, name = file.rpartition(os.sep)
        return self._written(folder, self._origin(file)) + name

    def folder(self, file: str) -> Value:
        """The path below the series' folder, or that folder's own name."""
        return self._below(file.rpartition(os.sep)[0], self._origin(file))

    def _origin(self, file: str) -> int:
        return self._records.listing.origins.get(file, 0)

    def _as_written(self, folder: str, origin: int) -> str:
        place = self._series.images[origin]
        if isinstance(place, Sample):
            return f"{place.sample}/"
        on_another_drive = Path(folder).drive != self._show.folder.drive
        if on_another_drive or Path(os.path.expanduser(place)).is_absolute():
            return folder + os.sep
        relative = Path(os.path.relpath(folder + os.sep, self._show.folder)).as_posix()
        return "" if relative == "." else f"{relative}/"

    def _below_root(self, folder: str, origin: int) -> Value:
        folders = self._records.folders
        root = f"{folders.root(folders.places[origin])}{os.sep}"
        name = folder.removeprefix(root) if folder.startswith(root) else Path(folder).name
        return value_of("folder", name.replace(os.sep, "/"))
