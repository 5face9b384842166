"""One moment, summed over some visitors: in memory, and as it is stored.

A partly covered pixel is weighted and then rounded to the moment's own depth, which takes a byte
less to store than the exact product. The sums are still integers, so order never changes them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np

from exhibit.combine.moments import MOMENTS
from exhibit.combine.sums import SHAPE_UNIT, Counter, Lane, Sums
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.store.visitors.arrays import byte_planes, from_byte_planes, packed, unpacked

_OPAQUE = 255


@dataclass(frozen=True, eq=False)
class VisitorSums:
    count: int
    white: int
    """The most that one visitor adds to `total`."""
    total: Array
    uncovered: Array | None = None
    """Each visitor adds 255 where their picture does not reach. None is 0 everywhere."""
    shape: Array | None = None
    """With `value`: the summed landmarks, in units of `SHAPE_UNIT`."""

    @classmethod
    def of(cls, moment: str, layer: Layer, shape: Array | None = None) -> "VisitorSums":
        term = MOMENTS[moment](layer)
        white, total, uncovered = term.lane.white, term.values, None
        if term.weight is not None:
            total = ((total + _OPAQUE // 2) // _OPAQUE).astype(np.min_scalar_type(white))
            uncovered = _OPAQUE - term.weight
        if moment != "value" or shape is None:
            return cls(1, white, total, uncovered)
        return cls(1, white, total, uncovered, np.rint(shape * SHAPE_UNIT).astype(np.int64))

    @classmethod
    def sum(cls, addends: Iterable["VisitorSums"], count: int) -> "VisitorSums":
        """New sums, of `count` visitors in all. Only one of `addends` need exist at a time."""
        total = uncovered = shape = None
        for sums in addends:
            white = sums.white
            total = _added(total, sums.total, count * white)
            uncovered = _added(uncovered, sums.uncovered, count * _OPAQUE)
            shape = sums.shape if shape is None else shape + sums.shape
        assert total is not None, "the sum of no visitors"
        return cls(count, white, total, uncovered, shape)

    @property
    def nbytes(self) -> int:
        return self.total.nbytes + (0 if self.uncovered is None else self.uncovered.nbytes)

    def as_sums(self) -> Sums:
        lane = Lane(self.white, self.total.ndim == 2, False)
        sums = Sums(self.count, self.count, {lane: Counter(self.total, self.count * self.white)})
        if self.uncovered is not None:
            full = self.count * _OPAQUE
            coverage = np.subtract(full, self.uncovered, dtype=np.min_scalar_type(full))
            sums.opaque, sums.coverage = 0, Counter(coverage, full)
        if self.shape is not None:
            sums.shape = self.shape
        return sums

    def reduced(self, size: Size) -> "VisitorSums":
        """By area, for a screen that is smaller than the master."""

        def shrunk(total: Array) -> Array:
            small = cv2.resize(total.astype(np.float64), size, interpolation=cv2.INTER_AREA)
            return np.rint(small).clip(max=total.max()).astype(total.dtype)

        uncovered = None if self.uncovered is None else shrunk(self.uncovered)
        return replace(self, total=shrunk(self.total), uncovered=uncovered)

    def mean(self) -> Layer:
        """From `value`: its plain average, as though that were one visitor."""
        pixels = np.rint(self.as_sums().mean() * 255).astype(np.uint8)
        if self.uncovered is None:
            return Layer(pixels)
        return Layer(pixels, (_OPAQUE - self.uncovered // self.count).astype(np.uint8))

    def standing_in_for(self, moment: str) -> "VisitorSums":
        """From `value`: another moment, were each of its visitors just like their mean."""
        one = VisitorSums.of(moment, self.mean())
        total = one.total.astype(np.min_scalar_type(self.count * one.white)) * self.count
        if one.uncovered is None:
            return VisitorSums(self.count, one.white, total)
        uncovered = one.uncovered.astype(np.min_scalar_type(self.count * _OPAQUE)) * self.count
        return VisitorSums(self.count, one.white, total, uncovered)

    def is_like(self, moment: str, size: Size) -> bool:
        """Whether it has the form that this release gives that moment."""
        return (self.white, self.total.shape) == _form(moment, size)

    def packed(self) -> bytes:
        arrays = byte_planes("total", self.total)
        smooth = [*arrays][1:][-1:]  # the highest byte varies slowly, and the rest is noise
        if self.uncovered is not None:
            arrays |= (planes := byte_planes("uncovered", self.uncovered))
            smooth += planes
        if self.shape is not None:
            arrays["shape"] = self.shape
        return packed(
            arrays | {"count": np.int64(self.count), "white": np.int64(self.white)}, smooth
        )

    @classmethod
    def unpacked(cls, content: bytes) -> "VisitorSums":
        arrays = unpacked(content)
        total, uncovered = (from_byte_planes(name, arrays) for name in ("total", "uncovered"))
        assert total is not None
        return cls(
            int(arrays["count"]), int(arrays["white"]), total, uncovered, arrays.get("shape")
        )


def _added(total: Array | None, more: Array | None, bound: int) -> Array | None:
    if more is None:
        return total
    if total is None:
        return more.astype(np.min_scalar_type(bound))
    return np.add(total, more, out=total)


@lru_cache(maxsize=32)
def _form(moment: str, size: Size) -> tuple[int, tuple[int, ...]]:
    blank = VisitorSums.of(moment, Layer(np.zeros((size[1], size[0], 3), np.uint8)))
    return blank.white, blank.total.shape
