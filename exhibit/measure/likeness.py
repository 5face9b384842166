"""Vectors whose distances say how alike two aligned images look."""

from collections.abc import Callable
from typing import Literal

import cv2
import numpy as np

from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, eight_bit
from exhibit.measure.gist import gist_cells

Likeness = Literal["colour", "shape", "gist", "pixels"]

THUMBNAIL_SIDE = 96
_COLOUR_CELLS = 12
_CHROMA_WEIGHT = 2  # lightness varies far more than hue, and would otherwise decide alone
_SHAPE_CELLS = 8
_DIRECTIONS = 9
_PIXEL_CELLS = 32


def describe(thumbnail: Layer, likeness: Likeness) -> Array:
    """NaN stands where the image does not reach."""
    cells = _DESCRIPTORS[likeness](eight_bit(thumbnail.pixels))
    if thumbnail.weight is not None:
        cells[_pooled(thumbnail.weight, len(cells)) < 128] = np.nan
    return cells.ravel().astype(np.float16)


def _colour(pixels: Array) -> Array:
    """A coarse map in CIELAB."""
    small = _pooled(as_rgb(pixels).astype(np.float32) / 255, _COLOUR_CELLS)
    return cv2.cvtColor(small, cv2.COLOR_RGB2Lab) * [1, _CHROMA_WEIGHT, _CHROMA_WEIGHT]


def _shape(pixels: Array) -> Array:
    """A coarse map of edge directions, after Dalal and Triggs (2005), blind to colour and light."""
    grey = as_grey(pixels).astype(np.float32)
    strength, angle = cv2.cartToPolar(cv2.Sobel(grey, -1, 1, 0), cv2.Sobel(grey, -1, 0, 1))
    turns = angle * (_DIRECTIONS / np.pi) % _DIRECTIONS
    shares = (np.abs(np.abs(turns - n) - _DIRECTIONS / 2) for n in range(_DIRECTIONS))
    votes = (np.maximum(share - (_DIRECTIONS / 2 - 1), 0) * strength for share in shares)
    cells = np.dstack([_pooled(each, _SHAPE_CELLS) for each in votes])
    nearby = cv2.blur(cells.sum(axis=2), (3, 3))
    return np.sqrt(cells / (nearby + nearby.mean() / 2 + 1)[..., None])


def _pixels(pixels: Array) -> Array:
    """A small copy in RGB."""
    return _pooled(as_rgb(pixels).astype(np.float32), _PIXEL_CELLS)


def _pooled(plane: Array, cells: int) -> Array:
    return cv2.resize(plane, (cells, cells), interpolation=cv2.INTER_AREA)


_DESCRIPTORS: dict[Likeness, Callable[[Array], Array]] = {
    "colour": _colour,
    "shape": _shape,
    "gist": gist_cells,
    "pixels": _pixels,
}
