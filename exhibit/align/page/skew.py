"""The angle of a page's lines: the one at which the ink's projection has the steepest slopes.

Angles are in degrees, clockwise as seen.
"""

from functools import cache

import cv2
import numpy as np

from exhibit.align.profiles import by_strip, summit
from exhibit.core.geometry import Array, corners, moved, rotation, shift
from exhibit.core.pixels import Raster, size_of
from exhibit.core.units import Size

SPECTRUM_SIDE = 384  # pixels: enough to tell a hundred lines apart
DIRECTIONS = 360  # in each quarter turn
STRIPS = 24
REACH = 1.5  # degrees either side of the rough angle
STEPS = 41


def rough_skews(ink: Array) -> tuple[float, float, float]:
    """The best angle near level, the best near upright, and how many times stronger that one is.

    A ray of the spectrum is the spectrum of a projection, so one transform tries every angle.
    """
    while max(ink.shape) > 2 * SPECTRUM_SIDE and min(ink.shape) > 1:
        ink = Raster(ink).halved().pixels
    factor = min(1, SPECTRUM_SIDE / max(ink.shape))
    ink = cv2.GaussianBlur(ink, (5, 5), 0.5 / factor)  # or fine staves alias to the mirrored angle
    ink = cv2.warpAffine(ink, np.eye(2, 3) * factor, (SPECTRUM_SIDE, SPECTRUM_SIDE))
    spectrum = cv2.dft(ink.astype(np.float32), flags=cv2.DFT_COMPLEX_OUTPUT)
    angles, xs, ys, weights = _rays()
    rays = cv2.remap(spectrum, xs, ys, cv2.INTER_NEAREST)
    strengths = np.square(rays).reshape(len(angles), -1) @ weights + 1
    level, upright = strengths[:DIRECTIONS].argmax(), DIRECTIONS + strengths[DIRECTIONS:].argmax()
    ratio = strengths[upright] / strengths[level]
    return float(angles[level]), float(angles[upright]), float(ratio)


@cache
def _rays() -> tuple[Array, Array, Array, Array]:
    """Each angle, where its ray runs through the spectrum, and the weight of each value on it."""
    angles = np.arange(2 * DIRECTIONS, dtype=np.float32) * 90 / DIRECTIONS - 45
    turns, radii = np.radians(angles)[:, None], np.arange(8, SPECTRUM_SIDE // 3, dtype=np.float32)
    xs, ys = (np.rint(side * radii) % SPECTRUM_SIDE for side in (-np.sin(turns), np.cos(turns)))
    return angles, xs, ys, np.repeat(radii**2, 2)


def remaining_skew(ink: Array) -> float:
    """The exact angle of lines that are nearly level. Strips are slid past each other by phase."""
    profiles, xs = by_strip(ink, STRIPS)
    if len(xs) < 2:
        return 0
    length = cv2.getOptimalDFTSize(len(ink) + 32)
    frequencies = np.fft.rfftfreq(length).astype(np.float32)
    angles = np.linspace(-REACH, REACH, STEPS)
    drops = np.tan(np.radians(angles)) * (xs[1] - xs[0])
    phases = np.outer(2 * np.pi * drops, frequencies).astype(np.float32)
    delay = np.cos(phases) + 1j * np.sin(phases)
    total = np.zeros_like(delay)
    for spectrum in np.fft.rfft(profiles, length)[::-1]:
        total *= delay
        total += spectrum
    # Weighting by slope squared would fasten on one part of a wavy line.
    steepness = np.abs(total) ** 2 @ np.sin(2 * np.pi * frequencies)
    return float(np.interp(summit(steepness), np.arange(STEPS), angles))


def levelling(size: Size, degrees: float) -> tuple[Array, Size]:
    """The matrix that levels lines at that angle, and the size that holds the turned image."""
    turned = moved(rotation(-degrees), corners(size))
    width, height = np.ptp(turned, axis=0).round().astype(int).tolist()
    return shift(*-(turned.min(axis=0) + 0.5)) @ rotation(-degrees), (width, height)


def levelled(image: Array, degrees: float) -> Array:
    if not degrees:
        return image
    matrix, size = levelling(size_of(image), degrees)
    return cv2.warpAffine(image, matrix[:2], size)
