"""What every layout does: place pictures, and leave the labels and margins to this base.

The unit of length is the height of the smallest picture.
"""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from exhibit.core.options import Operator, plain
from exhibit.core.text import NO_WORDS, Text
from exhibit.core.units import Colour
from exhibit.finish.layouts.mount import Box, Label, Plan
from exhibit.finish.lettering import LEADING, Lettering, words_in

USUAL_ASPECT = 1.6  # between a screen and a sheet of paper
_LEAST_TYPE, _GREATEST_TYPE = 0.036, 0.14  # of a picture's height
_LEGIBLE_TYPE = 0.012  # of the width of a screen that holds the whole layout
_LABEL_GAP = 0.5  # of the type's size, above and below a label


def _yes_or_no(given: Any) -> Any:
    if isinstance(given, dict):
        return given
    if plain(given) in ("no", "false", "off", "none"):
        return NO_WORDS
    return None if plain(given) in ("yes", "true", "on") else given


@dataclass(frozen=True)
class Cell:
    """What a layout knows of a picture."""

    group: str
    aspect: float
    label: str = ""


class Layout(Operator):
    gap: float = Field(
        0.04, ge=0, le=2, description="Between pictures, as a fraction of a picture's height."
    )
    margin: float = Field(0.08, ge=0, le=2, description="Around them all, in the same measure.")
    labels: Annotated[Text | None, BeforeValidator(_yes_or_no)] = Field(
        None,
        description="The words under each picture, written as a caption is, or `no`. "
        "By default its group's name, or for a panel its caption.",
    )
    background: Colour | None = Field(None, description="By default, the display's.")

    @abstractmethod
    def places(self, cells: Sequence[Cell], label_room: float) -> list[Box]:
        """A box for each cell, with so much room left below each."""

    def rules(self, cells: Sequence[Cell], boxes: Sequence[Box], label_room: float) -> list[Box]:
        return []

    def usual_label(self, name: str) -> str:
        return name

    def lettering(self, usual: Lettering) -> Lettering:
        return replace(usual, background=self.background or usual.background)

    def plan(self, cells: Sequence[Cell], lettering: Lettering) -> Plan:
        bare = self.places(cells, 0)
        screen = max(_around(bare).width, USUAL_ASPECT * _around(bare).height)
        type_size = min(max(_LEGIBLE_TYPE * screen, _LEAST_TYPE), _GREATEST_TYPE)
        pairs = list(zip(cells, bare, strict=True))
        for cell, box in pairs:
            if ems := max(map(lettering.ems, words_in(cell.label)), default=0):
                type_size = max(min(type_size, box.width / ems), _LEAST_TYPE)
        texts = [lettering.wrapped(cell.label, box.width / type_size) for cell, box in pairs]
        lines = max(len(text.splitlines()) for text in texts)
        room = type_size * (lines * LEADING + 2 * _LABEL_GAP) if lines else 0

        boxes = self.places(cells, room)
        labels = [
            Label(text, box.middle, box.bottom + _LABEL_GAP * type_size, type_size)
            for text, box in zip(texts, boxes, strict=True)
            if text
        ]
        left, top, width, height = _around(boxes)
        margin, foot = self.margin, max(0, room - _LABEL_GAP * type_size)
        extent = Box(left - margin, top - margin, width + 2 * margin, height + foot + 2 * margin)
        return Plan(extent, boxes, labels, self.rules(cells, boxes, room))


def _around(boxes: Sequence[Box]) -> Box:
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    right, bottom = max(box.left + box.width for box in boxes), max(box.bottom for box in boxes)
    return Box(left, top, right - left, bottom - top)
