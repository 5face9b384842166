"""Lays out what the screen shows: a picture with its caption, or a card of words."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, dithered
from exhibit.core.pixels import size_of
from exhibit.core.units import Size, fitted
from exhibit.finish.lettering import Lettering
from exhibit.show.model import Show
from exhibit.stage.box import Box
from exhibit.stage.morph import Form

# As fractions of the screen's shorter side.
_CAPTION_TYPE = 0.026
_MARGIN = 0.04
_LEAST_COLUMN = 0.26  # narrower than this, a caption goes below the picture and not beside it
_TITLE_TYPE = 0.055
_EMBLEM_TYPE = 0.04
_NOTE_TYPE = 0.022


@dataclass(frozen=True, eq=False)
class Tile:
    """8-bit RGB pixels at a place on the screen."""

    x: int
    y: int
    pixels: Array

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, *size_of(self.pixels))


@dataclass(frozen=True, eq=False)
class Slide:
    """Tiles on the show's background. The picture, if there is one, comes first."""

    tiles: tuple[Tile, ...] = ()
    form: Form | None = None
    """The picture's shape, if it shows a face that a fade can morph."""


@dataclass(frozen=True)
class Screen:
    """The screen as the visitor sees it, after any rotation."""

    size: Size
    lettering: Lettering

    @classmethod
    def of(cls, show: Show, window: Size) -> "Screen":
        return cls(window[::-1] if show.display.rotate % 180 else window, show.lettering)

    def length(self, fraction: float) -> int:
        return round(fraction * min(self.size))

    def picture_slide(self, picture: Picture, caption: str) -> Slide:
        width, height = self.size
        margin, type_size = self.length(_MARGIN), self.length(_CAPTION_TYPE)
        size = fitted(picture.aspect, self.size)
        x, y = (width - size[0]) // 2, (height - size[1]) // 2
        if not caption.strip():
            return Slide((Tile(x, y, self._drawn(picture, size)),), Form.of(picture))

        if (column := x - 2 * margin) >= self.length(_LEAST_COLUMN):
            words = self.lettering.set(caption, type_size, column, 0.72, "left")
            label = Tile(x + size[0] + margin, max(0, height - margin - len(words)), words)
        else:
            words = self.lettering.set(caption, type_size, width - 2 * margin, 0.72)[: height // 3]
            band = len(words) + margin
            size = fitted(picture.aspect, (width, height - band))
            x, y = (width - size[0]) // 2, min((height - size[1]) // 2, height - band - size[1])
            label = Tile((width - size_of(words)[0]) // 2, y + size[1] + margin // 2, words)
        return Slide((Tile(x, y, self._drawn(picture, size)), label), Form.of(picture))

    def card(self, title: str, line: str) -> Slide:
        measure = self.length(0.85)
        blocks = [
            self.lettering.set(text, self.length(type_size), measure, strength)
            for text, type_size, strength in (
                (title, _TITLE_TYPE, 0.8),
                (line, _CAPTION_TYPE, 0.55),
            )
            if text
        ]
        gap = self.length(_MARGIN / 2)
        y = max(0, round(self.size[1] * 0.47) - sum(len(block) + gap for block in blocks) // 2)
        tiles = []
        for block in blocks:
            tiles.append(Tile((self.size[0] - size_of(block)[0]) // 2, y, block))
            y += len(block) + gap
        return Slide(tuple(tiles))

    def emblem_slide(self, emblem: Array, line: str) -> Slide:
        words = self.lettering.set(line, self.length(_EMBLEM_TYPE), self.length(0.85), 0.72)
        top = max(0, (self.size[1] - len(emblem) - len(words)) * 2 // 5)
        return Slide(
            (
                Tile((self.size[0] - size_of(emblem)[0]) // 2, top, emblem),
                Tile((self.size[0] - size_of(words)[0]) // 2, top + len(emblem), words),
            )
        )

    def corner_note(self, line: str) -> Tile:
        margin = self.length(_MARGIN / 2)
        words = self.lettering.set(
            line, self.length(_NOTE_TYPE), self.size[0] - 4 * margin, 0.6, "left"
        )
        ground = np.rint(np.multiply(self.lettering.background, 255)).tolist()
        pad = margin // 2
        padded = cv2.copyMakeBorder(
            words, pad, pad, margin, margin, cv2.BORDER_CONSTANT, value=ground
        )
        return Tile(0, 0, padded)

    def _drawn(self, picture: Picture, size: Size) -> Array:
        region = Region.whole(size)
        return dithered(picture.draw(region).over(self.lettering.background), region)
