"""Pages of books and scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.page.skew import DIRECTIONS, levelled, line_strengths, remaining_skew
from exhibit.core.geometry import Array, scale, shift
from exhibit.core.pixels import Source, as_grey, eight_bit
from exhibit.core.placement import Placement


@dataclass(frozen=True, eq=False)
class Leaf:
    to_level: Array
    block: Array
    height: int
    skew: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Frame(Reference):
    span: float
    top: float


class Page(Aligner):
    """Straightens pages and stacks their text blocks."""

    keyword = "page"
    shorthand = "margin"

    margin: float = Field(0.08, ge=0, le=0.4, description="Paper above and below the text block.")

    def locate(self, source: Source, hints: Hints) -> list[Leaf]:
        raster = source.raster(max(source.size) / 800)
        grey = as_grey(eight_bit(raster.pixels))
        ink = cv2.subtract(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((9, 9))), 30)
        angles = (np.arange(DIRECTIONS) * 180 / DIRECTIONS + 90) % 180 - 90
        skew = float(angles[(line_strengths(ink) * (abs(angles) < 20)).argmax()])
        skew += remaining_skew(levelled(ink, skew)[0]) if ink.any() else 0
        level, matrix = levelled(ink, skew)
        unit = source.size[1] / raster.to_source[1, 1]
        xs, ys = (np.flatnonzero(p >= 0.2 * p.mean()) for p in (level.mean(0), level.mean(1)))
        block = np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1]) / unit
        to_level = scale(1 / unit) @ matrix @ np.linalg.inv(raster.to_source)
        return [Leaf(to_level, block, source.size[1], skew)]

    def reference(self, sample: Sequence[Leaf], aspect: float | None) -> Frame:
        width, height = np.median([leaf.block[2:] - leaf.block[:2] for leaf in sample], axis=0)
        span = height / (1 - 2 * self.margin)
        aspect = aspect or (width + span - height) / span
        span = max(span, (width + span - height) / aspect)
        pixels = min(2400, round(span * np.median([leaf.height for leaf in sample])))
        return Frame(aspect, max(1, pixels), span=span, top=(span - height) / 2)

    def place(self, found: Leaf, reference: Frame) -> Placement:
        left, top, right, _ = found.block
        width = reference.span * reference.aspect
        onto = shift((width - left - right) / 2, reference.top - top)
        matrix = scale(1 / width, 1 / reference.span) @ onto @ found.to_level
        return Placement(matrix, fields={"skew": found.skew})
