"""Turns shots into frames."""

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.finish.lettering import Rgb
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Slide, Tile

_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


class Compositor:
    """Every fade starts from the frame that is showing, so nothing can pop."""

    def __init__(self, size: Size, background: Rgb, rotate: int = 0) -> None:
        """`size` is the window's own. Slides are turned clockwise by `rotate` to fill it."""
        self._rotate = rotate
        self.upright = size[::-1] if rotate % 180 else size
        colour = [round(255 * level) for level in (*background[::-1], 1)]
        self._blank = np.full((size[1], size[0], 4), colour, np.uint8)
        self.frame = self._blank.copy()
        """BGRA, as screens hold it."""
        self._from, self._to = self._blank.copy(), self._blank.copy()
        self._slide: Slide | None = None
        self._painted: list[tuple[slice, slice]] = []
        self._start: float | None = None
        self._mix = 1.0
        self._overlay: tuple[Tile, ...] = ()

    def show(self, shot: Shot, now: float, overlay: tuple[Tile, ...] = ()) -> bool:
        """Brings `frame` up to date. False if it has not changed."""
        if shot.start != self._start:
            np.copyto(self._from, self.frame)
        mix, same = shot.mix(now), shot.slide is self._slide and shot.start == self._start
        if same and mix == self._mix and overlay == self._overlay:
            return False
        if shot.slide is not self._slide:
            self._paint(shot.slide)
        self._slide, self._start, self._mix = shot.slide, shot.start, mix
        if mix < 1:
            cv2.addWeighted(self._from, 1 - mix, self._to, mix, 0, dst=self.frame)
        else:
            np.copyto(self.frame, self._to)
        self._overlay = overlay
        self._paste(overlay, self.frame)
        return True

    def _paint(self, slide: Slide) -> None:
        for area in self._painted:
            self._to[area] = self._blank[area]
        self._painted = self._paste(slide.tiles, self._to)

    def _paste(self, tiles: tuple[Tile, ...], frame: Array) -> list[tuple[slice, slice]]:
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
