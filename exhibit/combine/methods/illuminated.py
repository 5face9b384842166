"""Frames summed as light, after Jim Campbell's Illuminated Averages."""

from collections.abc import Iterable
from functools import partial

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.bands import enlarged
from exhibit.combine.group import Group
from exhibit.combine.methods.mean import Averaging
from exhibit.combine.methods.method import Scaled
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture

_HIGHLIGHT_PERCENTILE = 99.9
_HIGHLIGHT = 0.95  # of full light
_BRIGHTEST_MIDDLE = 0.25  # of full light: more would wash the picture out
_MOST_GAIN = 16
_HALO_SIDE = 256
_HALO_REACHES = (0.01, 0.04)  # of the canvas's longer side


class Illuminated(Averaging, Scaled):
    """The images add as light does, so whatever was bright shines through, as in a light box."""

    keyword = "illuminated"
    shorthand = "stops"
    moments = ("light",)
    linear = True

    stops: float | None = Field(
        None,
        ge=-4,
        le=8,
        description="How far the lamp is turned up: 0 is the true mean of the light, and 1 twice "
        "that. By default, until the highlights near white.",
    )
    glow: float = Field(
        0.2, ge=0, le=1, description="The share of the light that spreads, as through opal glass."
    )

    def measure(self, groups: Iterable[Group]) -> float:
        if self.stops is not None:
            return 2**self.stops
        gain: float = _MOST_GAIN
        for group in groups:
            light = group.sampled(partial(self.mean, group)) + 1e-6
            highlight = np.percentile(light.max(axis=1), _HIGHLIGHT_PERCENTILE)
            gain = min(gain, _HIGHLIGHT / highlight, _BRIGHTEST_MIDDLE / np.median(light))
        return max(1, float(gain))

    def pictures(self, group: Group) -> dict[str, Picture]:
        gain = self.scale(group)
        light = group.reduced(partial(self.mean, group), _HALO_SIDE)
        reach = group.reduced(group.coverage, _HALO_SIDE)
        reach = reach if light.ndim == 2 else cv2.merge([reach] * 3)
        halo = _spread(light) / np.maximum(_spread(reach), 1e-6)

        def paint(rows: slice) -> Array:
            spread = enlarged(halo, group.size, rows)
            lit = (1 - self.glow) * self.mean(group, rows) + self.glow * spread
            return _encoded(np.minimum(gain * lit, 1))

        return {"": group.plate(group.painted(paint))}


def _spread(plane: Array) -> Array:
    side = max(plane.shape[:2])
    near, far = (cv2.GaussianBlur(plane, (0, 0), reach * side) for reach in _HALO_REACHES)
    return near + far


def _encoded(light: Array) -> Array:
    """From light to sRGB."""
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
