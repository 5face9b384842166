"""Film grain."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey
from exhibit.core.plane import Plane
from exhibit.core.units import Size, fitted
from exhibit.finish.finish import Finish, Means, lightened

_SAMPLES = 2  # across one grain, so that enlarged grains are round and show no grid


class Grain(Finish):
    """Adds film grain, which gives the eye something to hold in a large, soft print."""

    keyword = "grain"
    shorthand = "amount"

    amount: float = Field(
        0.03, ge=0, le=0.3, description="Its standard deviation in the middle tones, from 0 to 1."
    )
    size: float = Field(
        0.001,
        ge=0.0004,
        le=0.02,
        description="Of one grain, as a fraction of the canvas's longer side.",
    )
    seed: int = Field(0, ge=0, description="Another number gives other grains.")

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        return [self._grainy(picture) for picture in pictures]

    def _grainy(self, picture: Picture) -> Picture:
        side = round(_SAMPLES / self.size)
        grains = _grains(fitted(picture.aspect, (side, side)), self.seed)

        def add(colour: Array, region: Region) -> Array:
            """As on film, there is none in clear white or solid black."""
            tone = as_grey(colour)
            return lightened(colour, grains.draw(region) * (4 * self.amount * tone * (1 - tone)))

        return Toned(picture, add, side)


@lru_cache(maxsize=4)
def _grains(size: Size, seed: int) -> Plane:
    noise = np.random.default_rng(seed).standard_normal(size[::-1], np.float32)
    noise = cv2.GaussianBlur(noise, (0, 0), 0.4 * _SAMPLES)
    return Plane(noise / noise.std())
