"""What every set is made from: colours, curves and noise.

While a picture is being painted it is float32 from 0 to 1, with the channel axis first: NumPy
blends whole planes several times faster than interleaved pixels.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

NOISE_SIZE = 1024


def colours(codes: str) -> np.ndarray:
    """One RGB row for each hex code in a string such as "ff8800 003366"."""
    return np.frombuffer(bytes.fromhex(codes), np.uint8).reshape(-1, 3) / np.float32(255)


def ramp(stops: np.ndarray, position: ArrayLike) -> np.ndarray:
    """The colour at positions from 0 to 1 along evenly spaced stops, channel axis first."""
    places = np.linspace(0, 1, len(stops))
    return np.array([np.interp(np.asarray(position), places, c) for c in stops.T], np.float32)


def blend(picture: np.ndarray, colour: np.ndarray, cover: np.ndarray) -> None:
    """Lay one colour, or a picture, over `picture` in place."""
    for plane, value in zip(picture, colour, strict=True):
        change = value - plane
        change *= cover
        plane += change


def to_pixels(picture: np.ndarray) -> np.ndarray:
    return cv2.merge([cv2.multiply(plane, 255.0, dtype=cv2.CV_8U) for plane in picture])


def smoothstep(low: float, high: float, values: np.ndarray) -> np.ndarray:
    rise = ((values - np.float32(low)) * np.float32(1 / (high - low))).clip(0, 1)
    return rise * rise * (3 - 2 * rise)


def spline(points: ArrayLike, steps: int = 6) -> np.ndarray:
    """A Catmull-Rom curve through the rows of `points`. A repeated row makes a corner."""
    knots = np.asarray(points, float)
    return _spline_weights(len(knots), steps) @ knots


@cache
def _spline_weights(count: int, steps: int) -> np.ndarray:
    along = np.linspace(0, count - 1, (count - 1) * steps + 1)
    gap = np.abs(along[:, None] - np.arange(-1, count + 1))
    near, far = np.polyval([1.5, -2.5, 0, 1], gap), np.polyval([-0.5, 2.5, -4, 2], gap)
    weights = np.where(gap < 1, near, far) * (gap < 2)
    return weights @ np.eye(count)[[0, *range(count), -1]]


@cache
def fractal(smoothness: float) -> np.ndarray:
    """A seamless tile of unit-variance noise whose amplitude falls as frequency ** -smoothness."""
    cycles = np.hypot(np.fft.fftfreq(NOISE_SIZE)[:, None], np.fft.rfftfreq(NOISE_SIZE)) * NOISE_SIZE
    phase = np.random.default_rng(0).uniform(0, 2 * np.pi, cycles.shape)
    spectrum = np.exp(1j * phase) * (cycles**2 + 16) ** (-smoothness / 2) * (cycles > 1)
    tile = np.fft.irfft2(spectrum)
    return (tile / tile.std()).astype(np.float32)


def noise(rng: np.random.Generator, shape: tuple[int, ...], smoothness: float) -> np.ndarray:
    """A read-only piece of `fractal`, no larger than the tile."""
    top, left = (rng.integers(NOISE_SIZE - side + 1) for side in shape)
    return fractal(smoothness)[top : top + shape[0], left : left + shape[1]]
