"""The size at which a series is layered. Larger pictures are enlarged from it, by region."""

import math

from exhibit.core.limits import MAX_SIDE
from exhibit.core.units import Size, fitted

MOST_PIXELS = 50_000_000  # a 600 dpi scan of a large page, or a full-frame camera's picture
_ALWAYS_DRAWN = 512  # heights up to this are layered as asked
_FOR_PRINTS = 1200  # the least height that is enlarged more than twice
_OVERSAMPLING = 1.5  # layering more finely than this, over the sources' own detail, adds nothing
_OVERSAMPLED_PIXELS = 16_000_000  # and past this it is not worth its time


def working_canvas(size: Size, detail: float) -> Size:
    """For pictures of a size, whose sources hold detail up to the height `detail`."""
    aspect = size[0] / size[1]
    # In powers of two, so that a newcomer seldom changes the canvas.
    enough = 2 ** math.ceil(math.log2(_OVERSAMPLING * detail))
    enough = max(enough, _ALWAYS_DRAWN, min(size[1] // 2, _FOR_PRINTS))
    affordable = max(math.ceil(detail), math.sqrt(_OVERSAMPLED_PIXELS / aspect))
    height = int(min(enough, affordable, math.sqrt(MOST_PIXELS / aspect), MAX_SIDE))
    if size[1] <= height and size[0] <= MAX_SIDE:
        return size
    return fitted(aspect, (min(size[0], MAX_SIDE), height))
