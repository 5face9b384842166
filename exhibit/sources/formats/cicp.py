"""Colour described by the code points of ITU-T H.273, as HEIC, AVIF and video describe it."""

from functools import cache, reduce

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, to_linear
from exhibit.sources.formats.primaries import remixed, tone_mapped

_SRGB = ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06))
_P3 = ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06))
_PRIMARIES = {9: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)), 11: _P3, 12: _P3}
_D65 = (0.3127, 0.329)
_LINEAR, _PQ, _HLG = 8, 16, 18
_WHITE = 203  # cd/m² of a white sheet in HDR (ITU-R BT.2408)
_KNEE = 0.6  # of that white: brighter light is eased into the room that is left
_LUMINANCE = np.array([[0.2627, 0.678, 0.0593]])


def to_srgb(pixels: Array, primaries: int, transfer: int) -> Array:
    """The usual camera curves are all taken as sRGB's, as browsers take them."""
    if primaries not in _PRIMARIES and transfer not in (_LINEAR, _PQ, _HLG):
        return pixels
    if pixels.ndim == 2:
        return as_grey(to_srgb(as_rgb(pixels), primaries, transfer))
    curve = _curve(transfer, np.iinfo(pixels.dtype).max)
    mixing = np.linalg.inv(_to_xyz(_SRGB)) @ _to_xyz(_PRIMARIES.get(primaries, _SRGB))
    if transfer not in (_PQ, _HLG):
        return remixed(pixels, curve, mixing)

    def light_of(rows: Array) -> Array:
        light = cv2.LUT(rows, curve)
        if transfer == _HLG:  # as a display of 1,000 cd/m² shows it (ITU-R BT.2100)
            light *= as_rgb(1000 / _WHITE * cv2.transform(light, _LUMINANCE) ** 0.2)
        return _eased(cv2.transform(light, mixing))

    return tone_mapped(pixels, light_of)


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
    peak = np.maximum(reduce(cv2.max, cv2.split(light)), _KNEE)
    over, room = peak - _KNEE, 1 - _KNEE
    return light * as_rgb((_KNEE + room * over / (over + room)) / peak)
