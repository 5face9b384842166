"""Turns shots into frames."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.finish.lettering import Rgb
from exhibit.stage.blending import blend
from exhibit.stage.box import Box
from exhibit.stage.morph import Form, Morph
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide, Tile

_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_MOST_BOXES = 100


class Compositor:
    """Every fade starts from the frame that is showing, so nothing can pop.

    Between faces of one reference shape that stand in the same place, it is a morph.
    """

    def __init__(self, size: Size, background: Rgb, rotate: int = 0) -> None:
        """`size` is the window's own. Slides are turned clockwise by `rotate` to fill it."""
        self._rotate = rotate
        self.upright = size[::-1] if rotate % 180 else size
        colour = [round(255 * level) for level in (*background[::-1], 1)]
        self._blank = cv2.repeat(np.array([[colour]], np.uint8), size[1], size[0])
        self.frame = self._blank.copy()
        """BGRA, as screens hold it."""
        self._from, self._to = self._blank.copy(), self._blank.copy()
        self._shot: Shot | None = None
        self._whole = Box(0, 0, *size)
        self._painted: list[Box] = []
        """Where `_to` is not blank."""
        self._used = [self._whole]
        """Outside these, all three frames are blank, and so cost nothing."""
        self._mix = 1.0
        self._overlay: tuple[Tile, ...] = ()
        self._morph: Morph | None = None
        self._form: Form | None = None
        """Of the face that `_to` holds in its first box."""

    def show(self, shot: Shot, now: float, overlay: tuple[Tile, ...] = ()) -> list[Box]:
        """Brings `frame` up to date, and returns the parts that may have changed."""
        mix, before = shot.mix(now), self._shot
        if not before or shot.start != before.start:
            self._begin(shot, has_ended=bool(before and before.mix(now) == 1))
        elif shot.slide is not before.slide:
            self._paint(shot.slide)
        elif mix == self._mix and overlay == self._overlay:
            return []
        self._shot, self._mix, self._overlay = shot, mix, overlay
        drawn = self._used
        if mix == 1:
            self._finish()
        else:
            self._blend(mix)
        pasted = self._paste(overlay, self.frame)
        self._use(pasted)
        return [*drawn, *pasted]

    def _begin(self, shot: Shot, has_ended: bool) -> None:
        """A fade that has only just ended counts as whole, so that a run of them never stalls."""
        _copy(self._to if has_ended else self.frame, self._from, self._used)
        form, place = self._form, self._painted[:1]
        if self._morph and not has_ended:
            form = self._morph.form(self._mix)
        self._paint(shot.slide)
        if form and self._form and form.is_like(self._form) and place == self._painted[:1]:
            pictures = place[0].of(self._from), place[0].of(self._to)
            self._morph = Morph(pictures, (form, self._form), shot.fade)

    def _paint(self, slide: Slide) -> None:
        _copy(self._blank, self._to, self._painted)
        self._painted = self._paste(slide.tiles, self._to)
        self._use(self._painted)
        self._morph, self._form = None, slide.form and slide.form.turned(self._rotate)

    def _blend(self, mix: float) -> None:
        morphed = self._painted[0] if self._morph else None
        for box in self._used:
            for part in box.without(morphed) if morphed else [box]:
                blend(part.of(self._from), part.of(self._to), mix, part.of(self.frame))
        if self._morph and morphed:
            self._morph.draw(mix, morphed.of(self.frame))

    def _finish(self) -> None:
        _copy(self._to, self.frame, self._used)
        _copy(self._blank, self._from, set(self._used) - set(self._painted))
        self._morph, self._used = None, []
        self._use(self._painted)

    def _use(self, boxes: list[Box]) -> None:
        """Boxes may overlap, until the whole frame would be less work."""
        for new in boxes:
            if not any(box.covers(new) for box in self._used):
                self._used = [new, *(box for box in self._used if not new.covers(box))]
        area = sum(math.prod(box.size) for box in self._used)
        if area > math.prod(self._whole.size) or len(self._used) > _MOST_BOXES:
            self._used = [self._whole]

    def _paste(self, tiles: tuple[Tile, ...], frame: Array) -> list[Box]:
        placed = list(filter(None, map(self._turned, tiles)))
        for tile in placed:
            cv2.cvtColor(tile.pixels, cv2.COLOR_RGB2BGRA, dst=tile.box.of(frame))
        return [tile.box for tile in placed]

    def upright_point(self, x: int, y: int) -> tuple[int, int]:
        """Where a point of the window lies on the screen as the visitor sees it."""
        right, below = self.frame.shape[1] - 1 - x, self.frame.shape[0] - 1 - y
        return {0: (x, y), 90: (y, right), 180: (right, below), 270: (below, x)}[self._rotate]

    def _turned(self, tile: Tile) -> Tile | None:
        width, height = self.upright
        x, y = max(tile.x, 0), max(tile.y, 0)
        pixels: Array = tile.pixels[
            y - tile.y : max(0, height - tile.y), x - tile.x : max(0, width - tile.x)
        ]
        if not pixels.size:
            return None
        if not self._rotate:
            return Tile(x, y, pixels)
        right, below = width - x - pixels.shape[1], height - y - pixels.shape[0]
        x, y = {90: (below, x), 180: (right, below), 270: (y, right)}[self._rotate]
        return Tile(x, y, cv2.rotate(pixels, _ROTATIONS[self._rotate]))


def _copy(source: Array, into: Array, boxes: Iterable[Box]) -> None:
    for box in boxes:
        np.copyto(box.of(into), box.of(source))
