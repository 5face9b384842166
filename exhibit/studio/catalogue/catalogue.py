"""The images that a series holds right now, each counted once, with their fields."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from exhibit.core.fields import Fields, Value, When, measured, value_of
from exhibit.measure.scene import SCENE_BANDS
from exhibit.show.model import Show
from exhibit.show.series import Sample
from exhibit.sources.folders import IsWhole, Listing
from exhibit.sources.formats import VIDEO_NAME
from exhibit.sources.metadata import Metadata
from exhibit.sources.survey import Record
from exhibit.store.cache import fingerprint
from exhibit.store.samples import sample_folder
from exhibit.studio.catalogue.item import Item, Member
from exhibit.studio.catalogue.naming import Naming
from exhibit.studio.catalogue.records import Records
from exhibit.studio.catalogue.remarks import Remarks
from exhibit.studio.report import NO_IMAGES
from exhibit.studio.workshop import Workshop

LEFT_OUT = "left out by an override"
HELD = "waiting for approval"


class Catalogue:
    def __init__(self, show: Show, name: str, workshop: Workshop) -> None:
        self._show, self._name = show, name
        self._series = series = show.series[name]
        places = [
            sample_folder(place.sample) if isinstance(place, Sample) else show.path(place)
            for place in series.images
        ]
        table = series.metadata and show.path(series.metadata)
        if not table and isinstance(series.images[0], Sample):
            table = places[0] / "metadata.csv"
        self._records = Records(places, workshop, workshop.workers_for(series))
        self._naming = Naming(show, series, self._records)
        self.source = self._naming.source
        self._remarks = Remarks(show, name, table, self.source)
        self._changed = True
        self.folders = self._records.folders
        self.items: list[Item] = []
        """In natural order. A change makes a new list."""
        self.refused: list[tuple[str, int | None, str]] = []
        """File, index and reason."""
        self.hold_unless: Callable[[str], bool] | None = None
        """Asked at every look, with a file's digest, whether that file may join."""
        self.held: list[tuple[str, str]] = []
        """The file and digest of each that waits for approval."""
        self._answers: dict[str, bool] = {}

    @property
    def listing(self) -> Listing:
        return self._records.listing

    @property
    def unsurveyed(self) -> list[str]:
        return self._records.unsurveyed

    @property
    def metadata(self) -> Metadata:
        return self._remarks.metadata

    def watched(self) -> list[Path]:
        """The folders in which a change may matter."""
        return [root for root in map(self.folders.root, self.folders.places) if os.path.isdir(root)]

    def look(self, is_whole: IsWhole | None = None) -> None:
        """Lists the files again. One that is not yet whole waits for a later look."""
        self._changed |= self._records.look(is_whole)
        self._changed |= self._remarks.read(self.listing)
        self._changed |= any(self._may_join(each) != was for each, was in self._answers.items())

    def survey(self, limit: int | None = None) -> bool:
        """Takes stock of up to `limit` new files. True if anything changed."""
        self._changed |= self._records.survey(limit, f"Reading {self._name}")
        changed, self._changed = self._changed, False
        if changed:
            self._list_items()
        return changed or bool(self.unsurveyed)

    def _may_join(self, digest: str) -> bool:
        return not self.hold_unless or self.hold_unless(digest)

    def _list_items(self) -> None:
        records = self._records.surveyed()
        reasons = {file: why for file in records if (why := self._refusal(file, records[file]))}
        reasons |= self._duplicates({f: records[f].digest for f in records if f not in reasons})
        items, self.refused, self.held, self._answers = [], [], [], {}
        for file, record in records.items():
            if file in reasons:
                self.refused.append((file, None, reasons[file]))
                continue
            wanted = []
            for item in self._items_in(file, record):
                if item.override and item.override.leave_out:
                    self.refused.append((file, item.index, LEFT_OUT))
                else:
                    wanted.append(item)
            if wanted and not self._answers.setdefault(
                record.digest, self._may_join(record.digest)
            ):
                self.held.append((file, record.digest))
                self.refused.append((file, None, HELD))
            else:
                items += wanted
        self.items = items

    def _refusal(self, file: str, record: Record) -> str | None:
        if record.reason:
            return record.reason
        header, place = record.headers[0], self.folders.places[self.listing.origins[file]]
        if header.composite and Path(file) not in self.folders.places:
            return "a picture made by exhibit, which joins only if named by itself"
        if header.reader == "video" and not (
            VIDEO_NAME.search(place.name) or Path(file) in self.folders.places
        ):
            return "a video, whose frames join only if it is named by itself"
        return None

    def _duplicates(self, digests: Mapping[str, str]) -> dict[str, str]:
        """Of equal files, the first that the user says anything of is kept."""
        copies = Counter(digests.values())
        twins = [file for file, digest in digests.items() if copies[digest] > 1]
        firsts: dict[str, str] = {}
        reasons = {}
        for file in sorted(twins, key=lambda file: not self._remarks.speak_of(file)):
            if (first := firsts.setdefault(digests[file], file)) != file:
                folder, _, name = first.rpartition(os.sep)
                beside = folder == file.rpartition(os.sep)[0]
                reasons[file] = f"duplicate of {name if beside else self.source(first)}"
        return reasons

    def _items_in(self, file: str, record: Record) -> Iterator[Item]:
        step, remarks = self._series.step, self._remarks
        marks = remarks.marks.get(Path(file)) if remarks.marks else None
        # Among other pictures, an animation counts once.
        still = record.headers[0].reader == "animation" and Path(file) not in self.folders.places
        for position in [0] if still else record.positions(step.frames, step.seconds):
            index = position + 1 if len(record.headers) > 1 and not still else None
            override = remarks.overrides.of(file, index)
            key = record.digest
            if index or override or marks is not None:
                key = fingerprint((key, position, repr(override), marks))
            yield Item(key, file, index, record.headers[position], record, override, marks)

    def leaves_out(self, item: Item, part: int | None) -> bool:
        """Whether an override names one face or half of an image, to leave it out."""
        overrides = self._remarks.overrides
        return bool(part and not item.index and overrides.leave_out_part(item.file, part))

    def about(self, member: Member) -> tuple[Fields, When]:
        item, index = member.item, member.item.index or member.part or 1
        path = self._remarks.paths.get(item.file) or item.path
        names = (path.name, path.stem, self.source(item.file))
        values = {
            "file": Value(path.name, aliases=(*names, *(f"{name}#{index}" for name in names))),
            "folder": self._naming.folder(item.file),
            "page": value_of("page", item.index or 1),
        } | measured(member.placed.placement.fields, {**SCENE_BANDS, **self._series.align.bands})
        written, when = self.metadata.about(path, index, item.header.taken)
        return values | written, when

    def notes(self) -> dict[str, list[str]]:
        """Whatever the user wrote that found no partner, under a heading that says how."""
        overrides = self._remarks.overrides
        found = {
            NO_IMAGES: [str(self._series.images[origin]) for origin in self.listing.barren],
            **self.metadata.mismatches,
            "values in `where` that no row has": self._remarks.unmet_values(),
            "overrides that match no file": overrides.unmatched,
            "overrides that match no page or face": overrides.idle(),
        }
        return {heading: names for heading, names in found.items() if names}
