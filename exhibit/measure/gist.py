"""The GIST of Oliva and Torralba (2001): where in a scene each scale and orientation lies."""

from functools import cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import size_of
from exhibit.measure.spectrum import lightness, resampled

CELLS = 4
SCALES, DIRECTIONS = 4, 8

_LIKENESS_SIDE = 128
_FINEST = 0.3  # cycles a pixel
_SCALE_STEP = 1.85
_RADIAL_SHARPNESS, _ANGULAR_SHARPNESS = 3.5, 2 * np.pi
_LIGHTING = 1 / 20  # of the side: the blur that stands for uneven light
_DARKEST = 1 / 255
_LEAST_CONTRAST = 0.2  # in log lightness, so that a clear sky's noise is not raised to texture


def evened(grey: Array) -> Array:
    """Log lightness less its local mean, over its local contrast: blind to light and exposure."""
    detail = cv2.log(np.abs(grey) + np.float32(_DARKEST))  # enlarging may overshoot black
    detail -= cv2.resize(_blurred(detail), size_of(grey))
    gain = 1 / (_LEAST_CONTRAST + np.sqrt(np.abs(_blurred(np.square(detail)))))
    detail *= cv2.resize(gain, size_of(grey))
    return detail


def _blurred(plane: Array) -> Array:
    """It is kept small, as it has no detail."""
    return cv2.GaussianBlur(resampled(plane, (32, 32)), (0, 0), 32 * _LIGHTING)


def gist(grey: Array, side: int) -> Array:
    """Shaped (row, column, scale, direction), from lightness taken at so many pixels a side."""
    margin = side // 8  # the transform wraps around, and would lay the sky against the ground
    padded = np.pad(evened(resampled(grey, (side, side))), margin, "symmetric")
    transform = cv2.dft(padded, flags=cv2.DFT_COMPLEX_OUTPUT).view(np.complex64).ravel()
    energies = []
    for scale in range(SCALES):
        passed, gains, pool = _gabor_filters(len(padded), margin, scale)
        bands = transform.take(passed) * gains
        for band in bands[..., None].view(np.float32):
            cv2.idft(band, band)
        # Not `cv2.magnitude`: with Intel's IPP its last bits depend on where the array lies.
        energies.append(pool.T @ np.abs(bands) @ pool)
    return np.sqrt(np.array(energies) / padded.size).transpose(2, 3, 0, 1)


def gist_cells(thumbnail: Array) -> Array:
    """The likeness: a vector for each of `CELLS` by `CELLS` places."""
    return gist(lightness(thumbnail), _LIKENESS_SIDE).reshape(CELLS, CELLS, -1)


@cache
def _gabor_filters(side: int, margin: int, scale: int) -> tuple[Array, Array, Array]:
    """For each direction, the places in a flat transform that it passes and its gains there; and
    the matrix that pools a response into cells.

    Moving a band to the origin leaves its magnitude as it was, so a small transform is enough.
    """
    turns = np.exp(1j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS)[:, None, None]
    peaks, reach = side * _FINEST / _SCALE_STEP**scale * turns, side // 4 >> min(scale, 2)
    steps = np.arange(-reach, reach)
    xs, ys = (
        np.rint(peaks.real).astype(int) + steps,
        np.rint(peaks.imag).astype(int) + steps[:, None],
    )
    ratio = (xs + 1j * ys) / peaks
    away = _RADIAL_SHARPNESS * (abs(ratio) - 1) ** 2 + _ANGULAR_SHARPNESS * np.angle(ratio) ** 2
    gains = np.where(away < 20, np.exp(-away), 0)  # subnormal numbers are slow
    # Each coarse sample is to lie in the middle of the pixels that it stands for.
    gains = gains * np.exp(1j * np.pi * (xs + ys) * (0.5 / reach - 1 / side))
    edge = margin * len(steps) // side
    inner = len(steps) - 2 * edge
    cells = resampled(np.eye(inner, dtype=np.float32), (CELLS, inner))
    return ys % side * side + xs % side, gains.astype(np.complex64), np.pad(cells, [(edge,), (0,)])
