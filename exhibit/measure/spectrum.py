"""Power spectra and their power law, after Torralba and Oliva (2003).

Frequencies are in cycles per image. A spectrum is square, with 0 in row and column side // 2.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, size_of

SIDE = 256
LOCAL_SIDE = 64
FLOOR = 1e-12
"""Below the power that rounding to 8 bits leaves at any frequency."""

PIVOT = 16  # the frequency at which amplitudes are given
_RING_EDGES = 2 ** np.arange(2, 7.01, 0.25)  # below 4, the window smears the spectrum
RINGS = np.sqrt(_RING_EDGES[1:] * _RING_EDGES[:-1])
ORIENTATIONS = ("vertical", "oblique", "horizontal")
"""Of the edges in the image, which lie across the direction of their frequencies."""

_FITTED_SHARE = 1 / 4  # of the side: finer detail says more of the lens and the JPEG


@dataclass(frozen=True)
class PowerLaw:
    """Power is `amplitude` squared at `PIVOT`, and falls as 1 / f ** `slope`."""

    slope: float
    amplitude: float

    @classmethod
    def fit(cls, profile: Array, side: int = SIDE) -> "PowerLaw":
        """To the power in each of `RINGS`, of an image that had so many pixels a side."""
        rise, level = (_line_fitter(side) @ np.log(profile + FLOOR)).tolist()
        return cls(-rise, math.exp(level / 2))

    def at(self, frequencies: Array) -> Array:
        return self.amplitude**2 * (frequencies / PIVOT) ** -self.slope


@cache
def _line_fitter(side: int) -> Array:
    """Least squares as a matrix, from the rings' log powers to a slope and a level."""
    fitted = np.less(RINGS, max(min(side, SIDE) * _FITTED_SHARE, 2 * RINGS[0]))
    trust = fitted * np.sqrt(RINGS)  # an inner ring holds few frequencies, and is noisy
    return np.linalg.pinv(np.vander(np.log(RINGS / PIVOT), 2) * trust[:, None]) * trust


def lightness(pixels: Array) -> Array:
    """`float32` grey from 0 to 1."""
    grey = as_grey(pixels).astype(np.float32)
    return np.multiply(grey, 1 / np.iinfo(pixels.dtype).max, out=grey)


def resampled(plane: Array, size: tuple[int, int]) -> Array:
    if size_of(plane) == size:
        return plane
    shrinks = size[0] * size[1] < plane.shape[0] * plane.shape[1]
    return cv2.resize(plane, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)


def middle_square(pixels: Array) -> Array:
    """Its lightness, at `SIDE` pixels. Stretching, not cropping, would favour one orientation."""
    (width, height), side = size_of(pixels), min(size_of(pixels))
    square = pixels[(height - side) // 2 :, (width - side) // 2 :][:side, :side]
    return resampled(lightness(square), (SIDE, SIDE))


def power(square: Array, weight: Array | None = None) -> Array:
    """Through a round window, so that the frame adds no cross. It sums to about the variance."""
    side = len(square)
    window = round_window(side)
    if weight is not None:
        window = window * weight
    mean = np.vdot(square, window) / max(cv2.sumElems(window)[0], FLOOR)
    waves = square - np.float32(mean)
    waves *= window
    waves *= _centring(side)
    transform = cv2.dft(waves, flags=cv2.DFT_COMPLEX_OUTPUT)
    np.square(transform, out=transform)
    squares, middle = transform[..., 0] + transform[..., 1], side // 2
    # The mean has left a hole.
    squares[middle, middle] = (squares[middle, middle + 1] + squares[middle + 1, middle]) / 2
    return squares


@cache
def _centring(side: int) -> Array:
    """Alternate signs, which move 0 to the middle of a transform, at the size that scales it."""
    signs = np.resize(np.array([1, -1], np.float32), side)
    return np.outer(signs, signs) / (np.linalg.norm(round_window(side)) * side)


def whole_power(layer: Layer) -> Array:
    """The spectrum of a canvas, from its middle square."""
    weight = None if layer.weight is None else _softened(middle_square(layer.weight))
    return power(middle_square(layer.pixels), weight)


def local_powers(layer: Layer, count: int) -> Array:
    """A spectrum for each of `count` by `count` places on a canvas, shaped (row, column, y, x).

    The windows are round, and each reaches about to the middles of its neighbours.
    """
    canvas = np.array(size_of(layer.pixels))
    pitch = LOCAL_SIDE / 2 * canvas / np.sqrt(canvas.prod())
    width, height = np.maximum(np.rint(count * pitch), 1).astype(int).tolist()
    grey = resampled(lightness(layer.pixels), (width, height))
    inside = np.ones_like(grey) if layer.weight is None else lightness(layer.weight)
    inside = _softened(np.pad(resampled(inside, (width, height)), LOCAL_SIDE))
    grey = np.pad(grey, LOCAL_SIDE, "edge")
    starts = np.rint(np.outer(np.arange(count) + 0.5, pitch) + LOCAL_SIDE / 2).astype(int)
    spans = [[slice(start, start + LOCAL_SIDE) for start in axis] for axis in starts.T]
    return np.array([[power(grey[y, x], inside[y, x]) for x in spans[0]] for y in spans[1]])


def _softened(coverage: Array) -> Array:
    """Falls smoothly to nothing at an image's border, which would otherwise count as an edge."""
    return np.square(np.clip(2 * cv2.GaussianBlur(coverage, (0, 0), 6) - 1, 0, 1))


def polar(spectrum: Array) -> Array:
    """The mean power in each ring, shaped (ring, orientation), of a spectrum of `SIDE`."""
    places, starts, counts = _polar_cells()
    sums = np.zeros(counts.shape)
    sums[counts > 0] = np.add.reduceat(spectrum.take(places), starts)
    return np.where(counts, sums, sums.sum(axis=1, keepdims=True)) / np.where(
        counts, counts, counts.sum(axis=1, keepdims=True)
    )


def radial(by_orientation: Array) -> Array:
    """From `polar`, the mean power in each ring."""
    counts = _polar_cells()[2]
    return (by_orientation * counts).sum(axis=1) / counts.sum(axis=1)


def frequencies(side: int) -> tuple[Array, Array]:
    """At each place of a spectrum, the frequency and its angle from the x axis in radians."""
    y, x = np.mgrid[:side, :side] - side // 2
    return np.hypot(x, y), np.arctan2(y, x)


@cache
def round_window(side: int) -> Array:
    """Hann's, turned about its middle."""
    along = np.linspace(-1, 1, side + 2, dtype=np.float32)[1:-1]
    return np.square(np.cos(np.pi / 2 * np.minimum(np.hypot(along, along[:, None]), 1)))


@cache
def _polar_cells() -> tuple[Array, Array, Array]:
    """The places of half a spectrum cell by cell, where each cell starts, and their counts."""
    radius, angle = (plane[: SIDE // 2 + 1].ravel() for plane in frequencies(SIDE))
    ring = np.digitize(radius, _RING_EDGES) - 1
    sector = np.rint(np.arcsin(np.abs(np.sin(angle))) / (np.pi / 4)).astype(int)
    places = np.flatnonzero((ring >= 0) & (ring < len(RINGS)))
    cells = (ring * len(ORIENTATIONS) + sector)[places]
    counts = np.bincount(cells)
    starts = (counts.cumsum() - counts)[counts > 0]
    return places[np.argsort(cells, kind="stable")], starts, counts.reshape(len(RINGS), -1)
