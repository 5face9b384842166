"""What a worker does to align one image. It pickles, so that the worker may be anywhere."""

from collections.abc import Set
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any

from exhibit.align.aligner import Aligner, Reference
from exhibit.core.draw import draw
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Region
from exhibit.core.placement import Placement
from exhibit.core.units import fitted
from exhibit.measure.likeness import THUMBNAIL_SIDE, Likeness, describe
from exhibit.measure.scene import scene_of, view_of
from exhibit.studio.catalogue.item import Item, Placed
from exhibit.studio.catalogue.reading import Reading, unopened

Found = list[Any] | str
"""The things that an aligner located in an image, or the reason that none can be used."""

Places = list[Placed | str] | str
"""For each thing, its place or the reason that it has none. Or one reason for the whole image."""


@dataclass(frozen=True)
class Examiner:
    aligner: Aligner
    likenesses: Set[Likeness]
    measures_scenes: bool
    reading: Reading

    def locate(self, item: Item) -> Found:
        is_read = self.aligner.reads_pixels
        opened = self.reading.opened(item, keep=True) if is_read else nullcontext(unopened(item))
        try:
            with opened as source:
                found = self.aligner.locate(source, item.hints())
        except Unusable as reason:
            return str(reason)
        return str(found[0]) if all(isinstance(each, Unusable) for each in found) else found

    def examine(
        self, reference: Reference, job: tuple[Item, Found | None]
    ) -> tuple[Found | None, Places]:
        """What had to be located, if it was not given, and the places."""
        item, known = job
        found = self.locate(item) if known is None else known
        return found if known is None else None, self._places(item, found, reference)

    def placement(self, thing: Any, reference: Reference) -> Placement | str:
        if isinstance(thing, Unusable):
            return str(thing)
        try:
            return self.aligner.place(thing, reference)
        except Unusable as reason:
            return str(reason)

    def _places(self, item: Item, found: Found, reference: Reference) -> Places:
        if isinstance(found, str):
            return found
        placements = [self.placement(thing, reference) for thing in found]
        try:
            return [
                each if isinstance(each, str) else self._measured(item, each, reference)
                for each in placements
            ]
        except Unusable as reason:
            return str(reason)

    def _measured(self, item: Item, placement: Placement, reference: Reference) -> Placed:
        if not self.likenesses and not self.measures_scenes:
            return Placed(placement)
        with self.reading.opened(item, keep=True) as source:
            if self.measures_scenes:
                scene = scene_of(view_of(source)).fields
                placement = replace(placement, fields={**scene, **(placement.fields or {})})
            if not self.likenesses:
                return Placed(placement)
            size = fitted(reference.aspect, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))
            thumbnail = draw(source, placement, Region.whole(size))
        return Placed(placement, {each: describe(thumbnail, each) for each in self.likenesses})
