"""What a method is given: a group's sums and, if it asks, its members, but never a file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

import cv2
import numpy as np

from exhibit.combine.bands import Blank, PagedPlate, bands, release
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.combine.facespace.flow import bend_to
from exhibit.combine.member import Member
from exhibit.combine.moments import Totals
from exhibit.combine.sums import Sums
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.picture import Plate
from exhibit.core.placement import Spline
from exhibit.core.units import Size, fitted

T = TypeVar("T")
R = TypeVar("R")

Paint = Callable[[slice], Array]
"""Gives some rows of a canvas."""

_FULL_COVERAGE = 0.5  # half a layer's weight is enough to show a pixel solid
_SAMPLE_PIXELS = 500_000
_GROUND_SAMPLES = 100  # along the longer side


class Stack(Protocol):
    """A group's members as layers on its canvas, in an order that depends only on their content."""

    @property
    def members(self) -> Sequence[Member]: ...

    def layer(self, index: int, rows: slice = ...) -> Layer:
        """One member, or some of its rows."""

    def shape(self, index: int) -> Array | None:
        """One member's own landmarks, if it was bent."""

    def contact_sheet(self) -> ContactSheet:
        """Every member as a thumbnail, the same whatever the size of the canvas."""

    def run(self, task: Callable[[T], R], jobs: Iterable[T]) -> Iterator[R]:
        """Results in order, worked out side by side."""

    def check_wanted(self) -> None:
        """Raises once the studio is closing. Long work that reads no layer calls it often."""


@dataclass(frozen=True)
class Group:
    totals: Totals
    shape: Spline | None
    """The reference shape that its members were bent to, if any."""
    singles: Sequence[Sums] = ()
    """The members that its method singled out, each alone. Visitors are never among them."""
    layered: Mapping[str, Array] = field(default_factory=dict)
    """What its method made of its stack, by label."""
    blank: Blank = np.zeros

    @property
    def sums(self) -> Sums:
        return self.totals["value"]

    @property
    def size(self) -> Size:
        return self.sums.size

    @property
    def channels(self) -> int:
        """1 if every member is grey, and otherwise 3."""
        return 1 if all(lane.grey for lane in self.sums.lanes) else 3

    def canvas(self) -> Array:
        """Black, and shaped like its mean."""
        width, height = self.size
        return self.blank((height, width) if self.channels == 1 else (height, width, 3), np.float32)

    def painted(self, paint: Paint) -> Array:
        """The whole canvas, made a band at a time."""
        return self.joined((rows, paint(rows)) for rows in bands(self.size))

    def joined(self, parts: Iterable[tuple[slice, Array]]) -> Array:
        """Bands, from the top down, as one canvas."""
        for rows, band in parts:
            if not rows.start:
                canvas = self.blank((self.size[1], *band.shape[1:]), np.float32)
            canvas[rows] = band
            self._release(canvas)
        return canvas

    def sampled(self, paint: Paint) -> Array:
        """The covered pixels of evenly spaced rows, to measure tones by. A colour is a row."""
        step = max(1, self.size[0] * self.size[1] // _SAMPLE_PIXELS) | 1
        found = []
        for band in bands(self.size, 8 * _SAMPLE_PIXELS, step):
            rows = slice(band.start, band.stop, step)
            pixels, weight = np.atleast_3d(paint(rows)), self.sums.rows(rows).weight()
            found.append(pixels[np.broadcast_to(weight > 0, pixels.shape[:2])])
            self._release()
        sample = np.concatenate(found)
        return sample if len(sample) else np.zeros((1, sample.shape[1]), np.float32)

    def reduced(self, paint: Paint, side: int) -> Array:
        """A copy reduced by area, its longer side no more than `side`."""
        width, height = fitted(self.size[0] / self.size[1], (min(side, max(self.size)),) * 2)
        narrow = []
        for rows in bands(self.size):
            size = width, rows.stop - rows.start
            narrow.append(cv2.resize(paint(rows), size, interpolation=cv2.INTER_AREA))
            self._release()
        return cv2.resize(np.concatenate(narrow), (width, height), interpolation=cv2.INTER_AREA)

    def mean(self, rows: slice) -> Array:
        return self.sums.rows(rows).mean()

    def mean_plate(self) -> Plate:
        return self.plate(self.painted(self.mean))

    def plate(self, colour: Array, *, solid: bool = False) -> Plate:
        """Pixels on the group's canvas as a picture, bent to the group's own mean shape.

        Unless it is `solid`, it is clear where no member reaches.
        """
        coverage = None if solid or self._is_covered() else self.painted(self.coverage)
        if coverage is not None:
            self._fill_bare(colour, coverage)
        self._release()
        own = self.sums.mean_shape()
        if self.shape is None or own is None:
            return PagedPlate(colour, coverage)
        return PagedPlate(colour, coverage, bend_to(self.shape, own))

    def coverage(self, rows: slice) -> Array:
        """0 where no member reaches, rising to 1."""
        sums = self.sums.rows(rows)
        return np.minimum(sums.weight() / _FULL_COVERAGE, np.ones(sums.size[::-1], np.float32))

    def _is_covered(self) -> bool:
        weights = (self.sums.rows(rows).weight() for rows in bands(self.size))
        return bool(self.sums.opaque) or all(np.min(each) >= _FULL_COVERAGE for each in weights)

    def _fill_bare(self, colour: Array, coverage: Array) -> None:
        """With a neutral ground, for viewers that ignore coverage."""
        step = max(1, max(self.size) // _GROUND_SAMPLES)
        sample = []
        for rows in bands(self.size, multiple=step):
            some = np.s_[rows.start : rows.stop : step, ::step]
            sample.append(colour[some][coverage[some] > 0])
            release(colour, coverage)
        covered = np.concatenate(sample)
        ground = np.median(covered, axis=0) if len(covered) else 0
        for rows in bands(self.size):
            colour[rows][coverage[rows] == 0] = ground
            release(colour, coverage)

    def _release(self, *arrays: Array) -> None:
        release(*arrays, *self.layered.values())
        for sums in [*self.totals.values(), *self.singles]:
            sums.release()
