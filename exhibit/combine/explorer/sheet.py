"""A series in miniature: every member as a thumbnail, and as a map that brushes can search."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from exhibit.combine.bands import release
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, eight_bit
from exhibit.core.placement import Spline
from exhibit.core.units import Size, fitted
from exhibit.measure.likeness import THUMBNAIL_SIDE, describe

Resemblance = Literal["shape", "colour", "gist"]

CELLS = 32  # along each side of the map
DIRECTIONS = 4
COLOUR, EDGES = range(3), range(4, 4 + DIRECTIONS)  # with relief between them
TRAITS = EDGES.stop
"""What the map holds for each cell, a byte each."""

# The gains set how much each trait counts: where there is structure, it outweighs colour.
_LAB_GAIN = np.array([0.6, 0.9, 0.9], np.float32)
_RELIEF_GAIN = 420
_EDGE_GAIN = 170
_SURROUND = 3  # pixels, within which light is taken to be even
_DARK = 40  # levels added to the surround, so that noise in shadows is not taken for relief
_MIDDLE = 128
_MOST_HELD = 1_000_000_000  # bytes of thumbnails
_LAB_ZERO = np.array([0, _MIDDLE, _MIDDLE], np.float32)
_BLANK = np.array([30, _MIDDLE, _MIDDLE, _MIDDLE, *[0] * DIRECTIONS], np.float32)


@dataclass(frozen=True, eq=False)
class ContactSheet:
    """Members are in order of their content hash, so the first few are a fair sample."""

    keys: Array
    aspect: float
    thumbnails: Array
    """By member: `uint8` RGBA, with colours multiplied by coverage."""
    traits: Array
    """By cell, trait and then member, so that a stroke reads only the cells under it."""
    descriptors: dict[Resemblance, Array]
    shapes: Array
    """By member, the landmarks that were bent to the reference shape. There may be none."""
    reference: Spline | None

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def size(self) -> Size:
        return thumbnail_size(self.aspect)

    @property
    def extent(self) -> Array:
        """The canvas's width and height, as fractions of its longer side."""
        return np.array([self.aspect, 1]) / max(self.aspect, 1)

    def lighten(self) -> None:
        """Hands back a large sheet's thumbnails, which a long sitting would all page in."""
        if self.thumbnails.nbytes > _MOST_HELD:
            release(self.thumbnails)

    def described(self, likeness: Resemblance) -> Array:
        return self._gists if likeness == "gist" else self.descriptors[likeness]

    @cached_property
    def _gists(self) -> Array:
        """Made when first asked for, as they are slow and seldom wanted."""
        layers = (Layer(each[..., :3].copy(), each[..., 3].copy()) for each in self.thumbnails)
        return np.array([describe(layer, "gist") for layer in layers])


def thumbnail_size(aspect: float) -> Size:
    return fitted(aspect, (THUMBNAIL_SIDE, THUMBNAIL_SIDE))


def entry(layer: Layer) -> dict[str, Array]:
    """What a sheet holds of one thumbnail."""
    pixels = as_rgb(eight_bit(layer.pixels))
    cover = np.full(pixels.shape[:2], 255, np.uint8) if layer.weight is None else layer.weight
    return {
        "thumbnails": cv2.merge([cv2.multiply(pixels, as_rgb(cover), scale=1 / 255), cover]),
        "traits": _traits(pixels, cover),
        "shape": describe(layer, "shape"),
        "colour": describe(layer, "colour"),
    }


def colour_traits(rgb: Array) -> Array:
    """From `float32` sRGB, shaped as an image."""
    return cv2.cvtColor(rgb, cv2.COLOR_RGB2Lab) * _LAB_GAIN + _LAB_ZERO


def _traits(pixels: Array, cover: Array) -> Array:
    grey = as_grey(pixels).astype(np.float32)
    surround = cv2.GaussianBlur(grey, (0, 0), _SURROUND)
    light = surround + _DARK
    across, down = (cv2.Sobel(grey, -1, n, 1 - n) / light for n in (1, 0))
    strength, angle = cv2.cartToPolar(across, down)
    edges = [
        strength * (np.cos(angle - np.float32(np.pi * n / DIRECTIONS)) ** 2) ** 2
        for n in range(DIRECTIONS)
    ]
    traits = np.dstack(
        [
            colour_traits(_pooled(pixels.astype(np.float32) / 255)),
            _MIDDLE + _RELIEF_GAIN * _pooled((grey - surround) / light),
            _EDGE_GAIN * np.sqrt(_pooled(cv2.merge(edges)) / 2),
        ]
    )
    traits = _BLANK + (traits - _BLANK) * (_pooled(cover)[..., None] / np.float32(255))
    return np.rint(traits).clip(0, 255).astype(np.uint8).reshape(-1, TRAITS)


def _pooled(plane: Array) -> Array:
    return cv2.resize(plane, (CELLS, CELLS), interpolation=cv2.INTER_AREA)
