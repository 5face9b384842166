"""An image of a series, and the members that an aligner finds in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from exhibit.align.aligner import Hints
from exhibit.core.fields import Fields, When
from exhibit.core.geometry import Array, moved
from exhibit.core.pixels import CLOCKWISE, orienting
from exhibit.core.placement import Placement
from exhibit.measure.likeness import Likeness
from exhibit.show.series import Override
from exhibit.sources.formats.reader import Header
from exhibit.sources.survey import Record


@dataclass(slots=True, eq=False)
class Item:
    """One image, page or frame."""

    key: str
    """A hash of its content and of all that the user says about aligning it."""
    file: str
    index: int | None
    """The page or frame, from 1. None in a file of one image."""
    header: Header
    record: Record
    override: Override | None = None
    marks: Any = None

    @property
    def path(self) -> Path:
        return Path(self.file)

    @property
    def pixel_count(self) -> int:
        return self.header.stored_size[0] * self.header.stored_size[1]

    @property
    def turn(self) -> int:
        return self.override.turn if self.override else 0

    @property
    def to_turned(self) -> Array:
        """From upright source pixels to those that the aligner sees."""
        return orienting(CLOCKWISE[self.turn], self.header.size)

    def hints(self) -> Hints:
        if not (override := self.override):
            return Hints(marks=self.marks)
        points = moved(self.to_turned, override.points) if override.points else None
        corners = moved(self.to_turned, override.corners) if override.corners else None
        if override.box:
            ends = moved(self.to_turned, np.reshape(override.box, (2, 2)))
            (left, top), (right, bottom) = ends.min(axis=0), ends.max(axis=0)
            corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        return Hints(override.face, points, corners, self.marks)


@dataclass(frozen=True, slots=True)
class Placed:
    placement: Placement
    descriptors: dict[Likeness, Array] | None = None


@dataclass(slots=True, eq=False)
class Member:
    """One aligned thing: an image, or one face, half or box of it."""

    key: str
    item: Item
    part: int | None
    """From 1, where the image holds several."""
    placed: Placed
    about: Callable[["Member"], tuple[Fields, When]]
    _known: tuple[Fields, When] | None = field(default=None, init=False)

    @property
    def fields(self) -> Fields:
        return self._about()[0]

    @property
    def moment(self) -> datetime | None:
        return self._about()[1].moment()

    def descriptor(self, likeness: Likeness) -> Array:
        assert self.placed.descriptors
        return self.placed.descriptors[likeness]

    def _about(self) -> tuple[Fields, When]:
        self._known = self._known or self.about(self)
        return self._known
