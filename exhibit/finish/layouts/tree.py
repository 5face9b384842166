"""A family tree of pictures, from groups that are named by path: 1, 1.1, 1.2, 1.1.1 and so on."""

from collections.abc import Sequence
from itertools import accumulate

from pydantic import Field

from exhibit.finish.layouts.layout import Cell, Layout
from exhibit.finish.layouts.mount import Box

_GROWTH = 1.3  # from each level to the one above it
_BRANCH = 0.22  # the room for the branches below a level, as a fraction of its height
_RULE = 0.0015  # of the tree's width


class Tree(Layout):
    """The whole at the top, and below each picture the ones that it parts into."""

    keyword = "tree"

    margin: float = Field(
        0.3, ge=0, le=2, description="Around the tree, as a fraction of a leaf's height."
    )

    def usual_label(self, name: str) -> str:
        """A path says nothing that the branches do not."""
        return "" if name.replace(".", "").isdigit() else name

    def places(self, cells: Sequence[Cell], label_room: float) -> list[Box]:
        children = _children(cells)
        levels = [children[None]]
        while below := [child for node in levels[-1] for child in children[node]]:
            levels.append(below)
        heights = [_GROWTH**rise for rise in reversed(range(len(levels)))]
        drops = (height * (1 + _BRANCH) + label_room + self.gap for height in heights)
        tops = [0, *accumulate(drops)]

        spans: dict[int, float] = {}
        for level, height in zip(levels[::-1], heights[::-1], strict=True):
            for node in level:
                own = height * cells[node].aspect + self.gap
                spans[node] = max(own, sum(spans[child] for child in children[node]))

        boxes: dict[int, Box] = {}

        def hang(nodes: list[int], middle: float, depth: int) -> None:
            left = middle - sum(spans[node] for node in nodes) / 2
            for node in nodes:
                width = heights[depth] * cells[node].aspect
                boxes[node] = Box(
                    left + (spans[node] - width) / 2, tops[depth], width, heights[depth]
                )
                hang(children[node], boxes[node].middle, depth + 1)
                left += spans[node]

        hang(levels[0], 0, 0)
        return [boxes[node] for node in range(len(cells))]

    def rules(self, cells: Sequence[Cell], boxes: Sequence[Box], label_room: float) -> list[Box]:
        weight, rules = _RULE * 2 * max(box.left + box.width for box in boxes), []
        for parent, nodes in _children(cells).items():
            if parent is None or not nodes:
                continue
            above, below = boxes[parent], [boxes[node] for node in nodes]
            start, end = above.bottom + label_room, below[0].top
            fork, first, last = (start + end) / 2, below[0].middle, below[-1].middle
            rules += [
                Box(above.middle - weight / 2, start, weight, fork - start),
                Box(first - weight / 2, fork, last - first + weight, weight),
                *(Box(box.middle - weight / 2, fork, weight, end - fork) for box in below),
            ]
        return rules


def _children(cells: Sequence[Cell]) -> dict[int | None, list[int]]:
    """By position. Each hangs from its nearest ancestor that is there, or else from None."""
    position = {cell.group: node for node, cell in enumerate(cells)}
    children: dict[int | None, list[int]] = {node: [] for node in (None, *range(len(cells)))}
    for node, cell in enumerate(cells):
        steps = cell.group.split(".")
        ancestors = (".".join(steps[:length]) for length in range(len(steps) - 1, 0, -1))
        children[next((position[each] for each in ancestors if each in position), None)].append(
            node
        )
    return children
