"""A straight stretch of the tones."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey, as_rgb
from exhibit.finish.finish import Channels, Finish, Means, previews

_LEAST_RANGE = 0.02  # a flatter picture has nothing to stretch but noise


class Levels(Finish):
    """Stretches the tones to run from black to white, which an average never does by itself."""

    keyword = "levels"
    shorthand = "channels"

    clip: float = Field(0.1, ge=0, le=25, description="The percentage lost at each end.")
    channels: Channels = Field(
        "lightness",
        description="`lightness` keeps every hue and its saturation. `rgb` stretches each "
        "channel, which removes a colour cast and deepens the colours.",
    )

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        seen = np.concatenate([patch.covered()[::3] for patch in previews(pictures)])[None]
        if self.channels == "rgb":
            low, high = np.percentile(seen, [self.clip, 100 - self.clip], axis=(0, 1))
            flat = high - low < _LEAST_RANGE
            low[flat], high[flat] = 0, 1
            matrix = np.column_stack([np.eye(3), -low]) / (high - low)[:, None]
            return [
                Toned(picture, lambda colour, _: cv2.transform(colour, matrix).clip(0, 1))
                for picture in pictures
            ]

        black, light = map(float, np.percentile(as_grey(seen), [self.clip, 100 - self.clip]))
        if light - black < _LEAST_RANGE:
            return list(pictures)
        # White is set by the brightest channel, so that skin and sky do not burn out.
        white = float(np.percentile(_stretched(seen, black, 1).max(axis=2), 100 - self.clip))
        return [
            Toned(picture, lambda colour, _: _stretched(colour, black, white).clip(0, 1))
            for picture in pictures
        ]


def _stretched(colour: Array, black: float, white: float) -> Array:
    """Scales each colour as a whole. Taking black from each channel would turn skin orange."""
    lightness = np.maximum(as_grey(colour), 1e-6)
    return colour * as_rgb((1 - black / lightness) / white)
