"""Working on a canvas a band of rows at a time, so that a print needs little memory."""

import mmap
from collections.abc import Callable, Iterator
from typing import Any

import cv2
import numpy as np

from exhibit.core import system
from exhibit.core.geometry import Array, Region, resized, scale, shift
from exhibit.core.picture import Patch, Plate
from exhibit.core.units import Size

BAND_PIXELS = 1_000_000
_HALVED_ABOVE = 8  # times the size wanted

Blank = Callable[[tuple[int, ...], Any], Array]
"""Makes zeros of a shape and type, in memory or on scratch."""


def bands(size: Size, pixels: int | None = None, multiple: int = 1) -> Iterator[slice]:
    """Runs of rows of about so many pixels, each starting at a multiple."""
    width, height = size
    rows = max(1, (pixels or BAND_PIXELS) // (width * multiple)) * multiple
    return (slice(top, min(top + rows, height)) for top in range(0, height, rows))


def release(*arrays: Array | None) -> None:
    """Hands back the memory of arrays that lie on scratch. Their values stay in the file."""
    for array in arrays:
        owner: Any = array
        while getattr(owner, "base", None) is not None:
            owner = owner.base
        if isinstance(owner, mmap.mmap):
            system.release_pages(owner)


def as_float(pixels: Array, out: Array | None = None) -> Array:
    """From whole levels to `float32` from 0 to 1."""
    return np.multiply(pixels, np.float32(1 / np.iinfo(pixels.dtype).max), out, dtype=np.float32)


def reduced_to(plane: Array, size: Size) -> Array:
    """By area. Halving first is many times quicker than one free resize."""
    while min(plane.shape[1] // size[0], plane.shape[0] // size[1]) >= _HALVED_ABOVE:
        plane = cv2.resize(plane, (plane.shape[1] // 2, plane.shape[0] // 2))
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA)


def enlarged(small: Array, size: Size, rows: slice) -> Array:
    """Some rows of a small, smooth map that is stretched over the canvas."""
    taken = range(size[1])[rows]
    to_canvas = shift(0, taken.start) @ scale(1, taken.step)
    to_small = resized(small.shape[1] / size[0], small.shape[0] / size[1]) @ to_canvas
    return cv2.warpAffine(
        small,
        to_small[:2],
        (size[0], len(taken)),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )


class PagedPlate(Plate):
    """A plate that holds none of its scratch in memory between drawings."""

    def draw(self, region: Region) -> Patch:
        patch = super().draw(region)
        release(self.colour, self.coverage)
        return patch
