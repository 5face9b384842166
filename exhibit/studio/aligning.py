"""Runs a series' aligner over its images, through the cache."""

import heapq
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from statistics import median_high
from typing import Any, TypeVar

from exhibit.align.aligner import Reference
from exhibit.core.draw import draw, magnification
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, Region
from exhibit.core.placement import Placement
from exhibit.core.units import fitted
from exhibit.measure.likeness import THUMBNAIL_SIDE, Likeness, describe
from exhibit.measure.scene import scene_of, view_of
from exhibit.show.model import Series
from exhibit.store.cache import fingerprint
from exhibit.studio.item import Item, Placed
from exhibit.studio.reading import Reading
from exhibit.studio.workshop import Workshop

T = TypeVar("T")

_LEAST_SAMPLE = 8  # to tell how much detail the sources hold
_ANCHORS = 4  # first images, in case the very first matches no other
_LOCATE_COST = 15e6  # finding things in an image takes about as long as decoding so many pixels


@dataclass(frozen=True)
class Frame:
    """A reference, with what the studio needs to know of it."""

    reference: Reference
    key: str
    detail: float
    """The canvas height at which a typical image is neither enlarged nor reduced."""


class Aligning:
    def __init__(
        self,
        series: Series,
        likenesses: Set[Likeness],
        workshop: Workshop,
        measures_scenes: bool = False,
    ) -> None:
        self.measures_scenes = measures_scenes
        self._aligner, self._aspect = series.align, series.aspect
        self.likenesses, self._workshop = likenesses, workshop
        self._identity = repr(series.align)
        self._found: dict[str, list[Any]] = {}
        self.reading = Reading(workshop.guard)
        self.unusable: dict[str, str] = {}
        """The reason, by item, where nothing in an image can be used whatever the reference."""

    @property
    def reads_pixels(self) -> bool:
        return self._aligner.reads_pixels or bool(self.likenesses) or self.measures_scenes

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
        sample = self.sample(items)
        self._found = {
            item.key: self._found[item.key] for item in sample if item.key in self._found
        }
        in_sample = {item.key for item in sample} - self._found.keys()
        waiting = [item for item in items if item.key in in_sample][:limit]
        for done, (item, found) in enumerate(self._workshop.each(self._locate, waiting, _cost), 1):
            self._workshop.progress(what, done, len(items))
            if not isinstance(found, str):
                self._found[item.key] = found
        sample = self.sample(items)
        if not sample or any(item.key not in self._found for item in sample):
            return None
        keys = [item.key for item in sample]
        things = [
            each for key in keys for each in self._found[key] if not isinstance(each, Unusable)
        ]
        return self._remember(("frame", self._aspect, keys), lambda: self._frame(things))

    def _frame(self, things: list[Any]) -> Frame:
        reference = self._aligner.reference(things, self._aspect)
        canvas = Region.whole(fitted(reference.aspect, (10_000, 1000)))
        placements = (self._placement(thing, reference) for thing in things[:_LEAST_SAMPLE])
        zooms = [magnification(each, canvas) for each in placements if isinstance(each, Placement)]
        return Frame(reference, fingerprint(reference), canvas.height / median_high(zooms or [1]))

    def place(
        self, items: Sequence[Item], frame: Frame
    ) -> Iterator[tuple[Item, list[Placed | str]]]:
        return self._workshop.each(lambda item: self._place(item, frame), items, _cost)

    def _place(self, item: Item, frame: Frame) -> list[Placed | str]:
        """For each thing in the image, its place or the reason that it has none."""

        def placements() -> list[Placement | str] | str:
            found = self._found.get(item.key) or self._locate(item)
            if isinstance(found, str):
                return found
            return [self._placement(thing, frame.reference) for thing in found]

        placed = self._remember(("placed", frame.key, item.key), placements)
        try:
            if isinstance(placed, str):
                raise Unusable(placed)
            return [
                each
                if isinstance(each, str)
                else Placed(self._with_scene(item, each), self._described(item, part, each, frame))
                for part, each in enumerate(placed)
            ]
        except Unusable as reason:
            self.unusable[item.key] = str(reason)
            return []

    def _placement(self, thing: Any, reference: Reference) -> Placement | str:
        try:
            return (
                str(thing) if isinstance(thing, Unusable) else self._aligner.place(thing, reference)
            )
        except Unusable as reason:
            return str(reason)

    def _locate(self, item: Item) -> list[Any] | str:
        def locate() -> list[Any] | str:
            try:
                with self.reading.opened(item, keep=True) as source:
                    return self._aligner.locate(source, item.hints())
            except Unusable as reason:
                return str(reason)

        found = self._remember(("found", item.key), locate)
        if isinstance(found, str) or all(isinstance(each, Unusable) for each in found):
            found = self.unusable[item.key] = found if isinstance(found, str) else str(found[0])
        return found

    def _with_scene(self, item: Item, placement: Placement) -> Placement:
        def fields() -> dict[str, float]:
            with self.reading.opened(item, keep=True) as source:
                return scene_of(view_of(source)).fields

        if not self.measures_scenes:
            return placement
        scene = self._workshop.cache.remember(("scene", item.key), fields)
        return replace(placement, fields={**scene, **(placement.fields or {})})

    def _described(
        self, item: Item, part: int, placement: Placement, frame: Frame
    ) -> dict[Likeness, Array] | None:
        def descriptors() -> dict[Likeness, Array]:
            size = fitted(frame.reference.aspect, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            with self.reading.opened(item, keep=True) as source:
                thumbnail = draw(source, placement, Region.whole(size))
            return {likeness: describe(thumbnail, likeness) for likeness in self.likenesses}

        if not self.likenesses:
            return None
        key = ("described", self._identity, frame.key, item.key, part, sorted(self.likenesses))
        return self._workshop.cache.remember(key, descriptors)

    def _remember(self, key: tuple[Any, ...], compute: Callable[[], T]) -> T:
        if not self._aligner.reads_pixels:
            return compute()
        return self._workshop.cache.remember((self._identity, *key), compute)


def _cost(item: Item) -> float:
    return item.pixel_count + _LOCATE_COST
