"""Power spectra as pictures: a glow, the contours that hold their energy, or a component."""

from collections.abc import Sequence

import cv2
import numpy as np

from exhibit.combine.components import Components
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, Plate
from exhibit.core.pixels import as_rgb
from exhibit.core.plane import Plane
from exhibit.finish.layouts.mount import Box, Mount, Plan
from exhibit.finish.lettering import Lettering
from exhibit.measure.spectrum import FLOOR, frequencies

SHARES = (0.9, 0.8, 0.6)
"""Of the energy, within each contour from the outermost."""

COMPONENT_SIDE = 64

_NIGHT = "000000 070a24 141d5c 35309a 8a3fa6 e0607e ffa65c ffe6a8 ffffff"
_COLD_TO_WARM = "e6fbff 62c4f0 1f55b0 0c1440 000000 3d0f14 b03f22 ffab4f fff6dc"
_INKS = np.array([[0.36, 0.56, 1.0], [1.0, 0.45, 0.5], [1.0, 0.87, 0.58]], np.float32)
_BLACK = (0, 0, 0)
_TONES = 4096  # too many to show as bands
_FINE_SIDE = 1024  # of the field from which the contours of a whole picture are traced
_LINE, _HALO = 0.0012, 0.012  # of a whole picture's height
_HALO_LIGHT, _FILL_LIGHT = 0.3, 0.1
_SMOOTHING = 0.06  # of the frequency
_ROOM = 1.15  # around the outermost contour
_LEAST_REACH = 6  # cycles
_GROUND_LIGHT = 0.6
_LEAST_DECADES = 3  # so that an even spectrum is not stretched until its noise shows
_RIM = 0.3  # the share of the radius over which a disc fades out


def glow_range(spectra: Array) -> tuple[float, float]:
    """The log powers to show as black and as white."""
    inside = frequencies(spectra.shape[-1])[0] < spectra.shape[-1] / 2
    logs = np.log10(spectra[..., inside])
    peak = float(logs.max())
    return min(float(np.percentile(logs, 2)), max(peak - _LEAST_DECADES, np.log10(FLOOR))), peak


def glow(spectrum: Array, tones: tuple[float, float], side: int = _FINE_SIDE) -> Picture:
    black, white = tones
    shown = (_enlarged(np.log10(spectrum), len(spectrum) / 2, side) - black) / max(white - black, 1)
    return Plate(_coloured(shown.clip(0, 1) ** 0.85 * _disc(side), _NIGHT))


def smoothed(spectrum: Array) -> Array:
    """More so at high frequencies, where power falls so slowly that noise would fray a contour."""
    blur = frequencies(len(spectrum))[0] * _SMOOTHING
    result = spectrum
    for width in (1, 2, 4):
        result = result + np.clip(2 * blur / width - 1, 0, 1) * (
            cv2.GaussianBlur(spectrum, (0, 0), width) - result
        )
    return result


def levels(spectrum: Array) -> Array:
    """For each of `SHARES`, the power above which that share of the energy lies."""
    falling = np.sort(spectrum, axis=None)[::-1]
    held = np.cumsum(falling) - falling / 2
    return np.interp(np.multiply(SHARES, falling.sum()), held, falling)


def contour_reach(spectra: Array) -> float:
    """The frequency at the picture's edge that leaves room for every contour."""
    side = spectra.shape[-1]
    away = np.abs(np.indices((side, side)) - side // 2).max(axis=0)
    smooth = map(smoothed, spectra.reshape(-1, side, side))
    farthest = max(away[each >= levels(each)[0]].max() for each in smooth)
    return float(np.clip(_ROOM * (farthest + 1), _LEAST_REACH, side / 2))


class Contours(Picture):
    """Lines of light, drawn from their distances, so that they are sharp at any size."""

    aspect = 1.0

    def __init__(self, spectrum: Array, reach: float, side: int = _FINE_SIDE) -> None:
        spectrum = smoothed(spectrum)
        field = _enlarged(np.log(spectrum), reach, side)
        steepness = np.maximum(np.hypot(*np.gradient(field)), 1e-6)
        depths, lights = [], []
        self._line = _LINE * (_FINE_SIDE / side) ** 0.75
        for level in np.log(levels(spectrum)):
            inside = (field > level + 1e-4).astype(np.uint8)
            far = sum(cv2.distanceTransform(each, cv2.DIST_L2, 0) for each in (inside, 1 - inside))
            far = np.sqrt(np.rint(np.square(far)))  # with IPP, its last bits vary from call to call
            # The slope places a line to a fraction of a pixel, but says nothing far from it.
            near = np.clip(np.abs(field - level) / steepness, far - 1.2, far)
            depths.append(np.where(inside, near, -near).clip(-side, side) / side)
            halo = np.exp(-np.abs(depths[-1]) * _LINE / (_HALO * self._line))
            lights.append(_HALO_LIGHT * halo + _FILL_LIGHT * inside)
        self._depths = Plane(np.dstack(depths).astype(np.float32))
        self._light = Plane(np.dstack(lights).astype(np.float32) @ _INKS * as_rgb(_frame(side)))

    def draw(self, region: Region) -> Patch:
        pixels = region.canvas[1]
        width = max(self._line * pixels, 0.5)
        ink = np.clip(width + 0.5 - np.abs(self._depths.draw(region)) * pixels, 0, 1)
        return Patch(_screened(self._light.draw(region), ink @ _INKS))


def spread(rows: Sequence[Sequence[Picture]], aspect: float) -> Picture:
    """Square pictures on black, each in the middle of its share of a canvas."""
    count, side = len(rows), min(aspect, 1)
    boxes = [
        Box((column + 0.5) * aspect - side / 2, row + 0.5 - side / 2, side, side)
        for row, column in np.ndindex(count, count)
    ]
    pictures = [picture for row in rows for picture in row]
    return Mount(Plan(Box(0, 0, count * aspect, count), boxes), pictures, Lettering(_BLACK))


class Overlay(Picture):
    """One picture as light on another, which is dimmed."""

    def __init__(self, ground: Picture, light: Picture) -> None:
        self._ground, self._light, self.aspect = ground, light, ground.aspect

    def draw(self, region: Region) -> Patch:
        ground = _GROUND_LIGHT * self._ground.draw(region).over(_BLACK)
        return Patch(_screened(ground, self._light.draw(region).colour))


def overlay_side(grid: int) -> int:
    return 2 * _FINE_SIDE // grid


def coarse_log(spectrum: Array) -> Array:
    """What components are found from. Frequency 0 stays in its place."""
    step = len(spectrum) // COMPONENT_SIDE
    blurred = cv2.blur(spectrum, (step + 1, step + 1))
    return np.log(blurred[::step, ::step].ravel() + FLOOR)


def spectral_components(logs: Array, count: int, side: int = _FINE_SIDE) -> list[Array]:
    """Pictures of the ways in which some `coarse_log`s differ: warm is more, and cold less."""
    inside = frequencies(COMPONENT_SIDE)[0].ravel() <= COMPONENT_SIDE / 2 + 1
    pictures = []
    for axis in Components.fit(logs[:, inside], count).axes:
        plane = np.zeros(len(inside))
        plane[inside] = axis / axis[np.abs(axis).argmax()]
        fine = _enlarged(plane.reshape(COMPONENT_SIDE, -1), COMPONENT_SIDE / 2, side)
        pictures.append(_coloured(0.5 + 0.48 * fine * _disc(len(fine)), _COLD_TO_WARM))
    return pictures


def _enlarged(plane: Array, reach: float, side: int) -> Array:
    """The frequencies up to `reach`, with 0 in the very middle."""
    places = len(plane) // 2 + ((np.arange(side) + 0.5) / side * 2 - 1) * reach
    apart = np.abs(places[:, None] - np.arange(len(plane)))
    weights = (np.maximum(2 - apart, 0) ** 3 - 4 * np.maximum(1 - apart, 0) ** 3).astype(np.float32)
    weights /= weights.sum(axis=1, keepdims=True)  # a cubic B-spline, which never rings
    return weights @ plane.astype(np.float32) @ weights.T


def _disc(side: int) -> Array:
    along = np.linspace(-1, 1, side, dtype=np.float32)
    return _eased((1 - np.hypot(along, along[:, None])) / _RIM)


def _frame(side: int) -> Array:
    along = _eased((1 - np.abs(np.linspace(-1, 1, side, dtype=np.float32))) * 8)
    return np.outer(along, along)


def _eased(ramp: Array) -> Array:
    return np.sin(np.pi / 2 * ramp.clip(0, 1)) ** 2


def _screened(below: Array, above: Array) -> Array:
    return 1 - (1 - below.clip(0, 1)) * (1 - above.clip(0, 1))


def _coloured(shown: Array, stops: str) -> Array:
    colours = np.frombuffer(bytes.fromhex(stops), np.uint8).reshape(-1, 3) / 255
    places = np.linspace(0, len(colours) - 1, _TONES)
    table = np.column_stack([np.interp(places, range(len(colours)), each) for each in colours.T])
    return table.astype(np.float32).take(np.rint(shown.clip(0, 1) * (_TONES - 1)).astype(int), 0)
