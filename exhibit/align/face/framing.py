"""How much of each photograph the canvas shows.

A box is left, top, right and bottom in the units of its subject, with x = 0 on the midline.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from exhibit.align.aligner import Reference
from exhibit.core.geometry import Array, corners, moved, scale, shift
from exhibit.core.units import MAX_ASPECT, Size

Box = tuple[float, float, float, float]

HEIGHT = 1200


@dataclass(frozen=True, eq=False)
class Frame(Reference):
    to_canvas: Array = field(kw_only=True)
    """From the subject's units."""


def framed(box: Box, aspect: float | None, zoom: float) -> Frame:
    """A canvas that holds the box. Zooming keeps the origin, between the eyes, where it is."""
    left, top, right, bottom = box
    aspect = aspect or float(np.clip((right - left) / (bottom - top), 1 / MAX_ASPECT, MAX_ASPECT))
    height = max(bottom - top, (right - left) / aspect)
    centred = shift(0.5, 0.5) @ scale(1 / (height * aspect), 1 / height)
    to_canvas = centred @ shift(-(left + right) / 2, -(top + bottom) / 2) @ scale(zoom)
    return Frame(aspect, HEIGHT, to_canvas=to_canvas)


def usual_extent(photographs: Sequence[tuple[Size, Array]]) -> Box:
    """The median reach of photographs, each given as its size and its matrix to subject units."""
    outlines = np.array([moved(matrix, corners(size)) for size, matrix in photographs])
    # A tilted side lies at the mean of its two corners.
    sides = np.sort(outlines, axis=1).reshape(-1, 2, 2, 2).mean(axis=2)
    left, top, right, bottom = np.median(sides, axis=0).ravel()
    return left, top, right, bottom
