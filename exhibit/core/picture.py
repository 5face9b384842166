"""A picture draws any region at any size, so a print is the screen picture, only finer."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import cv2
import numpy as np

from exhibit.core.draw import Grid, remapped
from exhibit.core.geometry import Array, Region, moved, to_canvas
from exhibit.core.pixels import as_rgb, size_of
from exhibit.core.placement import Bend
from exhibit.core.units import fitted

PREVIEW_SIDE = 768
"""Finishes are measured at this size whatever the output, so that every size looks the same."""

_NOISE_SIDE = 512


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
        ground = np.array(background, np.float32)
        return ground + (self.colour - ground) * self.coverage[..., None]


class Picture(ABC):
    aspect: float

    @abstractmethod
    def draw(self, region: Region) -> Patch: ...

    @cached_property
    def preview(self) -> Patch:
        return self.draw(Region.whole(fitted(self.aspect, (PREVIEW_SIDE, PREVIEW_SIDE))))


class Plate(Picture):
    """A picture held as pixels, grey or RGB, and resampled on demand, through a bend if given."""

    def __init__(self, colour: Array, coverage: Array | None = None, bend: Bend | None = None):
        self.colour, self.coverage, self.bend = colour, coverage, bend
        self.aspect = colour.shape[1] / colour.shape[0]

    def draw(self, region: Region) -> Patch:
        coverage = None if self.coverage is None else self._sampled(self.coverage, region)
        return Patch(as_rgb(self._sampled(self.colour, region)), coverage)

    def _sampled(self, plane: Array, region: Region) -> Array:
        if region.canvas[1] < plane.shape[0]:
            plane = cv2.resize(plane, region.canvas, interpolation=cv2.INTER_AREA)
        if region.canvas == size_of(plane) and not self.bend:
            return plane[region.y : region.y + region.height, region.x : region.x + region.width]
        grid = Grid(region)
        positions = moved(np.linalg.inv(to_canvas(size_of(plane))), grid.bent(self.bend))
        return remapped(plane, grid.spread(positions), cv2.INTER_CUBIC).clip(0, 1)


class Toned(Picture):
    """A picture whose colours pass through a function, which is also told the region."""

    def __init__(self, picture: Picture, tone: Callable[[Array, Region], Array]) -> None:
        self._picture, self._tone, self.aspect = picture, tone, picture.aspect

    def draw(self, region: Region) -> Patch:
        patch = self._picture.draw(region)
        return replace(patch, colour=self._tone(patch.colour, region))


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
