"""Pictures, labels and rules on one ground, each drawn afresh at the size that is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, filled
from exhibit.core.pixels import as_rgb, size_of
from exhibit.core.units import Size
from exhibit.finish.lettering import Lettering

_LABEL_INK, _RULE_INK = 0.75, 0.5


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> float:
        return self.left + self.width / 2

    @property
    def bottom(self) -> float:
        return self.top + self.height


@dataclass(frozen=True)
class Label:
    text: str
    middle: float
    top: float
    type_size: float


@dataclass(frozen=True)
class Plan:
    """Where everything goes, in any one unit."""

    extent: Box
    boxes: Sequence[Box]
    labels: Sequence[Label] = ()
    rules: Sequence[Box] = ()

    @property
    def aspect(self) -> float:
        return self.extent.width / self.extent.height

    def in_pixels(self, box: Box, canvas: Size) -> Box:
        across, down = canvas[0] / self.extent.width, canvas[1] / self.extent.height
        left, top = box.left - self.extent.left, box.top - self.extent.top
        return Box(left * across, top * down, box.width * across, box.height * down)


class Mount(Picture):
    def __init__(self, plan: Plan, pictures: Sequence[Picture], lettering: Lettering) -> None:
        self._plan, self._pictures, self._lettering = plan, pictures, lettering
        self.aspect = plan.aspect

    def draw(self, region: Region) -> Patch:
        plan, ground = self._plan, self._lettering.background
        seen = []
        for box, picture in zip(plan.boxes, self._pictures, strict=True):
            left, top, width, height = plan.in_pixels(box, region.canvas)
            x, y = round(left), round(top)
            size = max(1, round(left + width) - x), max(1, round(top + height) - y)
            if overlap := _overlap(region, x, y, size):
                window, part = overlap
                if part.size == region.size:  # as for most tiles of a print
                    return Patch(picture.draw(part).over(ground))
                seen.append((picture, window, part))
        colour = filled(region.size, ground)
        for rule in plan.rules:
            self._rule(colour, region, plan.in_pixels(rule, region.canvas))
        for label in plan.labels:
            self._letter(colour, region, label)
        for picture, window, part in seen:
            colour[window] = picture.draw(part).over(ground)
        return Patch(colour)

    def _letter(self, colour: Array, region: Region, label: Label) -> None:
        line = Box(label.middle, label.top, 0, label.type_size)
        middle, top, _, type_size = self._plan.in_pixels(line, region.canvas)
        if top > region.y + region.height:
            return
        mask = self._lettering.mask(label.text, type_size)
        x, y = round(middle - mask.shape[1] / 2), round(top)
        if overlap := _overlap(region, x, y, size_of(mask)):
            window, part = overlap
            cover = mask[part.y :, part.x :][: part.height, : part.width] / 255
            self._ink(colour[window], cover, _LABEL_INK)

    def _rule(self, colour: Array, region: Region, box: Box) -> None:
        """Each pixel is inked by the area covered, so a hairline keeps its weight at any size."""
        x, y = int(box.left), int(box.top)
        if overlap := _overlap(region, x, y, (int(box.width) + 2, int(box.height) + 2)):
            window, part = overlap
            columns = x + part.x + np.arange(part.width + 1)
            rows = y + part.y + np.arange(part.height + 1)
            across = np.diff(columns.clip(box.left, box.left + box.width))
            down = np.diff(rows.clip(box.top, box.bottom))
            self._ink(colour[window], np.outer(down, across), _RULE_INK)

    def _ink(self, window: Array, cover: Array, strength: float) -> None:
        ink = filled(size_of(window), self._lettering.ink(strength))
        window += (ink - window) * as_rgb(cover.astype(np.float32))


def _overlap(
    region: Region, x: int, y: int, size: Size
) -> tuple[tuple[slice, slice], Region] | None:
    """For a thing of that size at x, y: the region's pixels that it lies on, and its own part."""
    left, top = max(x, region.x), max(y, region.y)
    width = min(x + size[0], region.x + region.width) - left
    height = min(y + size[1], region.y + region.height) - top
    if width <= 0 or height <= 0:
        return None
    row, column = top - region.y, left - region.x
    window = slice(row, row + height), slice(column, column + width)
    return window, Region(size, left - x, top - y, width, height)
