"""What every finish does: measure small copies once, then apply to any region."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar, Literal

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.options import Operator
from exhibit.core.picture import Patch, Picture
from exhibit.core.pixels import as_grey, as_rgb

Channels = Literal["lightness", "rgb"]
Means = Mapping[str, Array]
"""By moment, the mean over the members of the group that a picture was made from."""

PREVIEW_SIDE = 768
"""Finishes are measured at this size whatever the output, so that every size looks the same."""

_LEAST_SIDE = 96


class Finish(Operator):
    moments: ClassVar[tuple[str, ...]] = ()
    """The means that it must be given."""

    @abstractmethod
    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        """Pictures that are given together share one tone scale. Each has its own `means`."""


def previews(pictures: Sequence[Picture]) -> list[Patch]:
    """Small copies to measure, which together hold about as many pixels as one preview."""
    side = max(_LEAST_SIDE, round(PREVIEW_SIDE / len(pictures) ** 0.5))
    return [picture.whole(side) for picture in pictures]


def lightened(colour: Array, step: Array) -> Array:
    """Every channel raised by the same step, so that detail brings no colour fringes."""
    raised = as_rgb(step)
    raised += colour
    return raised.clip(0, 1, out=raised)


def planes(colour: Array, channels: Channels) -> Sequence[Array]:
    return [as_grey(colour)] if channels == "lightness" else cv2.split(colour)


def with_lightness(colour: Array, lightness: Array) -> Array:
    """Keeps each hue. Colour grows a little with light, and yields where it would clip."""
    old = as_grey(colour)
    red, green, blue = chroma = [channel - old for channel in cv2.split(colour)]
    gain = np.sqrt((lightness + 0.02) / (old + 0.02))
    gain = np.minimum(gain, (1 - lightness) / (np.maximum(np.maximum(red, green), blue) + 1e-5))
    gain = np.minimum(gain, lightness / (1e-5 - np.minimum(np.minimum(red, green), blue)))
    toned = cv2.merge([lightness + channel * gain for channel in chroma])
    return toned.clip(0, 1, out=toned)
