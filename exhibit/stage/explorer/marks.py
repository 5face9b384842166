"""Buttons, emblems, and the marks that a hand leaves on the picture."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import size_of
from exhibit.core.units import Size
from exhibit.finish.lettering import LEADING, Justify, Lettering, Rgb
from exhibit.stage.shapes import SUBPIXEL, inked, rounded_box

_FINE = 4  # emblems are drawn so many times too large, and reduced
_ROUNDING = 0.14  # of a button's height
_LIGHT, _DARK = (255, 250, 240), (20, 20, 20)


@lru_cache(maxsize=128)
def words(
    lettering: Lettering, text: str, size: int, room: Size, strength: float, justify: Justify
) -> Array:
    """In type as large as `size`, or smaller if it would not fit with its words whole."""
    longest = max(map(lettering.ems, text.split()), default=1)
    size = min(size, int((room[0] - 3) / longest), int(room[1] / LEADING))
    while len(set_ := lettering.set(text, size, room[0], strength, justify)) > room[1] and size > 4:
        size = min(size - 1, round(size * 0.9))
    return set_[: room[1]]


@lru_cache(maxsize=128)
def button(
    lettering: Lettering, size: Size, text: str, emblem: str, type_size: int, lit: bool, able: bool
) -> Array:
    own = Lettering(lettering.ink(0.92 if lit else 0.14 if able else 0.07), lettering.font)
    face = swatch(lettering, size, own.background).copy()
    (width, height), strength = size, 0.95 if able else 0.25
    parts = [_emblem(own, emblem, max(2, round(height * 0.4)), strength)] if emblem else []
    room = max(1, width - type_size // 2), max(1, height * 9 // 10 - sum(map(len, parts)))
    parts += [words(own, text, type_size, room, strength, "center")] if text else []
    y = (height - sum(map(len, parts))) // 2
    for part in parts:
        part = part[:, :width]
        x = (width - part.shape[1]) // 2
        face[y : y + len(part), x : x + part.shape[1]] = part
        y += len(part)
    return face


@lru_cache(maxsize=128)
def swatch(lettering: Lettering, size: Size, colour: Rgb) -> Array:
    width, height = size
    radius = min(_ROUNDING * height, width / 8)
    return rounded_box(size, radius, lettering.background, colour)


def framed(pixels: Array, lettering: Lettering) -> Array:
    """Marked as the one that is chosen."""
    (width, height), marked = size_of(pixels), pixels.copy()
    line = max(1, round(height**0.5 / 3.5))
    for strength, depth in ((0, 2 * line), (0.95, line)):
        colour = np.rint(np.multiply(lettering.ink(strength), 255))
        marked[:depth] = marked[height - depth :] = colour
        marked[:, :depth] = marked[:, width - depth :] = colour
    return marked


def stroked(
    pixels: Array, trace: Sequence[tuple[float, float]], radius: float, colour: Rgb | None
) -> Array:
    """With a veil where the brush has been."""
    size = size_of(pixels)
    points = np.rint(np.multiply([trace[0], *trace], size)).astype(np.int32)
    reach = max(1, round(radius * max(size)))
    left, top = np.maximum(points.min(axis=0) - reach - 2, 0)
    right, bottom = points.max(axis=0) + reach + 2
    marked = pixels.copy()
    part = marked[top:bottom, left:right]
    paint = _LIGHT if colour is None else [255 * level for level in colour]
    painted = cv2.polylines(
        part.copy(), [points - (left, top)], False, paint, 2 * reach, cv2.LINE_AA
    )
    opacity = 0.2 if colour is None else 0.5
    part[:] = cv2.addWeighted(painted, opacity, part, 1 - opacity, 0)
    return marked


def pinned(pixels: Array, points: Sequence[tuple[float, float]]) -> Array:
    size, marked = size_of(pixels), pixels.copy()
    line = max(1, round(max(size) / 400))
    ring = 9 * line << SUBPIXEL
    for point in points:
        centre = np.rint((np.multiply(point, size) - 0.5) * (1 << SUBPIXEL)).astype(int)
        for colour, extra in ((_DARK, 2), (_LIGHT, 0)):
            for radius in (ring, ring // 12):
                cv2.circle(marked, centre, radius, colour, line + extra, cv2.LINE_AA, SUBPIXEL)
    return marked


def _emblem(lettering: Lettering, name: str, side: int, strength: float) -> Array:
    fine = side * _FINE
    mask, pen = np.zeros((fine, fine), np.uint8), max(1, fine // 18)

    def path(*points: tuple[float, float], closed: bool = False) -> None:
        cv2.polylines(mask, [np.rint(np.multiply(points, fine)).astype(np.int32)], closed, 255, pen)

    def ring(x: float, y: float, radius: float, line: int = pen) -> None:
        cv2.circle(mask, (round(x * fine), round(y * fine)), round(radius * fine), 255, line)

    if name == "sharpen":
        ring(0.5, 0.5, 0.36)
        ring(0.5, 0.5, 0.2)
        ring(0.5, 0.5, 0.07, cv2.FILLED)
    elif name == "colour":
        ring(0.5, 0.62, 0.25, cv2.FILLED)
        tip = np.rint(np.multiply([(0.5, 0.1), (0.72, 0.5), (0.28, 0.5)], fine))
        cv2.fillConvexPoly(mask, tip.astype(np.int32), 255)
    elif name == "line":
        path(*((x, 1 - x + 0.16 * np.sin((x - 0.12) * 8.3)) for x in np.linspace(0.12, 0.88, 24)))
    elif name == "pin":
        ring(0.5, 0.32, 0.19)
        path((0.5, 0.52), (0.5, 0.88))
    elif name == "split":
        path((0.5, 0.88), (0.5, 0.14))
        path((0.18, 0.22), (0.5, 0.6), (0.82, 0.22))
    else:  # a dot of the size that it names
        ring(0.5, 0.5, float(name), cv2.FILLED)
    cover = cv2.resize(mask, (side, side), interpolation=cv2.INTER_AREA)
    return inked(cover, lettering.background, lettering.ink(strength))
