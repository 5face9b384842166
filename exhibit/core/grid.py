"""A bend is worked out at coarse nodes, and interpolated from there to every pixel."""

from collections.abc import Iterator

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.placement import Bend

BAND_PIXELS = 250_000  # as many as stay in the processor's cache
_NODES = 96  # along the canvas's longer side: several to an eyelid
_CLOSEST_NODES = 8  # pixels
_LEAST_BAND = 6  # rows of nodes


class Grid:
    """Coarse nodes over a region. They are fixed to the canvas, so adjoining regions agree."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self._step = step = _step(max(region.canvas))
        left, top = region.x // step - 1, region.y // step - 1
        self._x, self._y = region.x - left * step, region.y - top * step
        columns = np.arange(left, (region.x + region.width) // step + 2)
        rows = np.arange(top, (region.y + region.height) // step + 2)
        self.xs = (columns + 0.5) * step / region.canvas[0]
        self.ys = (rows + 0.5) * step / region.canvas[1]

    def bent(self, bend: Bend | None) -> Array:
        """For each node, the canvas point where the matrix alone puts its content."""
        nodes = np.empty((len(self.ys), len(self.xs), 2))
        nodes[..., 0], nodes[..., 1] = self.xs, self.ys[:, None]
        return nodes + bend.offsets(self.xs, self.ys) if bend else nodes

    def spread(self, values: Array) -> Array:
        """Values at the nodes, interpolated to every pixel of the region."""
        return self._rows(values.astype(np.float32), 0, self.region.height)

    def spread_in_bands(self, values: Array) -> Iterator[tuple[slice, Array]]:
        """`spread`, some rows at a time."""
        values, (width, height) = values.astype(np.float32), self.region.size
        rows = max(BAND_PIXELS // width, _LEAST_BAND * self._step)
        for top in range(0, height, rows):
            bottom = min(top + rows, height)
            yield slice(top, bottom), self._rows(values, top, bottom)

    def _rows(self, values: Array, top: int, bottom: int) -> Array:
        step, top, bottom = self._step, self._y + top, self._y + bottom
        first, last = max(0, (top - step // 2 - 1) // step), (bottom + step // 2) // step
        fine = cv2.resize(values[first : last + 1], None, fx=step, fy=step)
        top, bottom = top - first * step, bottom - first * step
        return fine[top:bottom, self._x : self._x + self.region.width]


def _step(side: int) -> int:
    """Nodes closer than a few pixels add nothing that shows, except on a thumbnail."""
    return max(1, round(side / _NODES), min(_CLOSEST_NODES, side // (_NODES // 2)))
