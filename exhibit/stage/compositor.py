"""Turns shots into frames."""

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.finish.lettering import Rgb
from exhibit.stage.morph import Form, Morph
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide, Tile

Area = tuple[slice, slice]

_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Compositor:
    """Every fade starts from the frame that is showing, so nothing can pop.

    Between faces of one reference shape that stand in the same place, it is a morph.
    """

    def __init__(self, size: Size, background: Rgb, rotate: int = 0) -> None:
        """`size` is the window's own. Slides are turned clockwise by `rotate` to fill it."""
        self._rotate = rotate
        self.upright = size[::-1] if rotate % 180 else size
        colour = [round(255 * level) for level in (*background[::-1], 1)]
        self._blank = np.full((size[1], size[0], 4), colour, np.uint8)
        self.frame = self._blank.copy()
        """BGRA, as screens hold it."""
        self._from, self._to = self._blank.copy(), self._blank.copy()
        self._shot: Shot | None = None
        self._painted: list[Area] = []
        self._mix = 1.0
        self._overlay: tuple[Tile, ...] = ()
        self._morph: Morph | None = None
        self._form: Form | None = None
        """Of the face that `_to` holds in its first area."""

    def show(self, shot: Shot, now: float, overlay: tuple[Tile, ...] = ()) -> bool:
        """Brings `frame` up to date. False if it has not changed."""
        mix, before = shot.mix(now), self._shot
        if not before or shot.start != before.start:
            self._begin(shot, has_ended=bool(before and before.mix(now) == 1))
        elif shot.slide is not before.slide:
            self._paint(shot.slide)
        elif mix == self._mix and overlay == self._overlay:
            return False
        self._shot, self._mix, self._overlay = shot, mix, overlay
        if mix == 1:
            self._morph = None
            np.copyto(self.frame, self._to)
        elif self._morph:
            self._morph.draw(mix, self.frame[self._painted[0]])
            self._blend(_around(self._painted[0]), mix)
        else:
            self._blend([np.s_[:, :]], mix)
        self._paste(overlay, self.frame)
        return True

    def _begin(self, shot: Shot, has_ended: bool) -> None:
        """A fade that has only just ended counts as whole, so that a run of them never stalls."""
        np.copyto(self._from, self._to if has_ended else self.frame)
        form, areas = self._form, self._painted[:1]
        if self._morph and not has_ended:
            form = self._morph.form(self._mix)
        self._paint(shot.slide)
        if form and self._form and form.is_like(self._form) and areas == self._painted[:1]:
            pictures = self._from[areas[0]], self._to[areas[0]]
            self._morph = Morph(pictures, (form, self._form), shot.fade)

    def _paint(self, slide: Slide) -> None:
        for area in self._painted:
            self._to[area] = self._blank[area]
        self._painted = self._paste(slide.tiles, self._to)
        self._morph, self._form = None, slide.form and slide.form.turned(self._rotate)

    def _blend(self, areas: list[Area], mix: float) -> None:
        for area in areas:
            if (into := self.frame[area]).size:
                cv2.addWeighted(self._from[area], 1 - mix, self._to[area], mix, 0, dst=into)

    def _paste(self, tiles: tuple[Tile, ...], frame: Array) -> list[Area]:
        areas = []
        for tile in filter(None, map(self._turned, tiles)):
            height, width = tile.pixels.shape[:2]
            areas.append(np.s_[tile.y : tile.y + height, tile.x : tile.x + width])
            cv2.cvtColor(tile.pixels, cv2.COLOR_RGB2BGRA, dst=frame[areas[-1]])
        return areas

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


def _around(area: Area) -> list[Area]:
    """All of a frame but that area."""
    rows, columns = area
    above, below = np.s_[: rows.start, :], np.s_[rows.stop :, :]
    return [above, below, np.s_[rows, : columns.start], np.s_[rows, columns.stop :]]
