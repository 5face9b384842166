"""The darkroom's controls."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey, as_rgb
from exhibit.finish.finish import Finish, Means, previews, with_lightness

_STOP = 2 ** (1 / 2.2)  # twice the light, in sRGB
_WARMEST = np.array([0.1, 0, -0.16])  # the change to red, green and blue: from daylight to a lamp


class Tone(Finish):
    """Sets brightness, contrast, saturation and warmth, on a curve that keeps black and white."""

    keyword = "tone"
    shorthand = "contrast"

    exposure: float = Field(0, ge=-5, le=5, description="In stops. Highlights roll off.")
    contrast: float = Field(
        1.2, ge=0.2, le=5, description="About the picture's own mean tone. 1 changes nothing."
    )
    saturation: float = Field(1, ge=0, le=10, description="0 is grey, and 1 changes nothing.")
    warmth: float = Field(0, ge=-1, le=1, description="From blue at -1 to amber at 1.")

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        tones = [as_grey(patch.covered()[None]).mean() for patch in previews(pictures)]
        pivot = float(np.clip(np.mean(tones), 0.05, 0.95))
        # The curve scales the odds of light to dark, so it can never leave the range.
        lift = (pivot / (1 - pivot)) ** (1 - self.contrast) * _STOP**self.exposure
        mixing = self._mixing()

        def tone(colour: Array, region: Region) -> Array:
            lightness = as_grey(colour).clip(1e-6, 1 - 1e-6)
            odds = lift * cv2.pow(lightness / (1 - lightness), self.contrast)
            return with_lightness(cv2.transform(colour, mixing), odds / (1 + odds))

        return [Toned(picture, tone) for picture in pictures]

    def _mixing(self) -> Array:
        to_grey = as_rgb(as_grey(np.eye(3, dtype=np.float32)[None]))[0].T
        saturating = to_grey + self.saturation * (np.eye(3) - to_grey)
        return np.diag(1 + self.warmth * _WARMEST) @ saturating
