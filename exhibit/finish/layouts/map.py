"""An atlas of local averages over two fields, each picture at its own place."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, Field

from exhibit.core.names import field_name
from exhibit.finish.layouts.layout import Cell, Layout
from exhibit.finish.layouts.mount import Box, Label, Plan
from exhibit.finish.lettering import LEADING, Lettering

MOST_STEPS = 20
_TYPE = 0.013  # of the map's longer side
_TITLE_TYPE = 1.3  # of the other type
_LONGEST_TICK = 14  # ems
_NAME = re.compile(r"(.*) by (.*) \((\d+), (\d+)\)", re.DOTALL)


class Place(NamedTuple):
    """On a map, counted from 1 at the bottom left. Written out, it is its group's name."""

    across: str
    up: str
    column: int
    row: int

    def __str__(self) -> str:
        return f"{self.across} by {self.up} ({self.column}, {self.row})"

    @classmethod
    def of(cls, cell: Cell) -> "Place":
        named = _NAME.fullmatch(cell.group)
        assert named, "a map makes its own groups"
        return cls(named[1], named[2], int(named[3]), int(named[4]))


class Map(Layout):
    """An atlas over two fields: each picture is made of the images that lie near its place."""

    keyword = "map"

    x: Annotated[str, AfterValidator(field_name)] = Field(
        "openness", description="The field that rises to the right."
    )
    y: Annotated[str, AfterValidator(field_name)] = Field(
        "naturalness", description="The field that rises to the top."
    )
    columns: int = Field(
        7, ge=1, le=MOST_STEPS, description="For a number. Words get a column each."
    )
    rows: int = Field(5, ge=1, le=MOST_STEPS, description="For a number. Words get a row each.")
    overlap: float = Field(
        0.25, ge=0, le=3, description="How far, in steps, a picture reaches into its neighbours."
    )
    least: int = Field(
        12, ge=1, description="A place with fewer images adds the nearest, so that all blur alike."
    )
    min_count: int = Field(
        1, ge=1, description="A place with fewer images of its own is left empty."
    )

    def usual_label(self, name: str) -> str:
        """The axes say it."""
        return ""

    def places(self, cells: Sequence[Cell], label_room: float) -> list[Box]:
        across, down = max(cell.aspect for cell in cells) + self.gap, 1 + self.gap + label_room
        return [
            Box(place.column * across - cell.aspect / 2, -place.row * down, cell.aspect, 1)
            for cell, place in zip(cells, map(Place.of, cells), strict=True)
        ]

    def plan(self, cells: Sequence[Cell], lettering: Lettering) -> Plan:
        plan = super().plan(cells, lettering)
        left, top, width, height = extent = plan.extent
        placed = list(zip(map(Place.of, cells), plan.boxes, strict=True))
        columns = {box.middle: place.across for place, box in placed}
        rows = {box.top + 0.5: place.up for place, box in placed}
        size = _TYPE * max(width, height)
        title, line = size * _TITLE_TYPE, size * LEADING
        fitting = min(size, 0.95 * cells[0].aspect / max(map(lettering.ems, columns.values())))
        rows = {y: lettering.wrapped(text, _LONGEST_TICK) for y, text in rows.items()}
        ems = (lettering.ems(part) for text in rows.values() for part in text.splitlines())
        aside = max(size * max(ems, default=0), title * lettering.ems(self.y)) + size
        beside, foot = left + self.margin - aside / 2, extent.bottom - self.margin + size / 2
        labels = [
            *(Label(text, x, foot, fitting) for x, text in columns.items()),
            *(
                Label(text, beside, y - line * len(text.splitlines()) / 2, size)
                for y, text in rows.items()
            ),
            Label(self.x, extent.middle, foot + line, title),
            Label(self.y, beside, top + self.margin - title * LEADING, title),
        ]
        above, below = title * LEADING + size, size + line + title * LEADING
        whole = Box(left - aside, top - above, width + 1.5 * aside, height + above + below)
        return replace(plan, extent=whole, labels=[*plan.labels, *labels])
