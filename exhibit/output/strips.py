"""A picture as the whole numbers that a file holds, drawn a strip of rows at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, dithered
from exhibit.core.units import Size
from exhibit.finish.lettering import Rgb

# A tile's working copies stay in the processor's cache.
STRIP_HEIGHT, _TILE_WIDTH = 256, 1024


@dataclass(frozen=True)
class Strips:
    picture: Picture
    size: Size
    ground: Rgb | None
    """For where no image reaches. None leaves it clear."""
    run: Callable[..., Iterator[Array]]
    """Maps a function over jobs, in order."""
    progress: Callable[[str, int, int], None]
    """Told a verb for what is being done, how much of it is done, and out of how much."""

    def drawn(
        self, depth: type[np.integer], then: Callable[[Array], Array] = np.asarray
    ) -> Iterator[Array]:
        """From the top down, RGB or RGBA. Each passes through `then` where it was drawn."""
        tops = range(0, self.size[1], STRIP_HEIGHT)
        for done, strip in enumerate(self.run(lambda top: then(self._strip(top, depth)), tops), 1):
            yield strip
            self.progress("Drawing", done, len(tops))

    def _strip(self, top: int, depth: type[np.integer]) -> Array:
        width, height = self.size[0], min(STRIP_HEIGHT, self.size[1] - top)
        for left in range(0, width, _TILE_WIDTH):
            region = Region(self.size, left, top, min(_TILE_WIDTH, width - left), height)
            tile = self._tile(region, depth)
            if not left:
                strip = np.empty((height, width, tile.shape[2]), depth)
            strip[:, left : left + region.width] = tile
        return strip

    def _tile(self, region: Region, depth: type[np.integer]) -> Array:
        patch = self.picture.draw(region)
        colour = patch.over(self.ground) if self.ground else patch.colour
        if depth == np.uint16:
            pixels = cv2.addWeighted(colour, 65535, colour, 0, 0, dtype=cv2.CV_16U)
        else:
            pixels = dithered(colour, region)
        if self.ground or patch.coverage is None:
            return pixels
        return cv2.merge([pixels, np.rint(patch.coverage * np.iinfo(depth).max).astype(depth)])
