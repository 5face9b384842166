"""The opposite of an average: whatever is least usual at each place."""

import math
from functools import partial

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.bands import as_float, bands
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.method import Method
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb

_BAND_PIXELS = 60_000  # so that a band's working copies stay in the processor's cache
_MOST_PIXELS = 2_000_000  # in a band, besides its margins
_BAND_MARGINS = 6  # a band is this much taller than the margin that it reads on each side
_REACH = 3  # standard deviations
_COARSE_SIGMA = 4  # pixels: distances are smoothed on a grid about this fine


class Unique(Method):
    """Each pixel comes from the image that is furthest from the mean there."""

    keyword = "unique"
    shorthand = "smooth"
    rereads = True

    smooth: float = Field(
        0,
        ge=0,
        le=0.05,
        description="Blurs the distances by this fraction of the canvas's longer side, so that "
        "whole patches come from one image. 0.015 is the classic look.",
    )

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        sigma = self.smooth * max(group.size)
        cell = max(1, int(sigma / _COARSE_SIGMA))
        pixels = min(
            max(_BAND_PIXELS, round(_BAND_MARGINS * _REACH * sigma) * group.size[0]), _MOST_PIXELS
        )
        parts = list(bands(group.size, pixels, cell))
        colours = stack.run(partial(_furthest, group, stack, sigma, cell), parts)
        return {"": group.joined(zip(parts, colours, strict=True))}


def _furthest(group: Group, stack: Stack, sigma: float, cell: int, rows: slice) -> Array:
    margin = cell * (math.ceil(_REACH * sigma / cell) + 1) if sigma else 0
    around = slice(max(0, rows.start - margin), min(group.size[1], rows.stop + margin))
    inner = slice(rows.start - around.start, rows.stop - around.start)
    mean = group.mean(around)
    chosen = mean[inner].copy()
    furthest = np.full(chosen.shape[:2], -1, np.float32)
    values, squares = np.empty_like(mean), np.empty_like(mean)
    for index in range(len(stack.members)):
        layer = stack.layer(index, around)
        as_float(layer.pixels if mean.ndim == 2 else as_rgb(layer.pixels), values)
        np.square(np.subtract(values, mean, out=squares), out=squares)
        distance = cv2.sqrt(squares if mean.ndim == 2 else cv2.transform(squares, np.ones((1, 3))))
        if layer.weight is not None:
            distance *= as_float(layer.weight)
        distance = (_smoothed(distance, sigma, cell) if sigma else distance)[inner]
        wins = distance > furthest
        if layer.weight is not None:
            wins &= layer.weight[inner] > 0
        cv2.copyTo(distance, wins.view(np.uint8), furthest)
        cv2.copyTo(values[inner], wins.view(np.uint8), chosen)
    return chosen


def _smoothed(plane: Array, sigma: float, cell: int) -> Array:
    height, width = plane.shape
    if cell > 1:
        plane = cv2.copyMakeBorder(plane, 0, -height % cell, 0, -width % cell, cv2.BORDER_REFLECT)
        coarse = plane.shape[1] // cell, plane.shape[0] // cell
        plane = cv2.resize(plane, coarse, interpolation=cv2.INTER_AREA)
    side = 2 * math.ceil(_REACH * sigma / cell) + 1
    plane = cv2.GaussianBlur(plane, (side, side), sigma / cell, borderType=cv2.BORDER_REFLECT)
    return cv2.resize(plane, None, fx=cell, fy=cell)[:height, :width]
