"""The fields that an image's spectra give: its power law, its naturalness and its openness."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import Source, as_rgb
from exhibit.measure.gist import CELLS, DIRECTIONS, gist
from exhibit.measure.spectrum import (
    ORIENTATIONS,
    SIDE,
    PowerLaw,
    lightness,
    middle_square,
    polar,
    power,
    radial,
    resampled,
)
from exhibit.measure.texture import texture

SCALES = ("naturalness", "openness")
SCALES_FILE = Path(__file__).with_name("scales.csv")
"""A column for each scale: its weight on each number of `texture`, and then its offset."""

SCENE_BANDS: dict[str, dict[str, float]] = {
    "slope": {"fine": -np.inf, "usual": 1.8, "broad": 2.6},
    "amplitude": {"faint": 0, "moderate": 1, "strong": 2},
    **{name: {"weak": 0, "even": 0.85, "strong": 1.2} for name in ORIENTATIONS},
    "naturalness": {"man-made": 0, "mixed": 0.4, "natural": 0.6},
    "openness": {"enclosed": 0, "half open": 0.4, "open": 0.6},
}
"""Every field, with names for its ranges by their lower edges."""

_COLOUR_SIDE = 64
_AMPLITUDE_UNIT = 1e-3  # of white, so that a photograph's is near 1


@dataclass(frozen=True)
class Scene:
    spectrum: Array
    profile: Array
    """The mean power in each of `RINGS`."""
    texture: Array
    fields: dict[str, float]


def view_of(source: Source) -> Array:
    """8-bit pixels, with no more than `SIDE` along the shorter side."""
    return source.view(round(SIDE * max(source.size) / min(source.size))).pixels


def scene_of(view: Array) -> Scene:
    square, side = middle_square(view), min(view.shape[:2])
    spectrum, summary = power(square), texture(square)
    by_orientation = polar(spectrum)
    profile = radial(by_orientation)
    law = PowerLaw.fit(profile, side)
    fields = {"slope": law.slope, "amplitude": law.amplitude / _AMPLITUDE_UNIT}
    for name, column in zip(ORIENTATIONS, by_orientation.T, strict=True):
        fields[name] = PowerLaw.fit(column, side).amplitude / law.amplitude
    fields |= zip(SCALES, on_scales(summary, shipped_scales()).tolist(), strict=True)
    return Scene(spectrum, profile, summary, {n: round(v, 3) + 0 for n, v in fields.items()})


def on_scales(textures: Array, scales: Array) -> Array:
    """From 0 to 1, with a scale on the last axis."""
    return (1 + np.tanh((textures @ scales[:-1] + scales[-1]) / 2)) / 2


@cache
def shipped_scales() -> Array:
    return np.loadtxt(SCALES_FILE, delimiter=",")


def description(view: Array) -> tuple[Array, Array, Array]:
    """What labels are learned from: GIST averaged with its mirror image's, texture, and colour."""
    cells = gist(lightness(view), SIDE)
    folded = (cells + cells[:, ::-1][..., -np.arange(DIRECTIONS)])[:, : CELLS // 2]
    small = resampled(as_rgb(view), (_COLOUR_SIDE,) * 2).astype(np.float32) / 255
    strips = cv2.cvtColor(small, cv2.COLOR_RGB2Lab).reshape(CELLS, -1, 3)
    colour = np.concatenate([strips.mean(axis=1), strips.std(axis=1)], axis=None)
    return folded.ravel(), texture(middle_square(view)), colour
