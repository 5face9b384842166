"""The files of a series, and what a survey found in each."""

from collections.abc import Sequence
from pathlib import Path

from exhibit.core.errors import Unusable, Vanished
from exhibit.sources.folders import Folders, IsWhole, Listing
from exhibit.sources.survey import Record, survey
from exhibit.studio.workshop import Workshop


class Stock:
    def __init__(self, places: Sequence[Path], workshop: Workshop) -> None:
        self.folders, self._workshop = Folders(places), workshop
        self.listing = Listing()
        self.records: dict[str, Record] = {}
        self.unsurveyed: list[str] = []
        self._retry: set[str] = set()

    def look(self, is_whole: IsWhole | None = None) -> bool:
        """Lists the files again, and says if they differ. One that is not yet whole waits."""
        found, before = self.folders.look(), self.listing.files
        files = {}
        for file, stamp in found.files.items():
            if not is_whole or stamp == before.get(file) or is_whole(file, stamp):
                files[file] = stamp
            elif file in before:
                files[file] = before[file]
        self.listing = Listing(files, found.unreachable, found.origins, found.barren)
        self.records = {file: self.records[file] for file in files if file in self.records}
        self._retry &= files.keys()
        stale = [
            file
            for file, stamp in files.items()
            if file in self._retry or file not in self.records or self.records[file].stamp != stamp
        ]
        self.unsurveyed = sorted(stale, key=before.__contains__)  # newcomers go ahead of a backlog
        return files != before

    def survey(self, limit: int | None, what: str) -> bool:
        """Takes stock of up to `limit` new files. True if any record changed."""
        files, changed = self.unsurveyed[:limit], False
        surveyed = self._workshop.each(
            self._survey, files, lambda file: self.listing.files[file].size + 1
        )
        for done, (file, record) in enumerate(surveyed, 1):
            self._workshop.progress(what, done, len(files))
            if record and record != self.records.get(file):
                self.records[file], changed = record, True
        del self.unsurveyed[: len(files)]
        return changed

    def surveyed(self) -> dict[str, Record]:
        """In natural order."""
        return {file: self.records[file] for file in self.listing.files if file in self.records}

    def _survey(self, file: str) -> Record | None:
        stamp = self.listing.files[file]
        self._retry.discard(file)
        try:
            with self._workshop.guard.around(file):
                key = "record", file, stamp
                return self._workshop.cache.remember(key, lambda: survey(Path(file), stamp))
        except Unusable as reason:
            return Record(stamp, reason=str(reason))
        except FileNotFoundError:
            return None
        except (OSError, Vanished) as error:
            self._retry.add(file)
            cause = error.strerror if isinstance(error, OSError) else "it is still being written"
            return Record(stamp, reason=f"cannot be read: {cause}")
