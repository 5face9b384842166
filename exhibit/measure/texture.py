"""A scene's local spectra, summed up in about a hundred numbers that a mirror leaves unchanged."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from exhibit.core.geometry import Array
from exhibit.measure.gist import evened
from exhibit.measure.spectrum import round_window

_BLOCK, _HOP = 32, 28  # pixels, for 9 by 9 windows on a square of `SIDE`
_STRIPS = 3
_OCTAVES, _DIRECTIONS = 3, 12
_FINEST = 0.35  # cycles a pixel
_QUIET = 0.01  # the power below which a window counts as blank


def texture(square: Array) -> Array:
    """By octave and direction: the log power of the top, the middle, the bottom and the whole,
    and how much the share of each direction varies from place to place."""
    powers = _windowed_powers(evened(square))
    logs = np.log(powers + _QUIET)
    strips = logs.reshape(_STRIPS, -1, _OCTAVES, _DIRECTIONS).mean(axis=1)
    whole = np.log(powers.mean(axis=0) + _QUIET)
    variety = (logs - logs.mean(axis=-1, keepdims=True)).std(axis=0)
    summary = np.stack([*strips, whole, variety])
    mirrored = summary[..., -np.arange(_DIRECTIONS)]
    return ((summary + mirrored) / 2)[..., : _DIRECTIONS // 2 + 1].ravel()


def _windowed_powers(plane: Array) -> Array:
    """Shaped (window, octave, direction). At this size, matrices are quicker than the FFT."""
    across, down, pools = _tables()
    blocks = sliding_window_view(plane, (_BLOCK, _BLOCK))[::_HOP, ::_HOP].transpose(2, 0, 1, 3)
    windowed = np.multiply(blocks, round_window(_BLOCK)[:, None, None], order="C")
    parts = down @ (windowed.reshape(-1, _BLOCK) @ across).reshape(2 * _BLOCK, -1)
    real, imaginary = np.square(parts, out=parts).reshape(2, _BLOCK, -1, across.shape[2])
    return ((real + imaginary) @ pools).sum(axis=0).reshape(-1, _OCTAVES, _DIRECTIONS)


@cache
def _tables() -> tuple[Array, Array, Array]:
    """The Fourier transform along x and along y, and the weights that pool its frequencies.

    Real parts come before imaginary ones: complex products take twice as long.
    """
    across, down = (each(np.eye(_BLOCK, dtype=np.float32)) for each in (np.fft.rfft, np.fft.fft))
    waves = (np.fft.rfftfreq(_BLOCK) + 1j * np.fft.fftfreq(_BLOCK)[:, None]).reshape(-1, 1, 1)
    off_octave = np.log2(np.abs(waves) / _FINEST + 1e-9) + np.arange(_OCTAVES)[:, None]
    turned = waves**2 * np.exp(-2j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)
    off_direction = np.angle(turned) * _DIRECTIONS / (2 * np.pi)
    pools = np.exp(-3 * (off_octave**2 + off_direction**2)).reshape(len(waves), -1).round(6)
    return (
        np.array([across.real, across.imag]),
        np.block([[down.real, -down.imag], [down.imag, down.real]]),
        (pools / pools.sum(axis=0)).astype(np.float32).reshape(_BLOCK, -1, pools.shape[1]),
    )
