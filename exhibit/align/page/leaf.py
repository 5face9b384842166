"""Reads one page: how it lies, where its paper ends, and what is printed on it."""

from dataclasses import dataclass, replace
from typing import Literal

import cv2
import numpy as np

from exhibit.align.page.block import Box, box_corners, paper_box, print_box, within
from exhibit.align.page.paper import MAP_SIDE, Surface, margin_tone, rim, surface
from exhibit.align.page.rows import Rows, find_rows
from exhibit.align.page.skew import REACH, levelled, levelling, remaining_skew, rough_skews
from exhibit.align.page.upright import is_inverted, seems_upright
from exhibit.core.geometry import Array, corners, moved, resized, scale
from exhibit.core.pixels import Raster, size_of
from exhibit.core.units import Size

Kind = Literal["text", "score", "plate", "blank"]

FEW_ROWS = 3  # fewer say too little to turn a page far
MAX_SPARSE_SKEW = 20  # degrees
SIDEWAYS = 2  # how much stronger upright lines must be than level ones
PICTURED = 0.04  # the share of a page in continuous tone that makes it illustrated
CAPTION = 8  # rows: an illustrated page with fewer is a plate
FULL_PAGE = 40  # rows
MOSTLY = 0.6  # of the scan
FULL_BLEED = 0.7  # of the scan: a picture this large has no margins worth finding
WHOLE = 0.97  # of the scan: with this much room, no edge was found
BLANK = 0.002  # the share of a page that specks and stains may cover

_PNG = [cv2.IMWRITE_PNG_COMPRESSION, 3]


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
    paper: bytes | None
    """As a placement holds it."""
    photographed: bool = False
    endless: bool = False
    """True when pure white runs out to every side of the file, and may be carried on beyond."""
    side: Literal["left", "right"] | None = None
    as_scanned: "Leaf | None" = None
    """For text that seemed to be upside down, the reading that leaves it so."""

    @property
    def skew(self) -> float:
        """The angle, less any quarter turns."""
        return _skew(self.angle)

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
    """`turn` allows quarter turns. A `squared` view is exactly one sheet."""
    page = surface(view.pixels, squared)
    reading = read_print(page.ink, turn)
    if reading and page.pictures > PICTURED and not _outweighs(reading, page.pictures):
        reading = None
    leaf = _measured(view, source_size, page, reading, squared)
    if turn and reading and abs(reading.angle) <= 45 and _is_inverted(reading):
        inverted = _read_at(page.ink, reading.angle + 180)
        if inverted:
            as_scanned = None if reading.rows.staves else leaf
            leaf = _measured(view, source_size, page, inverted, squared)
            return replace(leaf, as_scanned=as_scanned)
    return leaf


def read_print(ink: Array, turn: bool) -> Reading | None:
    """The rows of print, with a page on its side set upright. None when there are no rows."""
    level, upright, ratio = rough_skews(ink)
    reading = _read_at(ink, _exact(ink, level))
    if turn and ratio > (0 if reading is None else 1 / SIDEWAYS**2) and not _has_staves(reading):
        sideways = _read_at(ink, _exact(ink, upright))
        if (
            sideways
            and len(sideways.rows) > FEW_ROWS
            and (ratio > SIDEWAYS or _has_staves(sideways))
        ):
            right_way_up = seems_upright(sideways.ink, sideways.rows)
            return sideways if right_way_up else _read_at(ink, sideways.angle - 180)
    if reading and len(reading.rows) < CAPTION:
        # A few words give their angle to about a pixel in their length.
        doubt = np.degrees(2 / reading.ink.shape[1]) if len(reading.rows) < FEW_ROWS else 0
        if not doubt <= abs(reading.angle) < MAX_SPARSE_SKEW:
            return _read_at(ink, 0)
    return reading


def _has_staves(reading: Reading | None) -> bool:
    return reading is not None and reading.rows.staves and len(reading.rows) > FEW_ROWS


def _skew(angle: float) -> float:
    return angle - 90 * round(angle / 90)


def _exact(ink: Array, rough: float) -> float:
    rough = rough if abs(rough) > REACH / 3 else 0  # which saves turning a nearly level page
    level = levelled(ink, rough)
    box = print_box(level)
    return rough + remaining_skew(within(level, box)) if box else rough


def _read_at(ink: Array, angle: float) -> Reading | None:
    level = levelled(ink, angle)
    box = print_box(level)
    rows = box and find_rows(within(level, box), max(ink.shape))
    return Reading(angle, box, within(level, box), rows) if box and rows else None


def _outweighs(reading: Reading, pictures: float) -> bool:
    """Whether an illustrated page has text beyond a caption, or the windows of a building."""
    level = abs(_skew(reading.angle)) < MAX_SPARSE_SKEW
    return level and len(reading.rows) >= max(CAPTION, FULL_PAGE * pictures)


def _is_inverted(reading: Reading) -> bool:
    return len(reading.rows) > FEW_ROWS and is_inverted(reading.ink, reading.rows)


def _measured(
    view: Raster, source_size: Size, page: Surface, reading: Reading | None, squared: bool
) -> Leaf:
    size, angle = size_of(view.pixels), reading.angle if reading else 0
    turning, level_size = levelling(size, angle)
    from_level = view.to_source @ np.linalg.inv(turning)
    frame = moved(view.to_source, corners(size))
    pixel = np.sqrt(_area(frame) / np.prod(size))
    upright = np.array(size[:: -1 if round(angle / 90) % 2 else 1])

    kind: Kind
    if reading:
        kind = "score" if reading.rows.staves else "text"
        room = paper_box(page.marks, angle, reading.box)
    else:
        kind, room = _unprinted(page)
    paper = _paper_over_source(page.paper, view, source_size)
    if kind == "plate" and page.pictures > PICTURED:
        paper = margin_tone(within(view.pixels, room))

    outline = _outline(frame if squared else moved(from_level, box_corners(room)), source_size)
    whole = outline is None or _area(outline) > WHOLE * np.prod(source_size)
    if endless := bool(whole and page.paper is None and rim(view.pixels).min() == 255):
        outline = corners(source_size) * 9 - 4 * np.array(source_size)  # far beyond any canvas
    edges = np.r_[level_size - upright, level_size + upright] / 2 if squared else np.array(room)
    return Leaf(
        to_level=scale(pixel) @ np.linalg.inv(from_level),
        kind=kind,
        size=pixel * upright,
        room=pixel * (edges - 0.5),
        rows=reading.rows.carried(pixel, *pixel * np.array(reading.box[:2])) if reading else None,
        angle=angle,
        outline=outline,
        paper=None if paper is None else cv2.imencode(".png", paper, _PNG)[1].tobytes(),
        photographed=squared,
        endless=endless,
    )


def _unprinted(page: Surface) -> tuple[Kind, Box]:
    """What a page with no rows is, and where its paper ends."""
    height, width = page.ink.shape
    room = paper_box(page.marks, 0, (width // 2, height // 2, width // 2 + 1, height // 2 + 1))
    if page.pictures <= PICTURED and within(page.ink, room).sum() <= 255 * BLANK * page.ink.size:
        return "blank", room
    # Edges found well inside the scan are those of the picture, not of the paper.
    cramped = within(page.ink, room).size < MOSTLY * page.ink.size
    return "plate", (0, 0, width, height) if cramped or page.pictures > FULL_BLEED else room


def _area(polygon: Array) -> float:
    return cv2.contourArea(polygon.astype(np.float32))


def _outline(room: Array, source_size: Size) -> Array | None:
    """The part of the room that the source holds, or None if that is nearly all of the source."""
    whole = corners(source_size).astype(np.float32)
    area, polygon = cv2.intersectConvexConvex(room.astype(np.float32), whole)
    if not 0 < area < 0.9999 * np.prod(source_size):
        return None
    polygon = cv2.approxPolyDP(polygon, 0.5, closed=True).reshape(-1, 2).astype(float)
    return polygon if len(polygon) > 2 else None


def _paper_over_source(paper: Array | None, view: Raster, source_size: Size) -> Array | None:
    if paper is None:
        return None
    width, height = (max(1, round(side * MAP_SIDE / max(source_size))) for side in source_size)
    to_map = resized(width / source_size[0], height / source_size[1]) @ view.to_source
    to_map = to_map @ resized(*np.divide(size_of(view.pixels), size_of(paper)))
    return cv2.warpPerspective(paper, to_map, (width, height), borderMode=cv2.BORDER_REPLICATE)
