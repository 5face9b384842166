"""The files of a series, and what a survey found in each."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from exhibit.core.errors import ExhibitError, Unusable, Vanished
from exhibit.sources.folders import Folders, IsWhole, Listing, Stamp
from exhibit.sources.survey import Record, survey
from exhibit.studio.workshop import Guard, Workshop
from exhibit.studio.workshop.workers import Workers


class Records:
    def __init__(self, places: Sequence[Path], workshop: Workshop, workers: Workers) -> None:
        self._workers = workers
        self.folders, self._workshop = Folders(places), workshop
        self.listing = Listing()
        self._by_file: dict[str, Record] = {}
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
        self._by_file = {file: self._by_file[file] for file in files if file in self._by_file}
        self._retry &= files.keys()
        stale = [
            file
            for file, stamp in files.items()
            if file in self._retry
            or file not in self._by_file
            or self._by_file[file].stamp != stamp
        ]
        self.unsurveyed = sorted(stale, key=before.__contains__)  # newcomers go ahead of a backlog
        return files != before

    def survey(self, limit: int | None, what: str) -> bool:
        """Takes stock of up to `limit` new files. True if any record changed."""
        files, changed = self.unsurveyed[:limit], False
        for done, (file, record) in enumerate(self._records_of(files), 1):
            self._workshop.progress(what, done, len(files))
            if record and record != self._by_file.get(file):
                self._by_file[file], changed = record, True
        del self.unsurveyed[: len(files)]
        return changed

    def surveyed(self) -> dict[str, Record]:
        """In natural order."""
        return {file: self._by_file[file] for file in self.listing.files if file in self._by_file}

    def _records_of(self, files: Sequence[str]) -> Iterator[tuple[str, Record | None]]:
        """None for a file that has gone."""
        cache, unknown = self._workshop.cache, []
        self._retry.difference_update(files)
        for file in files:
            if record := cache.recall(("record", file, stamp := self.listing.files[file])):
                yield file, record
            else:
                unknown.append((file, stamp))
        attempt = partial(_attempt, self._workshop.guard)
        for job, outcome in self._workers.each(attempt, unknown, lambda job: job[1].size + 1):
            if isinstance(outcome, Exception) and self._workers is not self._workshop:
                outcome = _second_opinion(outcome, attempt(job), job[0])
            if isinstance(outcome, Record):
                cache.keep(("record", *job), outcome)
            yield job[0], outcome if isinstance(outcome, Record) else self._failed(*job, outcome)

    def _failed(self, file: str, stamp: Stamp, error: Exception) -> Record | None:
        if isinstance(error, FileNotFoundError):
            return None
        if isinstance(error, Unusable):
            return Record(stamp, reason=str(error))
        self._retry.add(file)
        cause = error.strerror if isinstance(error, OSError) else "it is still being written"
        return Record(stamp, reason=f"cannot be read: {cause}")


def _attempt(guard: Guard, job: tuple[str, Stamp]) -> Record | Exception:
    file, stamp = job
    try:
        with guard.around(file):
            return survey(Path(file), stamp)
    except (OSError, Unusable, Vanished) as error:
        return error


def _second_opinion(theirs: Exception, ours: Record | Exception, file: str) -> Record | Exception:
    """A file is never set aside because a cluster cannot see it. A copy has other dates."""
    if isinstance(theirs, OSError) and isinstance(ours, Record):
        raise ExhibitError(
            f"a worker of the cluster cannot read {file}: {theirs.strerror}. "
            "Workers need the files at the same paths"
        )
    return ours
