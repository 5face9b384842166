"""Black and white, toned prints and duotones."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey
from exhibit.core.units import Colour
from exhibit.finish.finish import Finish, Means


class Mono(Finish):
    """Takes the colour out, and prints the tones in black and white or in colours of your own."""

    keyword = "mono"
    shorthand = "tint"

    dark: Colour = Field((0, 0, 0), description="What black becomes: the ink.")
    light: Colour = Field((1, 1, 1), description="What white becomes: the paper.")
    tint: Colour | None = Field(
        None, description="A hue for the middle tones, as in a toned print. `tan` gives sepia."
    )

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        tint = np.array([[self.tint or (0, 0, 0)]], np.float32)
        hue = (tint - as_grey(tint)).ravel()
        inks = np.column_stack([np.subtract(self.light, self.dark), 2 * hue, self.dark])

        def print_in_inks(colour: Array, region: Region) -> Array:
            tone = as_grey(colour)
            amounts = cv2.merge([tone, tone * (1 - tone), np.ones_like(tone)])
            return cv2.transform(amounts, inks).clip(0, 1)

        return [Toned(picture, print_in_inks) for picture in pictures]
