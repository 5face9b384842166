"""Pictures of one height, side by side."""

from collections.abc import Sequence

from exhibit.finish.layouts.layout import Cell, Layout
from exhibit.finish.layouts.mount import Box


class Row(Layout):
    """Side by side, from left to right."""

    keyword = "row"

    def places(self, cells: Sequence[Cell], label_room: float) -> list[Box]:
        return in_a_row(cells, 0, self.gap)


def in_a_row(cells: Sequence[Cell], top: float, gap: float) -> list[Box]:
    """Centred on x = 0."""
    boxes, left = [], (gap - sum(cell.aspect + gap for cell in cells)) / 2
    for cell in cells:
        boxes.append(Box(left, top, cell.aspect, 1))
        left += cell.aspect + gap
    return boxes
