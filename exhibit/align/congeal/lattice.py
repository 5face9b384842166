"""Cells over the canvas, on which pictures are compared."""

from functools import lru_cache

import cv2
import numpy as np

from exhibit.core.geometry import Array, scale, shift
from exhibit.core.units import Size

COARSE, FINE = 26, 48  # cells along the canvas's mean side
MAX_SHIFT = 0.25  # of a side


class Lattice:
    def __init__(self, aspect: float, cells: int) -> None:
        self.cells, root = cells, aspect**0.5
        self.size: Size = max(4, round(cells * root)), max(4, round(cells / root))
        self.from_pose = shift(*(np.array(self.size) - 1) / 2) @ scale(cells)
        self.reach = np.ceil(np.array(self.size) * MAX_SHIFT).astype(int)
        width, height = (cv2.getOptimalDFTSize(int(side)) for side in self.size + 2 * self.reach)
        self.field: Size = width, height
        """The lattice and its surroundings, as far as a search looks."""
        across, down = (np.sin((np.arange(side) + 0.5) / side * np.pi) for side in self.size)
        self.window = np.sqrt(np.outer(down, across)).astype(np.float32)
        """Favours the middle, where the subject is."""

    def normalised(self, channels: Array) -> Array:
        """With an energy of 1 under the window."""
        return channels / np.sqrt(np.vdot(channels * self.window, channels) + np.float32(1e-6))


@lru_cache(4)
def lattices(aspect: float) -> tuple[Lattice, Lattice]:
    """The coarse one and the fine one."""
    return Lattice(aspect, COARSE), Lattice(aspect, FINE)


def slopes(channels: Array) -> tuple[Array, Array]:
    """Along x and along y: `np.gradient` as two products, which is several times quicker."""
    height, width = channels.shape[1:]
    return channels @ _differences(width).T, _differences(height) @ channels


@lru_cache(8)
def _differences(count: int) -> Array:
    return np.asarray(np.gradient(np.eye(count, dtype=np.float32), axis=0))
