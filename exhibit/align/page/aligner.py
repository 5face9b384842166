"""The `page` aligner: reads each leaf, finds the common layout, and frames it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.page.layout import Layout, common_layout, scale_onto, shift_onto
from exhibit.align.page.leaf import CAPTION, FEW_ROWS, Leaf, read_leaf
from exhibit.align.page.paper import is_clean
from exhibit.align.page.sheet import find_sheet, has_margins, squaring
from exhibit.align.page.slide import slide_onto
from exhibit.align.page.spread import read_spread
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, moved, rotation, scale, shift
from exhibit.core.pixels import Raster, Source, as_grey, size_of
from exhibit.core.placement import Placement

LOOK = 800  # pixels: the longer side is read at this size or up to twice it
SHEET_LOOK = 1200
MAX_HEIGHT = 2400
LEAST_HALVED = 1700
UNDER_HALF = 0.98  # so that a page set a little small still needs no finer reading
MARGIN = 0.09  # of the canvas height, where the paper allows
LEAST_MARGIN = 0.03
OUTWARD = np.array([-1, -1, 1, 1])  # for left, top, right and bottom
FEATHER = 0.012
LEAN = 0.02  # of the width: print this far off centre shows which side of the book it is on
SAME_SHAPE = 0.2  # a sheet's proportions are known only this well from a photograph


@dataclass(frozen=True, eq=False, kw_only=True)
class PageFrame(Reference):
    layout: Layout | None = None
    """None when whole sheets are stacked."""
    box: Array | None = None
    """The canvas on the layout: left, top, right and bottom."""
    inverts: bool = True
    """False when most pages seem upside down, as those in some scripts do."""


class Page(Aligner):
    """Straightens pages, and stacks their lines, staves and margins."""

    keyword = "page"
    measures = ("kind", "skew", "turned", "lines", "side")
    shorthand = "margin"

    margin: float | None = Field(
        None,
        ge=0,
        le=0.4,
        description="Paper around the print, as a fraction of the canvas height. "
        f"By default {MARGIN}, or as much as the pages have.",
    )
    paper: Literal["even", "keep"] = Field(
        "even", description="`even` turns paper tone and uneven light to white; `keep` leaves them."
    )
    split: bool = Field(False, description="Cut each scan of an open book into its two pages.")
    slide: bool = Field(
        True,
        description="Straighten each line or stave and slide it onto the common ones. "
        "Without this, a page is only turned, scaled and shifted.",
    )
    turn: bool = Field(True, description="Set upright a page that is on its side or upside down.")
    match: Literal["auto", "print", "sheet"] = Field(
        "auto",
        description="What is made to coincide: the `print`, or the edges of the `sheet`. "
        "`auto` takes the sheet when most pages are photographs.",
    )

    def locate(self, source: Source, hints: Hints) -> list[Leaf]:
        view = _look(source, LOOK)
        if hints.corners is not None:
            _check_corners(hints.corners)
            return self._read(_squared(source, hints.corners), source, turn=False, squared=True)
        quad = None if is_clean(as_grey(view.pixels)) else find_sheet(view.pixels)
        if quad is None:
            return self._read(view, source, self.turn)
        squared = _squared(source, moved(view.to_source, quad))
        sheet = self._read(squared, source, self.turn, squared=True)
        if _lines(sheet) >= CAPTION:
            return sheet
        # With little print in it, the shape may be only a picture or a patch of a larger page.
        flat = self._read(view, source, self.turn)
        believed = has_margins(squared.pixels) and _lines(flat) <= _lines(sheet) + FEW_ROWS
        return sheet if believed else flat

    def _read(self, view: Raster, source: Source, turn: bool, squared: bool = False) -> list[Leaf]:
        pages = read_spread(view, source.size, turn) if self.split else []
        return pages or [read_leaf(view, source.size, turn, squared)]

    def reference(self, sample: Sequence[Leaf], aspect: float | None) -> PageFrame:
        inverted = sum(leaf.as_scanned is not None for leaf in sample)
        inverts = inverted < max(3, len(sample) / 4)
        leaves = [_way_up(leaf, inverts) for leaf in sample]
        photographs = 2 * sum(leaf.photographed for leaf in leaves) > len(leaves)
        whole = self.match == "sheet" or (self.match == "auto" and photographs)
        layout = None if whole else common_layout(leaves)
        if not layout:
            sizes = np.array([leaf.room[2:] - leaf.room[:2] for leaf in leaves])
            aspect = aspect or float(np.median(sizes[:, 0] / sizes[:, 1]))
            return PageFrame(aspect, _height(np.median(sizes[:, 1])), inverts=inverts)

        factors = np.array([scale_onto(layout, leaf) for leaf in leaves])
        rooms = [
            leaf.room * factor
            + np.tile(shift_onto(layout, leaf, factor), 2)
            + leaf.endless * layout.width * OUTWARD
            for leaf, factor in zip(leaves, factors, strict=True)
        ]
        box = self._canvas(layout, np.array(rooms), aspect)
        width, height = box[2:] - box[:2]
        pixels = _height(height / np.median(factors))
        return PageFrame(aspect or width / height, pixels, layout=layout, box=box, inverts=inverts)

    def place(self, found: Leaf, reference: PageFrame) -> Placement:
        leaf, layout, box = _way_up(found, reference.inverts), reference.layout, reference.box
        bend = None
        if layout is None or box is None:
            matrix = _filling(leaf, reference.aspect)
        else:
            factor = scale_onto(layout, leaf)
            x, y = shift_onto(layout, leaf, factor)
            matrix = _onto_canvas(box) @ shift(x, y) @ scale(factor)
            rows = leaf.rows
            if self.slide and rows and len(rows) >= FEW_ROWS and rows.staves == layout.staves:
                bend = slide_onto(layout, rows.carried(factor, x, y), box)
        matrix = matrix @ leaf.to_level
        return Placement(
            matrix / matrix[2, 2],
            bend,
            outline=leaf.outline,
            feather=FEATHER if layout and leaf.outline is not None else 0,
            paper=leaf.paper if self.paper == "even" else None,
            fields=_fields(leaf),
        )

    def _canvas(self, layout: Layout, rooms: Array, aspect: float | None) -> Array:
        half = layout.thickness * (1 if layout.staves else 0.8)
        block = np.array([-layout.width / 2, -half, layout.width / 2, layout.ys[-1] + half])
        share = MARGIN if self.margin is None else self.margin
        tall = (block[3] - block[1]) / (1 - 2 * share)
        margins = np.full(4, share * max(tall, layout.width * (self.margin is None)))
        if self.margin is None:
            paper = np.percentile((rooms - block) * OUTWARD, 80, axis=0) - FEATHER * tall / 2
            paper[[0, 2]] = paper[[0, 2]].min()
            margins = np.clip(paper, LEAST_MARGIN * tall, margins)
        box = block + OUTWARD * margins
        if aspect:
            size = box[2:] - box[:2]
            box += (
                OUTWARD * np.tile(np.maximum(size, size[::-1] * [aspect, 1 / aspect]) - size, 2) / 2
            )
        return box


def _look(source: Source, least: float) -> Raster:
    """An opaque 8-bit view at a power-of-two reduction, which costs no resampling."""
    return source.view(max(size_of(source.raster(max(source.size) / least).pixels)))


def _check_corners(quad: Array) -> None:
    polygon = np.asarray(quad, np.float32)
    convex = polygon.shape == (4, 2) and cv2.isContourConvex(polygon)
    if not convex or cv2.contourArea(polygon, oriented=True) < 16:
        raise Unusable("its corners must be four points, clockwise from the sheet's top left")


def _squared(source: Source, quad: Array) -> Raster:
    longest = np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1).max()
    view = _look(source, LOOK * max(source.size) / longest)
    matrix, size = squaring(quad, source.size, min(SHEET_LOOK, round(longest)))
    pixels = cv2.warpPerspective(
        view.pixels, matrix @ view.to_source, size, borderMode=cv2.BORDER_REPLICATE
    )
    return Raster(pixels, None, np.linalg.inv(matrix))


def _lines(leaves: Sequence[Leaf]) -> int:
    return sum(len(leaf.rows) for leaf in leaves if leaf.rows)


def _way_up(leaf: Leaf, inverts: bool) -> Leaf:
    return leaf if inverts else leaf.as_scanned or leaf


def _height(pixels: float) -> int:
    """A large scan halved to near the limit is drawn far more cheaply than at the limit itself."""
    if pixels <= MAX_HEIGHT:
        return max(1, round(pixels))
    halved = UNDER_HALF * pixels / 2 ** np.ceil(np.log2(pixels / MAX_HEIGHT))
    return round(halved) if halved >= LEAST_HALVED else MAX_HEIGHT


def _onto_canvas(box: Array) -> Array:
    return scale(*1 / (box[2:] - box[:2])) @ shift(*-box[:2])


def _filling(leaf: Leaf, aspect: float) -> Array:
    """The whole sheet on the canvas. Only a photographed one is stretched to fit."""
    width, height = leaf.room[2:] - leaf.room[:2]
    if not (leaf.photographed and abs(width / height / aspect - 1) < SAME_SHAPE):
        width, height = max(width, height * aspect), max(height, width / aspect)
    by_edges = rotation(leaf.skew if leaf.photographed else 0)
    return shift(0.5, 0.5) @ scale(1 / width, 1 / height) @ by_edges @ shift(*-leaf.centre)


def _fields(leaf: Leaf) -> dict[str, float | str]:
    fields: dict[str, float | str] = {
        "kind": leaf.kind,
        "skew": round(leaf.skew, 3),
        "turned": round(leaf.skew - leaf.angle) % 360,
        "lines": _lines([leaf]),
    }
    if leaf.side:
        fields["side"] = leaf.side
    elif leaf.rows and len(leaf.rows) >= FEW_ROWS:
        # The inner margin is the narrower one.
        lean = (np.mean(leaf.rows.sides) - leaf.centre[0]) / leaf.size[0]
        if abs(lean) > LEAN:
            fields["side"] = "left" if lean > 0 else "right"
    return fields
