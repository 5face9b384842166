"""How far each member lies from what a stroke asks for."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.combine.explorer.sheet import (
    CELLS,
    COLOUR,
    DIRECTIONS,
    EDGES,
    TRAITS,
    ContactSheet,
    colour_traits,
)
from exhibit.combine.explorer.steps import Line, Paint, Stroke
from exhibit.core.geometry import Array

_MOST_CELLS = 64  # read for one stroke; under a longer one they are spread evenly
_STRONG_EDGE = 200  # in the units of a trait
_BEYOND = 1.4  # a mode is aimed past, since the images nearest to any mean are the bland ones


@dataclass(frozen=True)
class Wish:
    """The value wanted of some traits, each named by its place among all of a member's."""

    places: Array
    values: Array

    def distances(self, sheet: ContactSheet) -> Array:
        rows = sheet.traits.reshape(-1, 1, sheet.traits.shape[-1])
        total, wanted = np.zeros(rows.shape[1:], np.float32), np.empty(rows.shape[1:], np.uint8)
        for place, value in zip(self.places.tolist(), self.values.tolist(), strict=True):
            wanted.fill(round(value))
            cv2.accumulateSquare(cv2.absdiff(rows[place], wanted), total)
        return np.sqrt(total[0])


def for_colour(sheet: ContactSheet, stroke: Paint) -> Wish:
    cells, _ = _under(sheet, stroke)
    paint = colour_traits(np.array([[stroke.colour]], np.float32)).ravel().clip(0, 255)
    return Wish(_places(cells, COLOUR), np.tile(paint, len(cells)))


def for_line(sheet: ContactSheet, stroke: Line) -> Wish:
    """Edges that run with the stroke, and none across it."""
    cells, heading = _under(sheet, stroke)
    across = heading[:, None] + np.pi / 2 - np.pi * np.arange(DIRECTIONS) / DIRECTIONS
    return Wish(_places(cells, EDGES), (_STRONG_EDGE * np.cos(across) ** 2).ravel())


def traits_under(sheet: ContactSheet, stroke: Stroke, members: Array) -> tuple[Array, Array]:
    """Their places, and a row of their values for each member."""
    places = _places(_under(sheet, stroke)[0], range(TRAITS))
    rows = sheet.traits.reshape(-1, sheet.traits.shape[-1])
    return places, rows[places[:, None], members].T.astype(np.float32)


def for_mode(places: Array, usual: Array, centre: Array) -> Wish:
    """From the mean traits under a stroke: of all the members, and of one mode of them."""
    return Wish(places, (usual + _BEYOND * (centre - usual)).clip(0, 255))


def emphases(
    sheet: ContactSheet, stroke: Stroke, members: Array, modes: list[Array]
) -> list[float]:
    """How far each mode of the members brings out the fine detail that their mean hints at."""
    path, reach = np.array(stroke.path), stroke.radius / sheet.extent
    left, top = ((path.min(axis=0) - reach).clip(0) * sheet.size).astype(int)
    right, bottom = np.ceil((path.max(axis=0) + reach) * sheet.size).astype(int)
    greens = sheet.thumbnails[members, top:bottom, left:right, 1]

    def detail(some: Array) -> Array:
        return cv2.Laplacian(some.mean(axis=0, dtype=np.float32), -1)

    usual = detail(greens)
    return [float(np.vdot(detail(greens[mode]), usual)) for mode in modes]


def _places(cells: Array, traits: range) -> Array:
    return (cells[:, None] * TRAITS + np.array(traits)).ravel()


def _under(sheet: ContactSheet, stroke: Stroke) -> tuple[Array, Array]:
    """The cells that a stroke covers, at least one, and its heading at each."""
    width, height = sheet.extent
    along = (np.arange(CELLS) + 0.5) / CELLS
    centres = (width * along + 1j * height * along[:, None]).reshape(-1, 1)
    path = np.array(stroke.path) @ [width, 1j * height]
    starts, runs = (path[:-1], np.diff(path)) if len(path) > 1 else (path, np.zeros(1, complex))
    offsets = centres - starts
    parts = ((offsets * runs.conj()).real / np.maximum(np.abs(runs) ** 2, 1e-12)).clip(0, 1)
    gaps = np.abs(offsets - parts * runs)
    nearest = gaps.min(axis=1)
    cells = np.flatnonzero(nearest <= max(stroke.radius, nearest.min()))
    if len(cells) > _MOST_CELLS:
        cells = cells[np.linspace(0, len(cells) - 1, _MOST_CELLS).astype(int)]
    return cells, np.angle(runs[gaps[cells].argmin(axis=1)])
