"""The angle of a page's lines: the one at which the ink's projection has the steepest slopes."""

import cv2
import numpy as np

from exhibit.core.geometry import Array, corners, moved, rotation, shift
from exhibit.core.pixels import size_of

SPECTRUM_SIDE = 384  # pixels: enough to tell a hundred lines apart
DIRECTIONS = 720
STRIPS = 24
REACH = 0.8  # degrees either side of the rough angle
STEPS = 33


def line_strengths(ink: Array) -> Array:
    """How strongly the ink runs in each direction, clockwise from level through half a turn.

    A ray of the spectrum is the spectrum of a projection, so one transform tries every angle.
    """
    factor = SPECTRUM_SIDE / max(ink.shape)
    if factor < 0.5:
        ink, factor = cv2.pyrDown(ink), factor * 2
    size = np.clip(np.multiply(size_of(ink), factor).round().astype(int), 1, SPECTRUM_SIDE)
    square = np.zeros((SPECTRUM_SIDE, SPECTRUM_SIDE), np.float32)
    square[: size[1], : size[0]] = cv2.resize(ink, tuple(size))
    power = cv2.magnitude(*cv2.split(cv2.dft(square, flags=cv2.DFT_COMPLEX_OUTPUT))) ** 2
    angles = np.linspace(0, np.pi, DIRECTIONS, endpoint=False, dtype=np.float32)[:, None]
    radii = np.arange(8, SPECTRUM_SIDE // 2, dtype=np.float32)
    xs, ys = (
        SPECTRUM_SIDE // 2 - np.sin(angles) * radii,
        SPECTRUM_SIDE // 2 + np.cos(angles) * radii,
    )
    return cv2.remap(np.fft.fftshift(power), xs, ys, cv2.INTER_LINEAR) @ radii**2


def levelled(ink: Array, degrees: float) -> tuple[Array, Array]:
    """A copy on which lines at that angle are level, and the matrix that leads to it."""
    turned = moved(rotation(-degrees), corners(size_of(ink)))
    matrix = shift(*-(turned.min(axis=0) + 0.5)) @ rotation(-degrees)
    width, height = np.ptp(turned, axis=0).round().astype(int)
    return cv2.warpAffine(ink, matrix[:2], (width, height)), matrix


def remaining_skew(ink: Array) -> float:
    """The exact angle, in degrees clockwise, of lines that are nearly level."""
    strip = max(1, ink.shape[1] // STRIPS)
    starts = range(0, ink.shape[1], strip)
    profiles = [
        cv2.reduce(ink[:, x : x + strip], 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F) for x in starts
    ]
    length = cv2.getOptimalDFTSize(len(ink) + 16)
    spectra = np.fft.rfft(np.hstack(profiles).T, length)
    frequencies = np.fft.rfftfreq(length)
    angles = np.linspace(-REACH, REACH, STEPS)
    delay = np.exp(2j * np.pi * np.outer(np.tan(np.radians(angles)) * strip, frequencies))
    delay = delay.astype(np.complex64)
    total = np.zeros_like(delay)
    for spectrum in spectra[::-1]:
        total = total * delay + spectrum
    steepness = np.abs(total) ** 2 @ np.sin(2 * np.pi * frequencies) ** 2
    return float(np.interp(summit(steepness), np.arange(STEPS), angles))


def summit(values: Array) -> float:
    """Where the greatest value lies, between samples."""
    at = int(values.argmax())
    if not 0 < at < len(values) - 1:
        return at
    before, top, after = values[at - 1 : at + 2]
    return at + float((after - before) / (4 * top - 2 * before - 2 * after))
