"""Pictures of one height, in rows."""

import math
from collections.abc import Sequence
from statistics import fmean

from pydantic import Field

from exhibit.finish.layouts.layout import USUAL_ASPECT, Cell, Layout
from exhibit.finish.layouts.mount import Box
from exhibit.finish.layouts.row import in_a_row

_RAGGED_COST = 0.25  # of any gap in the last row, against the logarithm of a shape's error


class Grid(Layout):
    """In rows and columns, as the Bechers hung their typologies."""

    keyword = "grid"
    shorthand = "columns"

    columns: int | None = Field(
        None, ge=1, description="By default, as many as fill the rows and come near 16:10."
    )

    def places(self, cells: Sequence[Cell], label_room: float) -> list[Box]:
        columns = self.columns or _best_columns(len(cells), fmean(cell.aspect for cell in cells))
        pitch = 1 + label_room + self.gap
        return [
            box
            for row, start in enumerate(range(0, len(cells), columns))
            for box in in_a_row(cells[start : start + columns], row * pitch, self.gap)
        ]


def _best_columns(count: int, aspect: float) -> int:
    def cost(columns: int) -> float:
        shape = columns * aspect / math.ceil(count / columns)
        empty = (-count % columns) / columns
        return abs(math.log(shape / USUAL_ASPECT)) + (empty and _RAGGED_COST + empty)

    return min(range(1, count + 1), key=cost)
