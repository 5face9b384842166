"""Histogram equalization in full precision, with curves smooth enough to leave no bands."""

from collections.abc import Sequence
from functools import reduce
from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.draw import remapped
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, Toned
from exhibit.core.pixels import as_grey
from exhibit.finish.finish import Channels, Finish, Means, planes, previews, with_lightness

_BINS = 512
_CELLS = 32  # along each side, for local curves
_SMOOTHING = 0.04  # of the tones' spread: enough to round every kink of a curve
_STEEPEST = {"global": 12, "local": 5}  # times the slope of a plain stretch
_LEAST_SPREAD = 0.002  # a flatter picture has nothing to spread but noise


class Equalize(Finish):
    """Spreads the tones evenly, bringing out the faint structure that an average hides."""

    keyword = "equalize"
    shorthand = "scope"

    scope: Literal["global", "local"] = Field(
        "global", description="`local` equalizes each neighbourhood by itself."
    )
    channels: Channels = Field(
        "lightness",
        description="`rgb` equalizes each channel, and finds unearthly colours. "
        "`lightness` keeps the hues.",
    )
    strength: float = Field(1, ge=0, le=1, description="0 changes nothing.")
    radius: float = Field(
        0.12, ge=0.03, le=1, description="Of a neighbourhood, as a fraction of the canvas."
    )

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        cells = _CELLS if self.scope == "local" else 1
        counts = sum(_histograms(patch, self.channels, cells) for patch in previews(pictures))
        curves = [self._curves(channel) for channel in np.asarray(counts)]

        def spread(colour: Array, region: Region) -> Array:
            pairs = zip(planes(colour, self.channels), curves, strict=True)
            toned = [_looked_up(*pair, region) for pair in pairs]
            if self.channels == "rgb":
                return cv2.merge(toned)
            return with_lightness(colour, _unbleached(toned[0], colour, self.strength))

        return [Toned(picture, spread) for picture in pictures]

    def _curves(self, counts: Array) -> Array:
        """From (row, column, bin) counts to the output at each edge of those bins."""
        straight = np.linspace(0, 1, _BINS + 1, dtype=np.float32)
        overall = counts.sum(axis=(0, 1)) / counts.sum()
        spread = np.sqrt(overall @ (straight[1:] - overall @ straight[1:]) ** 2)
        if spread < _LEAST_SPREAD:
            return np.tile(straight, (*counts.shape[:2], 1))
        nearness = _gaussian(len(counts), self.radius * len(counts))
        counts = np.einsum("ay,bx,yxv->abv", nearness, nearness, counts, optimize=True)
        counts = (counts + 1e-3 * overall) @ _gaussian(_BINS, _SMOOTHING * spread * _BINS + 0.5)
        shares = counts / counts.sum(axis=2, keepdims=True)
        ceiling = _STEEPEST[self.scope] / (4 * spread * _BINS)
        shares = ceiling * np.tanh(shares / ceiling)
        # What the ceiling took is shared among the tones that the whole picture uses.
        shares += (1 - shares.sum(axis=2, keepdims=True)) * (
            overall @ _gaussian(_BINS, spread * _BINS / 4)
        )
        curves = np.pad(shares.cumsum(axis=2), ((0, 0), (0, 0), (1, 0))).clip(0, 1)
        return (straight + self.strength * (curves - straight)).astype(np.float32)


def _unbleached(lightness: Array, colour: Array, strength: float) -> Array:
    """The top of the scale goes to a colour's brightest channel, or skin and sky would burn out."""
    room = (as_grey(colour) + 1e-4) / (reduce(np.maximum, cv2.split(colour)) + 1e-4)
    return lightness / (1 + strength * (1 / room - 1) * lightness)


def _gaussian(count: int, sigma: float) -> Array:
    """A blur as a matrix, each row summing to 1."""
    steps = np.arange(count)
    weights = np.exp(-0.5 * ((steps[:, None] - steps) / sigma) ** 2)
    return weights / weights.sum(axis=1, keepdims=True)


def _histograms(patch: Patch, channels: Channels, cells: int) -> Array:
    height, width = patch.colour.shape[:2]
    cell = (np.arange(height) * cells // height)[:, None] * cells + np.arange(
        width
    ) * cells // width
    weights = None if patch.coverage is None else patch.coverage.ravel() + 1e-6
    counts = [
        np.bincount(
            (cell * _BINS + (plane * _BINS).astype(int).clip(0, _BINS - 1)).ravel(),
            weights,
            cells * cells * _BINS,
        )
        for plane in planes(patch.colour, channels)
    ]
    return np.reshape(counts, (-1, cells, cells, _BINS))


def _looked_up(plane: Array, curves: Array, region: Region) -> Array:
    """Interpolates between tones and columns by one remap, and between rows by blending two."""
    cells = len(curves)
    table = curves.reshape(cells * cells, -1)
    xs, ys = ((axis * cells - 0.5).clip(0, cells - 1).astype(np.float32) for axis in region.axes())
    tones = plane * _BINS

    def row(rows: Array) -> Array:
        return remapped(table, cv2.merge([tones, rows[:, None] * cells + xs]))

    above = row(np.floor(ys))
    return above if cells == 1 else above + (row(np.ceil(ys)) - above) * (ys % 1)[:, None]
