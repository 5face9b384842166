"""Sums of layers, with per-pixel coverage. They are integers, so order never changes them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb

_SHAPE_UNIT = 2**24  # landmarks are summed in fixed point, as fractions of the canvas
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
        self.count += 1
        self.opaque += term.weight is None
        self._add({term.lane: Counter(term.values, term.bound)}, term.coverage)
        if shape is not None:
            self.shape = self.shape + np.rint(shape * _SHAPE_UNIT).astype(np.int64)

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

    def weight(self) -> Array | float:
        """How many layers reach each pixel."""
        if not self.coverage:
            return float(self.opaque)
        return self.coverage.total.astype(np.float32) / _OPAQUE + self.opaque

    def mean(self) -> Array:
        """`float32` from 0 to 1, grey if every layer was. It is 0 where no layer reaches."""
        total: Array | None = None
        for lane in sorted(self.lanes, key=lambda lane: (not lane.grey, lane.white, lane.weighted)):
            unit = lane.white * (_OPAQUE if lane.weighted else 1)
            part = np.multiply(self.lanes[lane].total, np.float32(1 / unit), dtype=np.float32)
            if total is not None:
                part += total if total.ndim == part.ndim else as_rgb(total)
            total = part
        assert total is not None, "the mean of no layers"
        weight = self.weight()
        if isinstance(weight, float):
            total /= weight
        else:
            weight = np.maximum(weight, 1e-6)
            total /= weight if total.ndim == 2 else as_rgb(weight)
        return np.minimum(total, 1, out=total)

    def mean_shape(self) -> Array | None:
        return None if isinstance(self.shape, int) else self.shape / (self.count * _SHAPE_UNIT)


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
            if pixels.dtype == np.uint8:
                self.values = cv2.multiply(pixels, spread, dtype=cv2.CV_16U)
            else:
                self.values = np.multiply(pixels, spread, dtype=np.min_scalar_type(self.bound))


def _added(counter: Counter | None, more: Counter) -> Counter:
    if not counter:
        return Counter(more.total.copy(), more.bound)
    counter.add(more.total, more.bound)
    return counter
