"""A canvas for one sitter. Lengths are millimetres from between the eyes, with y running down."""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

from exhibit.sources.samples.paint import blend

SUBPIXEL_BITS = 4
OVERSAMPLING = 3  # for fine marks, which OpenCV's own antialiasing would fatten
FINE_MARK_PIXELS = 15_000


class Patch(NamedTuple):
    """How much of each pixel a shape covers, within the rows and columns that it touches."""

    rows: slice
    columns: slice
    cover: np.ndarray


@dataclass(frozen=True)
class Easel:
    picture: np.ndarray
    origin: tuple[float, float]  # pixels
    scale: float  # pixels per millimetre
    light: float  # where the lamp stands, from -1 (left) to 1 (right)

    def shape(self, outline: ArrayLike, blur: float = 0) -> Patch:
        points = np.asarray(outline) * self.scale + self.origin
        sigma, size = blur * self.scale, self.picture.shape[:0:-1]
        low = (points.min(axis=0) - 2.5 * sigma - 2).clip(0, np.subtract(size, 1)).astype(int)
        high = (points.max(axis=0) + 2.5 * sigma + 3).clip(low + 1, size).astype(int)
        extent = high - low
        # A blurred shape loses nothing by being drawn small.
        zoom = 2 / sigma if sigma > 2 else OVERSAMPLING if extent.prod() < FINE_MARK_PIXELS else 1
        drawn = np.ceil(extent * zoom).astype(int)
        corners = ((points - low + 0.5) * drawn / extent - 0.5) * 2**SUBPIXEL_BITS
        ink = np.zeros(drawn[::-1], np.uint8)
        edge = cv2.LINE_AA if zoom == 1 else cv2.LINE_8
        cv2.fillPoly(ink, [corners.astype(np.int32)], 255, edge, SUBPIXEL_BITS)
        cover = ink * np.float32(1 / 255)
        if blur:
            cover = cv2.GaussianBlur(cover, (0, 0), sigma * zoom)
        sampling = cv2.INTER_AREA if zoom > 1 else cv2.INTER_LINEAR
        cover = cv2.resize(cover, extent.tolist(), interpolation=sampling)
        return Patch(slice(low[1], high[1]), slice(low[0], high[0]), cover)

    def grid(self, patch: Patch) -> tuple[np.ndarray, np.ndarray]:
        """The patch's x as a row and its y as a column."""
        y, x = np.ogrid[patch.rows, patch.columns]
        x, y = (x - self.origin[0]) / self.scale, (y - self.origin[1]) / self.scale
        return x.astype(np.float32), y.astype(np.float32)

    def paint(self, patch: Patch, colour: np.ndarray, tone: np.ndarray | float = 1) -> None:
        """Cover the patch with a colour, lightened or darkened by `tone`."""
        shaded = np.array([channel * tone for channel in colour], np.float32)
        blend(self.picture[:, patch.rows, patch.columns], shaded, patch.cover)

    def fill(
        self, outline: ArrayLike, colour: np.ndarray, opacity: float = 1, blur: float = 0
    ) -> None:
        rows, columns, cover = self.shape(outline, blur)
        self.paint(Patch(rows, columns, cover * np.float32(opacity)), colour)

    def glaze(self, outline: ArrayLike, tint: ArrayLike, blur: float) -> None:
        """Multiply what is already painted, so that its modelling shows through."""
        rows, columns, cover = self.shape(outline, blur)
        change = np.asarray(tint, np.float32).reshape(-1, 1, 1) - 1
        self.picture[:, rows, columns] *= 1 + change * cover


def oval(x: float, y: float, half_width: float, half_height: float) -> np.ndarray:
    angle = np.linspace(0, 2 * np.pi, 32)
    return np.c_[x + half_width * np.cos(angle), y + half_height * np.sin(angle)]


def ribbon(curve: np.ndarray, width: float, taper: float = 0.6) -> np.ndarray:
    """The outline of a brush stroke along a curve, thinning towards both ends."""
    tangent = np.gradient(curve, axis=0)
    swell = np.sin(np.linspace(0.1, np.pi - 0.1, len(curve))) ** taper
    side = tangent[:, ::-1] * (0.5, -0.5) * (width * swell / (np.hypot(*tangent.T) + 1e-9))[:, None]
    return np.r_[curve + side, (curve - side)[::-1]]


def mirrored(half: ArrayLike) -> np.ndarray:
    """Points on the right, followed by their reflections in reverse order."""
    right = np.asarray(half, float)
    return np.r_[right, right[::-1] * (-1, 1)]


def bump(
    x: np.ndarray, y: np.ndarray, at_x: float, at_y: float, across: float, down: float
) -> np.ndarray:
    """A Gaussian of height 1 over an easel's grid, on both sides of the face."""
    # Tails are cut short because denormal floats are slow to multiply.
    row = np.exp(-np.minimum(((abs(x) - at_x) / across) ** 2, 30))
    return row * np.exp(-np.minimum(((y - at_y) / down) ** 2, 30))
