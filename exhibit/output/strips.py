"""Draws a picture of any size from top to bottom, holding only a few strips at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, dithered
from exhibit.core.units import Size
from exhibit.finish.lettering import Rgb
from exhibit.studio.workshop import Workshop

_TILE_WIDTH, _TILE_HEIGHT = 2048, 512


@dataclass(frozen=True)
class Pixels:
    """A picture as the whole numbers that a file holds."""

    picture: Picture
    size: Size
    is_deep: bool
    """16 bits, or else 8 with dither."""
    ground: Rgb | None
    """For where no image reaches. None leaves it clear."""

    def whole(self) -> Array:
        return self._drawn(Region.whole(self.size))

    def strips(self, workshop: Workshop, what: str) -> Iterator[Array]:
        width, height = self.size
        lefts, tops = range(0, width, _TILE_WIDTH), range(0, height, _TILE_HEIGHT)
        regions = (
            Region(self.size, x, y, min(_TILE_WIDTH, width - x), min(_TILE_HEIGHT, height - y))
            for y in tops
            for x in lefts
        )
        tiles = workshop.run(self._drawn, regions)
        for done in range(len(tops)):
            yield np.hstack(list(islice(tiles, len(lefts))))
            workshop.progress(what, done + 1, len(tops))

    def _drawn(self, region: Region) -> Array:
        patch = self.picture.draw(region)
        colour = patch.over(self.ground) if self.ground else patch.colour
        if self.is_deep:
            pixels = cv2.addWeighted(colour, 65535, colour, 0, 0, dtype=cv2.CV_16U)
        else:
            pixels = dithered(colour, region)
        if self.ground or patch.coverage is None:
            return pixels
        alpha = np.rint(patch.coverage * np.iinfo(pixels.dtype).max).astype(pixels.dtype)
        return np.dstack([pixels, alpha])
