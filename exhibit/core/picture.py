"""A picture draws any region at any size, so a print is the screen picture, only finer."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.pixels import as_rgb, size_of
from exhibit.core.placement import Bend
from exhibit.core.plane import Plane, reached, stretched
from exhibit.core.units import Size, fitted

_NOISE_SIDE = 512
_TONED_AT = 2  # times a picture's own side, which leaves room for the edges that a curve steepens
_LEAST_TONED = 2048
_WORTH_ENLARGING = 1.5


@dataclass(frozen=True)
class Patch:
    """A region of a picture."""

    colour: Array
    """`float32` sRGB from 0 to 1, shaped (height, width, 3)."""
    coverage: Array | None = None
    """`float32`, 0 where no image reaches. None when all is covered."""

    def covered(self) -> Array:
        """The colours of the covered pixels, a row each."""
        if self.coverage is None or not (inside := self.coverage > 0.5).any():
            return self.colour.reshape(-1, 3)
        return self.colour[inside]

    def over(self, background: tuple[float, float, float]) -> Array:
        if self.coverage is None:
            return self.colour
        ground = filled(size_of(self.colour), background)
        return ground + (self.colour - ground) * as_rgb(self.coverage)


class Picture(ABC):
    aspect: float
    bend: Bend | None = None
    """From the reference shape to its own, so that a fade can morph it."""
    side: int | None = None
    """The longer side in pixels beyond which it holds no more detail, if that is known."""

    @abstractmethod
    def draw(self, region: Region) -> Patch: ...

    def whole(self, side: int) -> Patch:
        """All of it, so many pixels along its longer side."""
        return self.draw(Region.whole(fitted(self.aspect, (side, side))))


class Plate(Picture):
    """A picture held as pixels, grey or RGB."""

    def __init__(self, colour: Array, coverage: Array | None = None, bend: Bend | None = None):
        self.colour, self.coverage, self.bend = colour, coverage, bend
        self.aspect = colour.shape[1] / colour.shape[0]
        self.side = max(colour.shape[:2])
        self._colour = Plane(colour, bend)
        self._coverage = None if coverage is None else Plane(coverage, bend, is_mask=True)

    def draw(self, region: Region) -> Patch:
        coverage = _clipped(self._coverage.draw(region)) if self._coverage else None
        return Patch(as_rgb(_clipped(self._colour.draw(region))), coverage)


class Toned(Picture):
    """A picture whose colours pass through a function, which is also told the region.

    A function that adds detail of its own says at what `side`.
    """

    def __init__(
        self, picture: Picture, tone: Callable[[Array, Region], Array], side: int = 0
    ) -> None:
        self._picture, self._tone, self.aspect = picture, tone, picture.aspect
        self.bend, self.side = picture.bend, picture.side and max(picture.side, side)

    def draw(self, region: Region) -> Patch:
        """Far past its own detail, it is toned on a smaller canvas and then enlarged."""
        side = self.side and max(_TONED_AT * self.side, _LEAST_TONED)
        if not side or max(region.canvas) < _WORTH_ENLARGING * side:
            patch = self._picture.draw(region)
            return replace(patch, colour=self._tone(patch.colour, region))
        source = reached(region, fitted(self.aspect, (side, side)))
        patch = self.draw(source)

        def enlarged(values: Array) -> Array:
            return _clipped(stretched(values, source, region))

        coverage = None if patch.coverage is None else enlarged(patch.coverage)
        return Patch(enlarged(patch.colour), coverage)


def _clipped(drawn: Array) -> Array:
    return drawn.clip(0, 1, out=drawn if drawn.flags.owndata else None)


def filled(size: Size, colour: Sequence[float] | Array) -> Array:
    """An area of one colour. NumPy is many times slower to broadcast three values."""
    return np.tile(np.tile(np.asarray(colour, np.float32), (size[0], 1)), (size[1], 1, 1))


def dithered(colour: Array, region: Region) -> Array:
    """8-bit pixels with no banding. A value that is already a whole level keeps it."""
    rows = (region.y + np.arange(region.height)) % _NOISE_SIDE
    columns = (region.x + np.arange(region.width)) % _NOISE_SIDE
    noise = as_rgb(_noise()[rows].take(columns, axis=1))
    return cv2.addWeighted(colour, 255, noise, 1, 0, dtype=cv2.CV_8U)


@cache
def _noise() -> Array:
    shape = (_NOISE_SIDE, _NOISE_SIDE)
    return np.random.default_rng(0).uniform(-0.49, 0.49, shape).astype(np.float32)
