"""Looks at each image of a collection whole and by itself, with no show and no alignment."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from exhibit.core.errors import Unusable, Vanished
from exhibit.core.fields import Value
from exhibit.core.geometry import Array, to_canvas
from exhibit.core.placement import Placement
from exhibit.measure.scene import view_of
from exhibit.show.loading import check_sources, make_show
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.catalogue.item import Item, Member, Placed
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.report import Input, Report
from exhibit.studio.workshop import Workshop

R = TypeVar("R")

_LOOK_COST = 8e6  # measuring an image takes about as long as decoding so many pixels


def places_of(inputs: str | os.PathLike[str] | Sequence[str | os.PathLike[str]]) -> list[Path]:
    return [*map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)]


class Study:
    def __init__(
        self,
        name: str,
        places: Sequence[Path],
        workshop: Workshop,
        field: str = "folder",
        metadata: Path | None = None,
    ) -> None:
        """`field` is the one that will be read."""
        series = {"images": list(places), "metadata": metadata}
        show = make_show({"series": {name: series}, "works": {name: {"by": {"field": field}}}})
        check_sources(show)
        self.name, self._workshop = name, workshop
        (self.field,) = (by for work in show.works.values() if work.by for by in work.by.fields())
        self._catalogue = Catalogue(show, name, workshop)
        self._catalogue.look()
        while self._catalogue.survey():
            pass
        self.items = self._catalogue.items
        self._reading = Reading(workshop.guard)
        self._unusable: dict[Item, str] = {}

    def view(self, item: Item) -> Array:
        with self._reading.opened(item) as source:
            return view_of(source)

    def each(
        self, task: Callable[[Item], R], items: Sequence[Item], what: str
    ) -> Iterator[tuple[Item, R]]:
        """In order. An image that cannot be read is set aside."""

        def attempt(item: Item) -> list[R]:
            try:
                return [task(item)]
            except (Unusable, Vanished) as reason:
                self._unusable[item] = str(reason)
                return []

        outcomes = self._workshop.each(attempt, items, lambda item: item.pixel_count + _LOOK_COST)
        for done, (item, results) in enumerate(outcomes, 1):
            self._workshop.progress(f"{what} {self.name}", done, len(items))
            yield from ((item, result) for result in results)

    def remembered(
        self, measure: Callable[[Array], R], items: Sequence[Item], what: str
    ) -> dict[Item, R]:
        """What a function of `exhibit.measure` makes of each view, through the cache."""

        def recall(item: Item) -> R:
            key = measure.__name__, item.key
            return self._workshop.cache.remember(key, lambda: measure(self.view(item)))

        return dict(self.each(recall, items, what))

    def value(self, item: Item, measured: Mapping[str, float] | None = None) -> Value | None:
        """Of the field, or the band that it lies in."""
        placed = Placed(Placement(np.eye(3), fields=measured))
        value = Member(item.key, item, None, placed, self._catalogue.about).fields.get(self.field)
        return value and (value.band or value)

    def source(self, item: Item) -> str:
        return self._catalogue.source(item.file) + (f"#{item.index}" if item.index else "")

    def report(self) -> Report:
        catalogue, report = self._catalogue, Report()
        for item in self.items:
            row = self.name, catalogue.source(item.file), item.index
            if reason := self._unusable.get(item):
                report.inputs.append(Input(*row, False, reason))
            else:
                report.inputs.append(Input(*row, True, None, to_canvas(item.header.size)))
        for file, index, reason in catalogue.refused:
            report.inputs.append(Input(self.name, catalogue.source(file), index, False, reason))
        notes = catalogue.notes() | {"cannot be read": [*map(str, catalogue.listing.unreachable)]}
        report.notes = {f"{self.name}: {title}": names for title, names in notes.items() if names}
        return report
