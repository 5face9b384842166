"""How much of each photograph the canvas shows.

A box is left, top, right and bottom in face units: eye distances from between the pupils.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from exhibit.align.aligner import Reference
from exhibit.core.geometry import Array, corners, moved, scale, shift
from exhibit.core.limits import MAX_ASPECT
from exhibit.core.units import Size

Box = tuple[float, float, float, float]

Framing = Literal["face", "head", "portrait", "half", "whole"]

# Each is 4:5. Most head-and-shoulders photographs just cover `portrait`.
FRAMINGS: dict[Framing, Box] = {
    "face": (-1.28, -1.1, 1.28, 2.1),
    "head": (-1.72, -1.95, 1.72, 2.35),
    "portrait": (-2.04, -2.1, 2.04, 3.0),
    "half": (-4.4, -3.0, 4.4, 8.0),
}
HEIGHT = 1200


@dataclass(frozen=True, eq=False)
class Frame(Reference):
    to_canvas: Array = field(kw_only=True)
    """From face units."""


def framed(box: Box, aspect: float | None, zoom: float) -> Frame:
    """A canvas that holds the box. Zooming keeps the origin, between the eyes, where it is."""
    left, top, right, bottom = box
    aspect = aspect or float(np.clip((right - left) / (bottom - top), 1 / MAX_ASPECT, MAX_ASPECT))
    height = max(bottom - top, (right - left) / aspect)
    centred = shift(0.5, 0.5) @ scale(1 / (height * aspect), 1 / height)
    to_canvas = centred @ shift(-(left + right) / 2, -(top + bottom) / 2) @ scale(zoom)
    return Frame(aspect, HEIGHT, to_canvas=to_canvas)


def usual_extent(photographs: Sequence[tuple[Size, Array]]) -> Box:
    """The median reach of photographs, each given as its size and its matrix to face units."""
    outlines = np.array([moved(matrix, corners(size)) for size, matrix in photographs])
    # A tilted side lies at the mean of its two corners.
    sides = np.sort(outlines, axis=1).reshape(-1, 2, 2, 2).mean(axis=2)
    left, top, right, bottom = np.median(sides, axis=0).ravel()
    return left, top, right, bottom
