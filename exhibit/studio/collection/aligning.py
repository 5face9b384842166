"""Runs a series' aligner over its images, through the cache."""

import heapq
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import partial
from itertools import chain
from statistics import median_high
from typing import Any

from exhibit.align.aligner import Reference
from exhibit.core.draw import magnification
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.core.placement import Placement
from exhibit.core.units import fitted
from exhibit.measure.likeness import Likeness
from exhibit.show.series import Series
from exhibit.sources.formats.reader import SHORT_OF_MEMORY
from exhibit.store.cache import fingerprint
from exhibit.studio.catalogue.item import Item, Placed
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.collection.examining import Examiner, Found, Places
from exhibit.studio.workshop import Workshop
from exhibit.studio.workshop.workers import for_each

_LEAST_SAMPLE = 8  # to tell how much detail the sources hold
_ANCHORS = 4  # first images, in case the very first matches no other
_LOCATE_COST = 15e6  # finding things in an image takes about as long as decoding so many pixels


@dataclass(frozen=True)
class Frame:
    """A reference, with what the studio needs to know of it."""

    reference: Reference
    key: str
    """Equal whenever an image would be placed the same."""
    detail: float
    """The canvas height at which a typical image is neither enlarged nor reduced."""
    is_uniform: bool
    """True if the sample's images are all placed alike, as frames of one size are by `fit`."""


class Aligning:
    def __init__(
        self,
        series: Series,
        likenesses: Set[Likeness],
        workshop: Workshop,
        measures_scenes: bool = False,
    ) -> None:
        self._aligner, self._aspect, self._workshop = series.align, series.aspect, workshop
        self._identity = repr(series.align)
        self.measures = frozenset([*likenesses, *["scene"] * measures_scenes])
        """What is measured of each member, besides its place."""
        self.workers = workshop.workers_for(series)
        self.reading = Reading(workshop.guard)
        self._examiner = Examiner(series.align, likenesses, measures_scenes, self.reading)
        self._found: dict[str, list[Any]] = {}
        self.unusable: dict[str, str] = {}
        """The reason, by item, where nothing in an image can be used whatever the reference."""

    @property
    def reads_pixels(self) -> bool:
        return self._aligner.reads_pixels or bool(self.measures)

    def sample(self, items: Sequence[Item]) -> list[Item]:
        """The images that the reference is found from."""
        usable = [item for item in items if item.key not in self.unusable]
        size = max(self._aligner.sample_size, _LEAST_SAMPLE)
        if not self._aligner.anchored:
            return heapq.nsmallest(size, usable, key=lambda item: item.key)
        rest = heapq.nsmallest(size - _ANCHORS, usable[_ANCHORS:], key=lambda item: item.key)
        chosen = {*usable[:_ANCHORS], *rest}
        return [item for item in usable if item in chosen]

    def frame(self, items: Sequence[Item], limit: int | None, what: str) -> Frame | None:
        """Locates up to `limit` images of the sample. Once all are located, finds the frame."""
        keys = {item.key for item in self.sample(items)}
        self._found = {key: found for key, found in self._found.items() if key in keys}
        waiting = [item for item in items if item.key in keys and item.key not in self._found]
        for done, (item, found) in enumerate(self._located(waiting[:limit]), 1):
            self._workshop.progress(what, done, len(items))
            if isinstance(found, str):
                self.unusable[item.key] = found
            else:
                self._found[item.key] = found
        sample = [item.key for item in self.sample(items)]
        if not sample or any(key not in self._found for key in sample):
            return None
        things = (thing for key in sample for thing in self._found[key])
        fit = partial(self._frame, [thing for thing in things if not isinstance(thing, Unusable)])
        if not self._aligner.reads_pixels:
            return fit()
        return self._workshop.cache.remember(("frame", self._identity, self._aspect, sample), fit)

    def recalled(self, items: Iterable[Item], frame: Frame) -> dict[str, list[Placed | str]]:
        """The places that the cache holds, by item."""
        recall = self._workshop.cache.recall
        known = ((item, recall(self._key(item, frame))) for item in items if self.reads_pixels)
        return {item.key: self._noted(item, places) for item, places in known if places}

    def place(
        self, items: Sequence[Item], frame: Frame
    ) -> Iterator[tuple[Item, list[Placed | str]]]:
        examine = partial(self._examiner.examine, frame.reference)
        if not self.reads_pixels:  # quicker than handing it over
            yield from ((item, self._noted(item, examine((item, None))[1])) for item in items)
            return
        batches = self.workers.batches(items, _cost)
        jobs = ([(item, self._known(item)) for item in batch] for batch in batches)
        results = chain.from_iterable(self.workers.run(partial(for_each, examine), jobs))
        for item, (found, places) in zip(items, results, strict=True):
            if found:
                self._keep(item, found)
            if places != SHORT_OF_MEMORY:
                self._workshop.cache.keep(self._key(item, frame), places)
            yield item, self._noted(item, places)

    def _frame(self, things: list[Any]) -> Frame:
        reference = self._aligner.reference(things, self._aspect)
        canvas = Region.whole(fitted(reference.aspect, (10_000, 1000)))
        outcomes = (self._examiner.placement(each, reference) for each in things[:_LEAST_SAMPLE])
        placed = [each for each in outcomes if isinstance(each, Placement)]
        zooms = [magnification(each, canvas) for each in placed]
        detail = canvas.height / median_high(zooms or [1])
        is_uniform = (
            not self._aligner.reads_pixels and len({p.matrix.tobytes() for p in placed}) == 1
        )
        return Frame(reference, fingerprint((self._identity, reference)), detail, is_uniform)

    def _located(self, items: Sequence[Item]) -> Iterator[tuple[Item, Found]]:
        unknown = []
        for item in items:
            if not self._aligner.reads_pixels:
                yield item, self._examiner.locate(item)
            elif found := self._known(item):
                yield item, found
            else:
                unknown.append(item)
        for item, found in self.workers.each(self._examiner.locate, unknown, _cost):
            self._keep(item, found)
            yield item, found

    def _known(self, item: Item) -> Found | None:
        key = "found", self._identity, item.key
        return self._found.get(item.key) or self._workshop.cache.recall(key)

    def _keep(self, item: Item, found: Found) -> None:
        if self._aligner.reads_pixels and found != SHORT_OF_MEMORY:
            self._workshop.cache.keep(("found", self._identity, item.key), found)

    def _key(self, item: Item, frame: Frame) -> tuple[object, ...]:
        return "placed", frame.key, sorted(self.measures), item.key

    def _noted(self, item: Item, places: Places) -> list[Placed | str]:
        if isinstance(places, str):
            self.unusable[item.key] = places
            return []
        return places


def _cost(item: Item) -> float:
    return item.pixel_count + _LOCATE_COST
