"""Sets words and buttons beside or below a picture, with the buttons low, in a seated reach."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import size_of
from exhibit.core.units import Size, fitted
from exhibit.finish.lettering import Lettering
from exhibit.stage.shapes import rounded_box
from exhibit.stage.slides import Screen, Tile

# Type sizes and lengths, as fractions of the screen's shorter side.
NUMERAL, HEADING, CODE, BODY, SMALL = 0.2, 0.066, 0.08, 0.032, 0.027
_MARGIN = 0.06
_GAP = 0.028
_BUTTON_TYPE = 0.04
_CORNER = 0.012
_REACH = 0.45  # of the screen's height, from its foot: the most that buttons may take
_WIDEST_PANEL = 0.72
_SECOND_LANGUAGE = 0.9  # of the first one's size, for body text


@dataclass(frozen=True)
class Line:
    versions: tuple[str, ...]
    """The first language, and perhaps one other."""
    size: float = BODY
    strength: float = 0.72


@dataclass(frozen=True)
class Button:
    name: str
    versions: tuple[str, ...]
    lit: bool = False


Block = Line | tuple[Button, ...]


@dataclass(frozen=True)
class Panel:
    tiles: tuple[Tile, ...]
    buttons: dict[str, Tile]

    def button_at(self, x: int, y: int) -> str | None:
        return next((name for name, tile in self.buttons.items() if tile.box.holds(x, y)), None)


class Layout:
    """The picture keeps one place through a whole visit."""

    def __init__(self, screen: Screen, aspect: float) -> None:
        self._screen = screen
        (width, height), margin = screen.size, screen.length(_MARGIN)
        if width >= height:
            self.picture: Size = fitted(aspect, (round(width * 0.46), height - 2 * margin))
            gutter = round(1.4 * margin)
            self._width = min(
                screen.length(_WIDEST_PANEL), width - self.picture[0] - gutter - 2 * margin
            )
            x, y = (
                (width - self.picture[0] - gutter - self._width) // 2,
                (height - self.picture[1]) // 2,
            )
            self._left, self._top = x + self.picture[0] + gutter, margin
        else:
            self.picture = fitted(aspect, (width - 2 * margin, round(height * 0.46)))
            x, y = (width - self.picture[0]) // 2, margin
            self._width = width - 3 * margin
            self._left, self._top = (
                (width - self._width) // 2,
                y + self.picture[1] + margin * 2 // 3,
            )
        self._origin, self._bottom = (x, y), height - margin
        self.inset: Size = fitted(aspect, (screen.length(0.24), screen.length(0.2)))
        self.panel = lru_cache(maxsize=48)(self._panel)

    def placed(self, pixels: Array) -> Tile:
        """Pixels fitted to the picture's place."""
        size = fitted(pixels.shape[1] / pixels.shape[0], self.picture)
        size = self.picture if np.abs(np.subtract(size, self.picture)).max() < 8 else size
        x, y = (
            at + (room - side) // 2
            for at, room, side in zip(self._origin, self.picture, size, strict=True)
        )
        return Tile(x, y, _resized(pixels, size))

    def inset_of(self, pixels: Array) -> Tile:
        """A small copy at the head of the panel."""
        size = fitted(pixels.shape[1] / pixels.shape[0], self.inset)
        return Tile(self._left, self._top, _resized(pixels, size))

    def _panel(
        self, head: Line | None, middle: tuple[Block, ...], foot: tuple[Block, ...]
    ) -> Panel:
        """`head` stands beside the inset. The type shrinks if the words would not fit."""
        tiles, top, gap = [], self._top, self._screen.length(_GAP)
        if head:
            indent = self.inset[0] + gap
            beside = self._set(head, 1, self._width - indent)
            y = top + self.inset[1] - sum(len(tile.pixels) for _, tile in beside)
            tiles += [Tile(self._left + indent, y + tile.y, tile.pixels) for _, tile in beside]
            top += self.inset[1] + gap
        for scale in 0.88 ** np.arange(8):
            upper, upper_height = self._stacked(middle, scale)
            lower, lower_height = self._stacked(foot, scale)
            spare = self._bottom - top - upper_height - lower_height
            highest = min((tile.y for name, tile in lower if name), default=lower_height)
            if spare >= gap and lower_height - highest <= _REACH * self._screen.size[1]:
                break
        buttons: dict[str, Tile] = {}
        for stack, y in (
            (upper, top + max(0, spare) * 2 // 5),
            (lower, self._bottom - lower_height),
        ):
            for name, tile in stack:
                tiles.append(Tile(self._left + tile.x, y + tile.y, tile.pixels))
                buttons |= {name: tiles[-1]} if name else {}
        return Panel(tuple(tiles), buttons)

    def _stacked(self, blocks: Sequence[Block], scale: float) -> tuple[list[tuple[str, Tile]], int]:
        stack, y, gap = [], 0, self._screen.length(_GAP * scale)
        for block in blocks:
            parts = (
                self._set(block, scale, self._width)
                if isinstance(block, Line)
                else self._buttons(block, scale)
            )
            stack += [(name, Tile(tile.x, y + tile.y, tile.pixels)) for name, tile in parts]
            y += max(tile.y + len(tile.pixels) for _, tile in parts) + gap
        return stack, max(0, y - gap)

    def _set(self, line: Line, scale: float, width: int) -> list[tuple[str, Tile]]:
        tiles, y, size, strength = [], 0, line.size, line.strength
        for version in line.versions:
            height = self._screen.length(size * scale)
            pixels = self._screen.lettering.set(version, height, width, strength, "left")
            tiles.append(("", Tile(0, y, pixels)))
            y += len(pixels) + height // 4
            size, strength = min(size, max(size * 0.6, BODY * _SECOND_LANGUAGE)), strength * 0.85
        return tiles

    def _buttons(self, buttons: tuple[Button, ...], scale: float) -> list[tuple[str, Tile]]:
        gap, columns = self._screen.length(_GAP * scale * 0.7), min(len(buttons), 2)
        width = (self._width - gap * (columns - 1)) // columns
        type_size = self._screen.length(_BUTTON_TYPE * scale)
        labels = [self._label(button, type_size, width - type_size) for button in buttons]
        height = max(map(len, labels)) + round(type_size * 1.3)
        tiles = []
        for position, (button, label) in enumerate(zip(buttons, labels, strict=True)):
            row, column = divmod(position, columns)
            face = self._button_face(button, label, (width, height))
            tiles.append((button.name, Tile(column * (width + gap), row * (height + gap), face)))
        return tiles

    def _lettering(self, button: Button) -> Lettering:
        lettering = self._screen.lettering
        return Lettering(lettering.ink(0.92 if button.lit else 0.14), lettering.font)

    def _label(self, button: Button, type_size: int, width: int) -> Array:
        return self._lettering(button).set("\n".join(button.versions), type_size, width, 0.95)

    def _button_face(self, button: Button, label: Array, size: Size) -> Array:
        ground, fill = self._screen.lettering.background, self._lettering(button).background
        face, (width, height) = rounded_box(size, self._screen.length(_CORNER), ground, fill), size
        x, y = (width - label.shape[1]) // 2, (height - label.shape[0]) // 2
        face[y : y + label.shape[0], x : x + label.shape[1]] = label
        return face


def _resized(pixels: Array, size: Size) -> Array:
    if size_of(pixels) == size:
        return pixels
    while len(pixels) > 2 * size[1]:
        pixels = cv2.pyrDown(pixels)
    return cv2.resize(pixels, size)
