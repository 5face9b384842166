"""Sums of layers, with per-pixel coverage. They are integers, so order never changes them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from exhibit.combine.bands import Blank, bands, release
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb, size_of
from exhibit.core.units import Size

SHAPE_UNIT = 2**24
"""Landmarks are summed in fixed point, as fractions of the canvas. Visitors' data holds them so."""

_OPAQUE = 255


@dataclass
class Counter:
    """A running total in the narrowest integers that are sure to hold it, which add fastest."""

    total: Array
    bound: int

    def add(self, values: Array, bound: int) -> None:
        self.bound += bound
        self.total = self.total.astype(np.min_scalar_type(self.bound), copy=False)
        np.add(self.total, values, out=self.total)


@dataclass(frozen=True)
class Lane:
    """Layers that can be added as they come: of one depth, grey or not, opaque or not."""

    white: int
    grey: bool
    weighted: bool


@dataclass
class Sums:
    count: int = 0
    opaque: int = 0
    """How many layers cover everything."""
    lanes: dict[Lane, Counter] = field(default_factory=dict)
    coverage: Counter | None = None
    """The summed weights of the other layers."""
    shape: Array | int = 0

    def add(self, term: "Term", shape: Array | None = None) -> None:
        self._count(term, shape)
        self._add({term.lane: Counter(term.values, term.bound)}, term.coverage)

    def add_in_bands(
        self, layer: Layer, term_of: Callable[[Layer], "Term"], shape: Array | None, blank: Blank
    ) -> None:
        """`add`, for a layer so large that neither its term nor the sums should be held whole."""
        height = len(layer.pixels)
        for rows in bands(size_of(layer.pixels)):
            term = term_of(layer.rows(rows))
            if not rows.start:
                self._count(term, shape)
                values = Counter(term.values, term.bound)
                self.lanes[term.lane] = _with_room(self.lanes.get(term.lane), values, height, blank)
                if term.coverage:
                    self.coverage = _with_room(self.coverage, term.coverage, height, blank)
            self.lanes[term.lane].total[rows] += term.values
            if self.coverage and term.coverage:
                self.coverage.total[rows] += term.coverage.total
            self.release()

    def _count(self, term: "Term", shape: Array | None) -> None:
        self.count += 1
        self.opaque += term.weight is None
        if shape is not None:
            self.shape = self.shape + np.rint(shape * SHAPE_UNIT).astype(np.int64)

    def merge(self, other: "Sums") -> None:
        self.count += other.count
        self.opaque += other.opaque
        self._add(other.lanes, other.coverage)
        self.shape = self.shape + other.shape

    def _add(self, lanes: Mapping[Lane, Counter], coverage: Counter | None) -> None:
        for lane, counter in lanes.items():
            self.lanes[lane] = _added(self.lanes.get(lane), counter)
        if coverage:
            self.coverage = _added(self.coverage, coverage)

    def counters(self) -> list[Counter]:
        return [*self.lanes.values(), *filter(None, [self.coverage])]

    @property
    def size(self) -> Size:
        return size_of(self.counters()[0].total)

    def rows(self, rows: slice) -> "Sums":
        """A view of some rows."""
        return replace(
            self,
            lanes={
                lane: Counter(each.total[rows], each.bound) for lane, each in self.lanes.items()
            },
            coverage=self.coverage and Counter(self.coverage.total[rows], self.coverage.bound),
        )

    def copied(self, blank: Blank) -> "Sums":
        lanes = {lane: _copied(each, each.bound, blank) for lane, each in self.lanes.items()}
        coverage = self.coverage and _copied(self.coverage, self.coverage.bound, blank)
        return replace(self, lanes=lanes, coverage=coverage)

    def release(self) -> None:
        release(*(counter.total for counter in self.counters()))

    def weight(self, precision: type[np.floating] = np.float32) -> Array | float:
        """How many layers reach each pixel."""
        if not self.coverage:
            return float(self.opaque)
        return self.coverage.total.astype(precision) / _OPAQUE + self.opaque

    def mean(self, precision: type[np.floating] = np.float32) -> Array:
        """From 0 to 1, grey if every layer was. It is 0 where no layer reaches."""
        total: Array | None = None
        for lane in sorted(self.lanes, key=lambda lane: (not lane.grey, lane.white, lane.weighted)):
            unit = lane.white * (_OPAQUE if lane.weighted else 1)
            part = np.multiply(self.lanes[lane].total, precision(1 / unit), dtype=precision)
            if total is not None:
                part += total if total.ndim == part.ndim else cv2.merge([total] * 3)
            total = part
        assert total is not None, "the mean of no layers"
        weight = self.weight(precision)
        if isinstance(weight, float):
            total /= weight
        else:
            weight = np.maximum(weight, 1e-6)
            total /= weight if total.ndim == 2 else cv2.merge([weight] * 3)
        return np.minimum(total, 1, out=total)

    def mean_shape(self) -> Array | None:
        return None if isinstance(self.shape, int) else self.shape / (self.count * SHAPE_UNIT)


class Term:
    """A layer made ready to add, once for all the sums that it joins."""

    def __init__(self, layer: Layer, white: int | None = None) -> None:
        pixels, self.weight = layer.pixels, layer.weight
        white = white or int(np.iinfo(pixels.dtype).max)
        self.lane = Lane(white, pixels.ndim == 2, self.weight is not None)
        self.values, self.bound, self.coverage = pixels, white, None
        if self.weight is not None:
            spread = self.weight if pixels.ndim == 2 else as_rgb(self.weight)
            self.bound, self.coverage = white * _OPAQUE, Counter(self.weight, _OPAQUE)
            self.values = np.multiply(pixels, spread, dtype=np.min_scalar_type(self.bound))


def _added(counter: Counter | None, more: Counter) -> Counter:
    if not counter:
        return Counter(more.total.copy(), more.bound)
    counter.add(more.total, more.bound)
    return counter


def _with_room(counter: Counter | None, band: Counter, height: int, blank: Blank) -> Counter:
    """A counter of the full height, in integers wide enough to take one more layer."""
    if not counter:
        depth = np.min_scalar_type(band.bound)
        return Counter(blank((height, *band.total.shape[1:]), depth), band.bound)
    bound = counter.bound + band.bound
    if counter.total.dtype == np.min_scalar_type(bound):
        return Counter(counter.total, bound)
    return _copied(counter, bound, blank)


def _copied(counter: Counter, bound: int, blank: Blank) -> Counter:
    total = blank(counter.total.shape, np.min_scalar_type(bound))
    for rows in bands(size_of(total)):
        total[rows] = counter.total[rows]
        release(total, counter.total)
    return Counter(total, bound)
