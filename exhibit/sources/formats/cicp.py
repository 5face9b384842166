"""Colour described by the code points of ITU-T H.273, as HEIC, AVIF and video describe it."""

from functools import cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import to_linear

_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
_PRIMARIES = {9: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)), 11: _P3, 12: _P3}
_D65 = (0.3127, 0.329)
_LINEAR, _PQ, _HLG = 8, 16, 18
_WHITE = 203  # cd/m² of a white sheet in HDR (ITU-R BT.2408)
_KNEE = 0.6  # of that white: brighter light is eased into the room that is left
_STRIP = 128  # rows converted at once


def to_srgb(pixels: Array, primaries: int, transfer: int) -> Array:
    """The usual camera curves are all taken as sRGB's, as browsers take them."""
    if primaries not in _PRIMARIES and transfer not in (_LINEAR, _PQ, _HLG):
        return pixels
    top = np.iinfo(pixels.dtype).max
    mixing = np.linalg.inv(_to_xyz(_SRGB)) @ _to_xyz(_PRIMARIES.get(primaries, _SRGB))
    converted = np.empty_like(pixels)
    for row in range(0, len(pixels), _STRIP):
        light = _curve(transfer, top)[pixels[row : row + _STRIP]]
        if light.ndim == 2:
            light = cv2.cvtColor(light, cv2.COLOR_GRAY2RGB)
        if transfer == _HLG:  # as a display of 1,000 cd/m² shows it (ITU-R BT.2100)
            luminance = light @ np.array([0.2627, 0.678, 0.0593], np.float32)
            light *= (1000 / _WHITE * luminance**0.2)[..., None]
        light = np.maximum(cv2.transform(light, mixing), 0)
        light = _eased(light) if transfer in (_PQ, _HLG) else np.minimum(light, 1)
        coded = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
        converted[row : row + _STRIP] = (coded if pixels.ndim == 3 else coded[..., 1]) * top + 0.5
    return converted


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> Array:
    x, y = np.transpose([*primaries, _D65])
    columns = np.array([x / y, np.ones(4), (1 - x - y) / y])
    return columns[:, :3] * np.linalg.solve(columns[:, :3], columns[:, 3])


@cache
def _curve(transfer: int, top: int) -> Array:
    """The light that each level stands for."""
    level = np.arange(top + 1) / top
    if transfer == _PQ:
        root = level ** (1 / 78.84375)
        ratio = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
        light = 10_000 / _WHITE * ratio ** (1 / 0.1593017578125)
    elif transfer == _HLG:
        bright = (np.exp((level - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(level <= 0.5, level**2 / 3, bright)
    else:
        light = level if transfer == _LINEAR else to_linear(level)
    return light.astype(np.float32)


def _eased(light: Array) -> Array:
    """All channels of a pixel are dimmed alike, which keeps its hue."""
    peak = np.maximum(np.maximum.reduce(cv2.split(light)), _KNEE)
    over, room = peak - _KNEE, 1 - _KNEE
    return light * ((_KNEE + room * over / (over + room)) / peak)[..., None]
