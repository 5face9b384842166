"""Frames summed as light, after Jim Campbell's Illuminated Averages."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.bands import enlarged
from exhibit.combine.group import Group
from exhibit.combine.ink import densest
from exhibit.combine.methods.mean import Averaging
from exhibit.combine.methods.method import Scaled
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture
from exhibit.core.pixels import as_rgb, from_linear

_HIGHLIGHT_PERCENTILE = 99.9
_HIGHLIGHT = 0.95  # of full light
_BRIGHTEST_MIDDLE = 0.33  # of full light: more would wash the picture out
_MOST_GAIN = 16
_MOST_LIFT = 2
_HALO_SIDE = 256
_HALO_REACHES = (0.01, 0.04)  # of the canvas's longer side


@dataclass(frozen=True)
class _Lamp:
    gain: float
    lift: float = 1
    """A further gain, from none at the middle tone to all of it at the highlights."""
    middle: float = 0
    highlight: float = 1

    def through(self, light: Array) -> Array:
        if self.lift == 1:
            return self.gain * light
        brightest = light if light.ndim == 2 else densest(light)
        height = np.clip((brightest - self.middle) / (self.highlight - self.middle), 0, 1)
        gain = self.gain * (1 + (self.lift - 1) * height * height * (3 - 2 * height))
        return light * (gain if light.ndim == 2 else as_rgb(gain))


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

    def measure(self, groups: Iterable[Group]) -> _Lamp:
        if self.stops is not None:
            return _Lamp(2**self.stops)
        lights = [densest(group.sampled(partial(self.mean, group)))[::7] for group in groups]
        middle, highlight = np.percentile(
            np.concatenate(lights) + 1e-6, [50, _HIGHLIGHT_PERCENTILE]
        )
        gain = max(1, min(_MOST_GAIN, _HIGHLIGHT / highlight, _BRIGHTEST_MIDDLE / middle))
        lift = max(1, min(_MOST_LIFT, _HIGHLIGHT / (gain * highlight), highlight / middle))
        return _Lamp(*map(float, (gain, lift, middle, highlight)))

    def pictures(self, group: Group) -> dict[str, Picture]:
        lamp = self.scale(group)
        light = group.reduced(partial(self.mean, group), _HALO_SIDE)
        reach = group.reduced(group.coverage, _HALO_SIDE)
        reach = reach if light.ndim == 2 else as_rgb(reach)
        halo = _spread(light) / np.maximum(_spread(reach), 1e-6)

        def paint(rows: slice) -> Array:
            spread = enlarged(halo, group.size, rows)
            lit = (1 - self.glow) * self.mean(group, rows) + self.glow * spread
            return from_linear(np.minimum(lamp.through(lit), 1))

        return {"": group.plate(group.painted(paint))}


def _spread(plane: Array) -> Array:
    side = max(plane.shape[:2])
    near, far = (cv2.GaussianBlur(plane, (0, 0), reach * side) for reach in _HALO_REACHES)
    return near + far
