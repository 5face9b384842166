"""Shapes with smooth edges, on the show's background."""

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.finish.lettering import Lettering, Rgb

SUBPIXEL = 4  # bits, with which OpenCV draws at sixteenths of a pixel


def inked(cover: Array, ground: Rgb, colour: Rgb) -> Array:
    """`cover` runs from 0, for the ground, to 255."""
    return np.rint(255 * np.linspace(ground, colour, 256)).astype(np.uint8)[cover]


def rounded_box(size: Size, radius: float, ground: Rgb, colour: Rgb) -> Array:
    across, down = (
        np.maximum(np.abs(np.arange(side) - (side - 1) / 2) - (side / 2 - radius), 0)
        for side in size
    )
    inside = (radius + 0.5 - np.hypot(across, down[:, None])).clip(0, 1)
    return inked(np.rint(255 * inside).astype(np.uint8), ground, colour)


def ring_of_places(lettering: Lettering, side: int, count: int, needed: int) -> Array:
    """A place for each person needed, filled as they come."""
    ground, full, faint = (
        tuple(round(255 * level) for level in lettering.ink(strength))
        for strength in (0, 0.85, 0.3)
    )
    pixels = np.full((side, side, 3), ground, np.uint8)

    def circle(
        centre: Array, radius: float, colour: tuple[int, ...], pen: int = cv2.FILLED
    ) -> None:
        x, y, reach = np.rint(np.multiply([*centre, radius], 1 << SUBPIXEL)).astype(int)
        cv2.circle(pixels, (x, y), max(0, reach), colour, pen, cv2.LINE_AA, SUBPIXEL)

    middle, ring, line = np.full(2, side / 2), 0.3 * side, max(1, side // 300)
    radius = min(0.2, 2.2 / needed) * ring
    circle(middle, ring, faint, line)
    for place in range(needed):
        angle = 2 * np.pi * place / needed
        centre = middle + ring * np.array([np.sin(angle), -np.cos(angle)])
        circle(centre, radius, full if place < count else faint)
        if place >= count:
            circle(centre, radius - line, ground)
    return pixels
