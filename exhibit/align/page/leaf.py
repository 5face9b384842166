"""Reads one page: how it lies, where its paper ends, and what is printed on it."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from exhibit.align.page.block import Box, box_corners, paper_box, print_box, within
from exhibit.align.page.paper import MAP_SIDE, Surface, surface
from exhibit.align.page.rows import Rows, find_rows
from exhibit.align.page.skew import levelled, levelling, remaining_skew, rough_skews
from exhibit.align.page.upright import uprightness
from exhibit.core.geometry import Array, corners, moved, resized, scale
from exhibit.core.pixels import Raster, size_of
from exhibit.core.units import Size

Kind = Literal["text", "score", "plate", "blank"]

FEW_ROWS = 3  # fewer say too little to turn a page far
MAX_SPARSE_SKEW = 20  # degrees
SIDEWAYS = 2  # how much stronger upright lines must be than level ones
CERTAIN = 3  # standard errors
BLANK = 0.002  # the share of a page that specks and stains may cover


@dataclass(frozen=True, eq=False)
class Leaf:
    """One page, measured in level coordinates: upright, at the scale of the source's pixels."""

    to_level: Array
    kind: Kind
    size: Array
    """Width and height of the scan, or of the sheet."""
    room: Array
    """Left, top, right and bottom of the bare paper."""
    rows: Rows | None
    angle: float
    """How far clockwise the page lay, in degrees."""
    outline: Array | None
    paper: Array | None
    photographed: bool = False
    side: Literal["left", "right"] | None = None
    as_scanned: "Leaf | None" = None
    """For text that seemed to be upside down, the reading that leaves it so."""

    @property
    def centre(self) -> Array:
        return (self.room[:2] + self.room[2:]) / 2


@dataclass(frozen=True)
class Reading:
    """The print of a view, once it is turned back by an angle."""

    angle: float
    box: Box
    ink: Array
    """Inside the box."""
    rows: Rows


def read_leaf(view: Raster, source_size: Size, turn: bool, squared: bool = False) -> Leaf:
    """`turn` allows quarter turns. A `squared` view is a sheet, whose edges say what is level."""
    page = surface(view.pixels)
    reading = read_print(page.ink, turn, squared)
    leaf = _measured(view, source_size, page, reading, squared)
    if turn and reading and abs(reading.angle) <= 45 and _is_inverted(reading):
        inverted = _read_at(page.ink, reading.angle + 180)
        if inverted:
            as_scanned = None if reading.rows.staves else leaf
            leaf = _measured(view, source_size, page, inverted, squared)
            return replace(leaf, as_scanned=as_scanned)
    return leaf


def read_print(ink: Array, turn: bool, squared: bool = False) -> Reading | None:
    """The rows of print, with a page on its side set upright. None when there are no rows."""
    level, upright, ratio = rough_skews(ink)
    if turn and ratio > SIDEWAYS:
        sideways = _read_at(ink, 90 if squared else _exact(ink, upright))
        if sideways and len(sideways.rows) >= FEW_ROWS:
            shapes, layout = uprightness(sideways.ink, sideways.rows)
            return sideways if shapes + 2 * layout >= 0 else _read_at(ink, sideways.angle - 180)
    reading = _read_at(ink, 0 if squared else _exact(ink, level))
    if reading and len(reading.rows) < FEW_ROWS:
        # A few words give their angle to about a pixel in their length.
        doubt = np.degrees(2 / reading.ink.shape[1])
        if not doubt < abs(reading.angle) < MAX_SPARSE_SKEW:
            return _read_at(ink, 0)
    return reading


def _exact(ink: Array, rough: float) -> float:
    level = levelled(ink, rough)
    box = print_box(level)
    return rough + remaining_skew(within(level, box)) if box else rough


def _read_at(ink: Array, angle: float) -> Reading | None:
    level = levelled(ink, angle)
    box = print_box(level)
    rows = box and find_rows(within(level, box), max(ink.shape))
    return Reading(angle, box, within(level, box), rows) if box and rows else None


def _is_inverted(reading: Reading) -> bool:
    shapes, layout = uprightness(reading.ink, reading.rows)
    return len(reading.rows) > FEW_ROWS and shapes < -CERTAIN and layout < 0


def _measured(
    view: Raster, source_size: Size, page: Surface, reading: Reading | None, squared: bool
) -> Leaf:
    size = size_of(view.pixels)
    angle = reading.angle if reading else 0
    to_level, level_size = levelling(size, angle)
    frame = moved(view.to_source, corners(size))
    pixel = np.sqrt(cv2.contourArea(frame.astype(np.float32)) / np.prod(size))
    width, height = level_size
    printed = reading.box if reading else (width // 2, height // 2, width // 2 + 1, height // 2 + 1)
    room = paper_box(levelled(cv2.bitwise_not(page.marks), angle), printed)

    kind: Kind
    if reading:
        kind = "score" if reading.rows.staves else "text"
    else:
        kind = "plate" if within(page.marks, room).mean() > 255 * BLANK else "blank"
    if squared:
        room = 0, 0, width, height
    from_level = view.to_source @ np.linalg.inv(to_level)
    return Leaf(
        to_level=scale(pixel) @ np.linalg.inv(from_level),
        kind=kind,
        size=pixel * np.array(size[:: -1 if round(angle / 90) % 2 else 1]),
        room=pixel * (np.array(room) - 0.5),
        rows=reading.rows.carried(pixel, *pixel * np.array(printed[:2])) if reading else None,
        angle=angle,
        outline=_outline(moved(from_level, box_corners(room)), source_size),
        paper=_paper_over_source(page.paper, view, source_size, flat=kind == "plate"),
        photographed=squared,
    )


def _outline(room: Array, source_size: Size) -> Array | None:
    """The part of the room that the source holds, or None if that is nearly all of the source."""
    whole = corners(source_size).astype(np.float32)
    area, polygon = cv2.intersectConvexConvex(room.astype(np.float32), whole)
    if not 0 < area < 0.9999 * np.prod(source_size):
        return None
    polygon = cv2.approxPolyDP(polygon, 0.5, closed=True).reshape(-1, 2).astype(float)
    return polygon if len(polygon) > 2 else None


def _paper_over_source(
    paper: Array | None, view: Raster, source_size: Size, flat: bool
) -> Array | None:
    if paper is None:
        return None
    if flat:  # the tones of a picture are not uneven light
        tone = np.percentile(paper, 90, axis=(0, 1), keepdims=True).astype(np.uint8)
        return tone if tone.min() > 150 else None
    width, height = (max(1, round(side * MAP_SIDE / max(source_size))) for side in source_size)
    to_map = resized(width / source_size[0], height / source_size[1]) @ view.to_source
    to_map = to_map @ resized(*np.divide(size_of(view.pixels), size_of(paper)))
    return cv2.warpPerspective(paper, to_map, (width, height), borderMode=cv2.BORDER_REPLICATE)
