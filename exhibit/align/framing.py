"""The canvas around an object of typical shape."""

import numpy as np
from numpy.typing import ArrayLike

MAX_ELONGATION = 3  # of a canvas whose shape the user left open
HEIGHTS = 200, 4000  # pixels; a mean of many small objects holds more detail than any one


def framed(width: float, height: float, margin: float, aspect: float | None) -> tuple[float, float]:
    """The aspect and height of a canvas. The wider the margin, the nearer to square it is."""
    filled = 1 - 2 * margin
    shape = np.clip(width / max(height, 1e-9), 1 / MAX_ELONGATION, MAX_ELONGATION)
    aspect = aspect or float(shape**filled)
    return aspect, max(height, width / aspect) / filled


def pixel_height(heights: ArrayLike) -> int:
    """The canvas height that suits the sources, from the height it has in each one's pixels."""
    return int(np.clip(np.median(np.asarray(heights)), *HEIGHTS).round())
