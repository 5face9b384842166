"""The images that a series holds right now, each counted once, with their fields."""

import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from exhibit.core.errors import Mistake, Unusable, Vanished, suggestion
from exhibit.core.fields import DATE_FIELDS, Fields, When, measured, value_of
from exhibit.core.table import FileNames, read_table, split_index
from exhibit.show.loading import fields_read
from exhibit.show.model import Override, Sample, Show
from exhibit.sources.folders import Folders, IsWhole, Listing, Stamp
from exhibit.sources.formats import VIDEO_NAME
from exhibit.sources.metadata import Metadata, NamePattern
from exhibit.sources.survey import Record, survey
from exhibit.store.cache import fingerprint
from exhibit.store.samples import sample_folder
from exhibit.studio.item import Item, Member
from exhibit.studio.workshop import Workshop

LEFT_OUT = "left out by an override"


class Catalogue:
    def __init__(self, show: Show, name: str, workshop: Workshop) -> None:
        self._show, self._name, self._workshop = show, name, workshop
        self._series = series = show.series[name]
        self.folders = Folders([self._place(place) for place in series.images])
        self._table = series.metadata and show.path(series.metadata)
        if not self._table and isinstance(series.images[0], Sample):
            self._table = self.folders.places[0] / "metadata.csv"
        works = [work for work in show.works.values() if work.series == name]
        self._reads_dates = any(
            work.where.is_timed or any(field in DATE_FIELDS for _, field in fields_read(work))
            for work in works
        )
        self.listing = Listing()
        self._records: dict[str, Record] = {}
        self._retry: set[str] = set()
        self._marks: dict[Path, Any] = {}
        self._table_stamp: Stamp | None = None
        self._overrides: dict[tuple[str, int | None], Override] = {}
        self._changed = True
        self.metadata = Metadata(None, None, [])
        self.unsurveyed: list[str] = []
        self.items: list[Item] = []
        """In natural order. A change makes a new list."""
        self.refused: list[tuple[str, int | None, str]] = []
        """File, index and reason."""
        self.unmatched_overrides: list[str] = []

    def _place(self, place: Path | Sample) -> Path:
        return sample_folder(place.sample) if isinstance(place, Sample) else self._show.path(place)

    def watched(self) -> list[Path]:
        """The folders in which a change may matter."""
        return [root for root in map(self.folders.root, self.folders.places) if os.path.isdir(root)]

    def look(self, is_whole: IsWhole | None = None) -> None:
        """Lists the files again. One that is not yet whole waits for a later look."""
        listing = self.folders.look()
        for file, stamp in list(listing.files.items()):
            if is_whole and stamp != self.listing.files.get(file) and not is_whole(file, stamp):
                if file in self.listing.files:
                    listing.files[file] = self.listing.files[file]
                else:
                    del listing.files[file]
        self._changed |= listing.files != self.listing.files
        self._read_notes(listing)
        stale = [
            file
            for file, stamp in listing.files.items()
            if file in self._retry
            or file not in self._records
            or self._records[file].stamp != stamp
        ]
        # Newcomers go ahead of a backlog.
        self.unsurveyed = sorted(stale, key=self.listing.files.__contains__)
        self.listing = listing
        self._records = {
            file: self._records[file] for file in listing.files if file in self._records
        }

    def _read_notes(self, listing: Listing) -> None:
        """Reads the table, annotations and overrides, unless their folder is out of reach."""
        series = self._series
        files = [Path(file) for file in listing.files]
        if not listing.unreachable:
            marks = series.align.marks(files, self._show.folder)
            self._changed |= fingerprint(marks) != fingerprint(self._marks)
            self._marks = marks
        stamp = None
        with suppress(OSError):
            stamp = Stamp.of(self._table.stat()) if self._table else None
        if self._table and not stamp and (listing.unreachable or self._table_stamp):
            return
        if self._changed or stamp != self._table_stamp:
            table = read_table(self._table) if self._table else None
            pattern = NamePattern(series.fields.from_name) if series.fields else None
            self.metadata = Metadata(table, pattern, files)
            self._match_overrides(files)
            self._table_stamp, self._changed = stamp, True

    def _match_overrides(self, files: list[Path]) -> None:
        names = FileNames(files if self._series.overrides else [])
        self._overrides, self.unmatched_overrides = {}, []
        for written, override in self._series.overrides.items():
            where = ("series", self._name, "overrides", written)
            found = names.find(written, self._show.folder)
            if len(found) > 1:
                both = " or ".join(self.source(str(file)) for file in found[:2])
                raise Mistake(self._show.located(where, f"'{written}' could be {both}"))
            if found:
                index = None if written.endswith(found[0].name) else split_index(written)[1]
                self._overrides[str(found[0]), index] = override
            else:
                advice = suggestion(written, (file.name for file in files[:5000]))
                near = f" ({advice})" if advice.startswith("Did") else ""
                self.unmatched_overrides.append(written + near)

    def survey(self, limit: int | None = None) -> bool:
        """Takes stock of up to `limit` new files. True if anything changed."""
        files = self.unsurveyed[:limit]
        surveyed = self._workshop.each(
            self._survey, files, lambda file: self.listing.files[file].size + 1
        )
        for done, (file, record) in enumerate(surveyed, 1):
            self._workshop.progress(f"Reading {self._name}", done, len(files))
            if record and record != self._records.get(file):
                self._records[file], self._changed = record, True
        del self.unsurveyed[: len(files)]
        changed, self._changed = self._changed, False
        if changed:
            self._list_items()
        return changed or bool(self.unsurveyed)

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

    def _list_items(self) -> None:
        files = [file for file in self.listing.files if file in self._records]
        reasons = self._file_reasons(files)
        items, self.refused = [], []
        for file in files:
            if file in reasons:
                self.refused.append((file, None, reasons[file]))
                continue
            for item in self._items_in(file):
                if item.override and item.override.leave_out:
                    self.refused.append((file, item.index, LEFT_OUT))
                else:
                    items.append(item)
        self.items = items

    def _file_reasons(self, files: list[str]) -> dict[str, str]:
        named = set(map(str, self.folders.places))
        reasons = {}
        for file in files:
            record = self._records[file]
            if record.reason:
                reasons[file] = record.reason
            elif record.headers[0].composite and file not in named:
                reasons[file] = "a picture made by exhibit, which joins only if named by itself"
            elif record.headers[0].reader == "video" and not self._names_videos(file):
                reasons[file] = "a video, whose frames join only if it is named by itself"
        usable = [file for file in files if file not in reasons]
        copies = Counter(self._records[file].digest for file in usable)
        twins = [file for file in usable if copies[self._records[file].digest] > 1]
        firsts: dict[str, str] = {}
        for file in sorted(twins, key=lambda file: not self._is_spoken_of(file)):
            if (first := firsts.setdefault(self._records[file].digest, file)) != file:
                same_folder = Path(first).parent == Path(file).parent
                reasons[file] = (
                    f"duplicate of {Path(first).name if same_folder else self.source(first)}"
                )
        return reasons

    def _names_videos(self, file: str) -> bool:
        return bool(VIDEO_NAME.search(self.folders.places[self.listing.origins[file]].name))

    def _is_spoken_of(self, file: str) -> bool:
        spoken = (file, None) in self._overrides or Path(file) in self._marks
        return spoken or self.metadata.describes(Path(file))

    def _items_in(self, file: str) -> Iterator[Item]:
        record, step, due = self._records[file], self._series.step, 0.0
        marks = self._marks.get(Path(file)) if self._marks else None
        for position, header in enumerate(record.headers):
            if header.seconds is not None:
                if position % step.frames or header.seconds < due - 1e-3:
                    continue
                due += step.seconds * ((header.seconds + 1e-3 - due) // (step.seconds or 1) + 1)
            index = position + 1 if len(record.headers) > 1 else None
            override = self._overrides.get((file, index)) or self._overrides.get((file, None))
            key = record.digest
            if index or override or marks is not None:
                key = fingerprint((key, position, repr(override), marks))
            yield Item(key, file, index, header, record, override, marks)

    def leaves_out(self, item: Item, part: int | None) -> bool:
        """Whether an override names one face or half of an image, to leave it out."""
        override = self._overrides.get((item.file, part)) if part and not item.index else None
        return bool(override and override.leave_out)

    def about(self, member: Member) -> tuple[Fields, When]:
        item, index = member.item, member.item.index or member.part
        # A date that cannot be read stops only a show that needs it.
        when = (
            self.metadata.when(item.path, index, item.header.taken) if self._reads_dates else When()
        )
        own = {"file": item.path.name, "folder": self._folder(item), "page": item.index or 1}
        values = {name: value_of(name, str(value)) for name, value in own.items()}
        values |= measured(member.placed.placement.fields, self._series.align.bands)
        return values | self.metadata.fields(item.path, index, when), when

    def _folder(self, item: Item) -> str:
        """The path below the series' folder, or that folder's own name."""
        root = self.folders.root(self.folders.places[self.listing.origins.get(item.file, 0)])
        parent = item.path.parent
        return parent.relative_to(root).as_posix() if root in parent.parents else parent.name

    def source(self, file: str) -> str:
        """A file's path as the user would write it."""
        place = self._series.images[self.listing.origins.get(file, 0)]
        if isinstance(place, Sample):
            return f"{place.sample}/{Path(file).name}"
        absolute = Path(os.path.expanduser(place)).is_absolute()
        return file if absolute else Path(os.path.relpath(file, self._show.folder)).as_posix()
