"""The size at which a series is layered. Larger pictures are enlarged from it, by region."""

import math
from collections.abc import Collection, Mapping, Sequence

from exhibit.combine.methods.mean import Mean
from exhibit.core.limits import MAX_SIDE
from exhibit.core.units import Size, fitted
from exhibit.finish.layouts.layout import Cell
from exhibit.finish.layouts.row import Row
from exhibit.show.model import Show, Work

NATURAL_SIDE = 8192  # the most that a picture measures when no size is asked for
NATURAL_LAYOUT_SIDE = 4096  # and a layout
MOST_PIXELS = 50_000_000  # a 600 dpi scan of a large page, or a full-frame camera's picture
_ALWAYS_DRAWN = 512  # heights up to this are layered as asked
_FOR_PRINTS = 1200  # the least height that is enlarged more than twice
_OVERSAMPLING = 1.5  # layering more finely than this, over the sources' own detail, adds nothing
_OVERSAMPLED_PIXELS = 16_000_000  # and past this it is not worth its time
_PANEL_OVERSAMPLING = 1.4  # so that the second reduction softens nothing
_LEAST_PANEL = 128.0


def working_canvas(size: Size, detail: float, is_uniform: bool = False) -> Size:
    """For pictures of a size, whose sources hold detail up to the height `detail`.

    Where they all share one grid of pixels, nothing lies between those to be found.
    """
    aspect = size[0] / size[1]
    # In powers of two, so that a newcomer seldom changes the canvas.
    enough = 2 ** math.ceil(math.log2(_OVERSAMPLING * detail))
    enough = max(enough, _ALWAYS_DRAWN, min(size[1] // 2, _FOR_PRINTS))
    if is_uniform and detail >= _ALWAYS_DRAWN:
        enough = round(detail)
    affordable = max(math.ceil(detail), math.sqrt(_OVERSAMPLED_PIXELS / aspect))
    height = int(min(enough, affordable, math.sqrt(MOST_PIXELS / aspect), MAX_SIDE))
    if size[1] <= height and size[0] <= MAX_SIDE:
        return size
    return fitted(aspect, (min(size[0], MAX_SIDE), height))


def panel_sides(show: Show, work: Work, cells: Sequence[Cell], box: Size | None) -> list[int]:
    """The longer side, in pixels, of each picture within a work's layout."""
    plan = (work.layout or Row()).plan(cells, show.lettering)
    canvas = fitted(plan.aspect, box or (NATURAL_LAYOUT_SIDE, NATURAL_LAYOUT_SIDE))
    return [round(max(plan.in_pixels(each, canvas)[2:])) + 1 for each in plan.boxes]


def needed_canvas(
    canvas: Size, show: Show, groups: Mapping[str, Collection[str]], box: Size | None
) -> Size:
    """Halved as often as it can be, if each of these works only shows its means small.

    A plain mean is the same whether it is reduced before summing or after.
    """
    needed, aspect = _LEAST_PANEL, canvas[0] / canvas[1]
    for name, labels in groups.items():
        work = show.works[name]
        if not (work.layout and labels and work.method == Mean() and work.moments == {"value"}):
            return canvas
        sides = panel_sides(show, work, [Cell(label, aspect) for label in labels], box)
        needed = max(needed, _PANEL_OVERSAMPLING * max(sides))
    shrinking = 2 ** max(0, math.floor(math.log2(max(canvas) / needed)))
    return max(1, round(canvas[0] / shrinking)), max(1, round(canvas[1] / shrinking))
