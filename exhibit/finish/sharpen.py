"""An unsharp mask."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Toned
from exhibit.core.pixels import as_grey
from exhibit.core.plane import Plane
from exhibit.finish.finish import PREVIEW_SIDE, Finish, Means, lightened

_LEAST_BLUR = 1.5  # pixels: a copy blurred this much can be enlarged without loss
_LEAST_SIDE = 64
_REACH = 0.08  # the most that a tone may move, which keeps hard edges free of halos


class Sharpen(Finish):
    """Crispens the edges that an average has kept."""

    keyword = "sharpen"
    shorthand = "amount"

    amount: float = Field(1.5, ge=0, le=10, description="1 doubles the finest contrasts.")
    radius: float = Field(
        0.006,
        ge=0.0004,
        le=0.1,
        description="The size of what is sharpened, as a fraction of the canvas's longer side.",
    )

    def apply(self, pictures: Sequence[Picture], means: Sequence[Means] = ()) -> list[Picture]:
        return [self._sharpened(picture) for picture in pictures]

    def _sharpened(self, picture: Picture) -> Picture:
        """The blur is made once and small, so a tile of a print needs no margin."""
        side = max(PREVIEW_SIDE, round(_LEAST_BLUR / self.radius))
        side = min(side, max(picture.side or side, _LEAST_SIDE))
        lightness = as_grey(picture.whole(side).colour)
        blurred = Plane(cv2.GaussianBlur(lightness, (0, 0), self.radius * side))

        def sharpen(colour: Array, region: Region) -> Array:
            edges = as_grey(colour) - blurred.draw(region)
            return lightened(colour, _REACH * np.tanh(edges * (self.amount / _REACH)))

        return Toned(picture, sharpen)
