"""Keeps one series up to date: newcomers join at once, and the fit follows in the background."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from exhibit.core.units import Size
from exhibit.measure.scene import SCENE_BANDS
from exhibit.show.loading import fields_read
from exhibit.show.model import Show
from exhibit.sources.folders import IsWhole, Stamp
from exhibit.store.cache import fingerprint
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.collection.aligning import Aligning
from exhibit.studio.collection.brief import Brief
from exhibit.studio.collection.developing import Developing
from exhibit.studio.collection.layering import Layering
from exhibit.studio.report import NOT_SELECTED, Input
from exhibit.studio.supply import Standing
from exhibit.studio.workshop import Workshop

_SKETCH = 4  # images: enough for a first picture while a slow aligner finds its reference


class Collection:
    def __init__(self, show: Show, name: str, box: Size | None, live: bool, workshop: Workshop):
        works = {title: work for title, work in show.works.items() if work.series == name}
        likenesses = {each for work in works.values() if work.by for each in work.by.likenesses()}
        self.name, self.catalogue = name, Catalogue(show, name, workshop)
        scenes = any(each in SCENE_BANDS for w in works.values() for _, each in fields_read(w))
        self._aligning = Aligning(show.series[name], likenesses, workshop, scenes)
        self._brief = Brief(show, name, works, box, live, self.catalogue, self._aligning, workshop)
        self._current = Layering(self._brief)
        self._developing = Developing(self._brief)
        self._next: Layering | None = None
        self._sketch: Layering | None = None
        self._wants_sketch = live and show.series[name].align.reads_pixels
        self._inherited: Mapping[str, Stamp] = {}
        """Files that an earlier collection had taken in, until this one has them too."""
        self.is_settled = False

    def inherit(self, earlier: "Collection") -> None:
        """Before the first look, takes what still holds of the same series under other works."""
        self._aligning.unusable |= earlier._aligning.unusable
        self._current = Layering(self._brief, earlier._current)
        self._developing.inherit(earlier._developing)
        self._inherited, self._wants_sketch = earlier.catalogue.listing.files, False

    @property
    def layering(self) -> Layering:
        return self._sketch if self._sketch and not self._current.members else self._current

    @property
    def is_loading(self) -> bool:
        return bool(
            self.catalogue.unsurveyed or self.layering.waiting or self.layering is self._sketch
        )

    @property
    def is_out_of_reach(self) -> bool:
        return bool(self.catalogue.listing.unreachable)

    def watched(self) -> list[Path]:
        return self.catalogue.watched()

    def look(self, is_whole: IsWhole | None = None) -> None:
        def is_ready(file: str, stamp: Stamp) -> bool:
            return not is_whole or self._inherited.get(file) == stamp or is_whole(file, stamp)

        self.catalogue.look(is_ready)

    def contents(self) -> str | None:
        """A hash of the images and their names, as last seen. None if some are out of reach."""
        catalogue = self.catalogue
        if not catalogue.listing.files:
            self.look()
        catalogue.survey()
        items = [(item.key, item.file) for item in catalogue.items]
        found = items, catalogue.refused, catalogue.listing.barren
        return None if self.is_out_of_reach else fingerprint(found)

    def files(self) -> list[str]:
        return list(self.catalogue.folders.look().files)

    def groups(self, work: str) -> list[Standing] | None:
        layering = self.layering
        if not layering.frame or not layering.tallies or work not in layering.groups:
            return [] if self.is_settled else None
        grouped = self._brief.works[work].by is not None
        if (layering is self._sketch and grouped) or (
            self.is_loading and not layering.groups[work]
        ):
            return None
        standings = (layering.standing(work, name) for name in layering.groups[work])
        if self.is_loading:
            standings = (replace(each, is_complete=False) for each in standings)
        return [self._developing.latest(work, each) for each in standings]

    def step(self, limit: int | None = None) -> bool:
        """One bounded piece of work. False once the pictures equal those of a fresh start."""
        self.is_settled = False  # and so it stays, if the step fails
        surveyed = self.catalogue.survey(None if self._inherited else limit and 64 * limit)
        self._inherited = {}
        busy = self._advance(limit) or surveyed
        self.is_settled = not (self._developing.step(self.layering, not busy) or busy)
        if self.is_settled:
            self._sketch = None
            self._aligning.reading.forget()
            self._current.save_sums()
            self._brief.workshop.cache.flush()
        return not self.is_settled

    def _advance(self, limit: int | None) -> bool:
        items = self.catalogue.items
        if self._wants_sketch and len(items) > 4 * _SKETCH:
            self._wants_sketch, sketch, few = False, Layering(self._brief), items[:_SKETCH]
            while sketch.step(few):
                self._sketch = sketch
            return True
        self._wants_sketch &= not items
        if self._current.step(items, limit):
            return True
        if self.is_out_of_reach:
            return False  # a new fit would have to read what is out of reach
        if not self._next and self._current.is_outdated(items):
            self._next = Layering(self._brief, self._current)
        if not self._next:
            return False
        if not self._next.step(items, limit):
            self._current, self._next = self._next, None
        return True

    def pass_time(self, now: datetime) -> None:
        for layering in filter(None, [self._current, self._next]):
            layering.pass_time(now)

    def inputs(self) -> Iterator[Input]:
        """A row for every image met."""
        catalogue, layering = self.catalogue, self._current
        tallies = set(layering.tallies.by_group.values()) if layering.tallies else set()
        taken = set[str]().union(*(tally.wanted for tally in tallies))
        for item in catalogue.items:
            source = catalogue.source(item.file)
            for part, placed in layering.outcomes(item):
                index = item.index or part
                if isinstance(placed, str):
                    yield Input(self.name, source, index, False, placed)
                    continue
                used = (f"{item.key}#{part}" if part else item.key) in taken
                matrix = placed.placement.matrix
                matrix = matrix @ item.to_turned if item.turn else matrix
                reason = None if used else NOT_SELECTED
                normal = matrix if matrix[2, 2] == 1 else matrix / matrix[2, 2]
                yield Input(self.name, source, index, used, reason, normal)
        for file, index, reason in catalogue.refused:
            yield Input(self.name, catalogue.source(file), index, False, reason)

    def census(self) -> tuple[int, dict[str, str]]:
        """How many images have joined, and the reason for each that is set aside."""
        catalogue, aside = self.catalogue, list(self.catalogue.refused)
        for item in catalogue.items:
            outcomes = self._current.outcomes(item)
            aside += [
                (item.file, item.index or n, why) for n, why in outcomes if isinstance(why, str)
            ]
        rows = [
            Input(self.name, catalogue.source(file), index, False, why)
            for file, index, why in aside
        ]
        return len(self._current.members), {row.name: str(row.reason) for row in rows}

    def problems(self) -> list[str]:
        away = [f"{path} cannot be reached or read" for path in self.catalogue.listing.unreachable]
        unmet = self._current.sorting.sitters.problems.values()
        return [*away, *(() if self.is_loading else unmet)]

    def notes(self) -> dict[str, list[str]]:
        return self.catalogue.notes()
