"""The property that lets a print be drawn in tiles."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from exhibit.core.geometry import Region
from exhibit.core.units import fitted


@st.composite
def regions(draw, canvas):
    x, y = (draw(st.integers(0, side - 1)) for side in canvas)
    width, height = (draw(st.integers(1, room)) for room in (canvas[0] - x, canvas[1] - y))
    return Region(canvas, x, y, width, height)


def check_regions(picture, sides):
    """On a canvas of each longer side, any region equals that part of the whole."""
    canvases = [fitted(picture.aspect, (side, side)) for side in sides]
    wholes = {canvas: picture.draw(Region.whole(canvas)) for canvas in canvases}

    @settings(max_examples=3 * len(sides))
    @given(st.sampled_from(canvases).flatmap(regions))
    def check(region):
        part, whole = picture.draw(region), wholes[region.canvas]
        window = np.s_[region.y : region.y + region.height, region.x : region.x + region.width]
        assert np.abs(part.colour - whole.colour[window]).max() < 1 / 255
        assert (part.coverage is None) == (whole.coverage is None)
        if whole.coverage is not None:
            assert np.abs(part.coverage - whole.coverage[window]).max() < 1 / 255

    check()
