"""Sets text in lines, as pixels."""

import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from exhibit.core.errors import Mistake
from exhibit.core.geometry import Array

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

Rgb = tuple[float, float, float]
Justify = Literal["left", "center"]

LEADING = 1.35
_FINE_TYPE = 64  # pixels: from here up, fitting letters to the pixel grid no longer alters them
_LONGEST_TEXT = 2000  # characters; no wall holds more


@dataclass(frozen=True)
class Lettering:
    """Ink that suits a background, in the user's font or the bundled one."""

    background: Rgb
    font: Path | None = None

    @cached_property
    def _modified(self) -> int | None:
        """Asked once, so that a wall keeps its font while the file is out of reach."""
        return self.font.stat().st_mtime_ns if self.font and os.path.exists(self.font) else None

    def ink(self, strength: float = 0.8) -> Rgb:
        """From 0, the background itself, to 1, the greatest contrast."""
        dark = np.dot(self.background, (0.3, 0.59, 0.11)) < 0.5
        full = (1.0, 0.98, 0.94) if dark else (0.06, 0.06, 0.06)
        red, green, blue = (
            a + (b - a) * strength for a, b in zip(self.background, full, strict=True)
        )
        return red, green, blue

    def set(
        self, text: str, height: int, width: int, strength: float = 0.8, justify: Justify = "center"
    ) -> Array:
        """8-bit RGB, no wider than `width`, in type `height` pixels high."""
        return _set(
            text,
            self._font(max(height, 4)),
            width,
            self.ink(strength),
            self.background,
            justify,
        )

    def ems(self, line: str) -> float:
        """Its length, in multiples of the type's size."""
        return self._font(_FINE_TYPE).getlength(line) / _FINE_TYPE

    def wrapped(self, text: str, ems: float) -> str:
        """Broken into lines that hold at every size of type."""
        return "\n".join(_lines(text, self._font(_FINE_TYPE), ems * _FINE_TYPE + 1))

    def mask(self, text: str, type_size: float) -> Array:
        """8-bit cover of the ink of centred lines, in the same proportions at any size."""
        finer = math.ceil(_FINE_TYPE / max(type_size, 1))
        return _mask(text, self._font(max(type_size, 1) * finer), finer)

    def _font(self, height: float) -> "FreeTypeFont":
        try:
            return _opened(self.font, self._modified, height)
        except OSError:
            raise Mistake(f"{self.font} is not a font. Use a .ttf or .otf file") from None


@lru_cache(maxsize=32)
def _opened(file: Path | None, modified: int | None, height: float) -> "FreeTypeFont":
    """`modified` tells a file from one that has replaced it."""
    from PIL import ImageFont

    bundled = files("font_source_serif_pro") / "files" / "SourceSerifPro-Regular.otf"
    return ImageFont.truetype(str(file or bundled), height)


@lru_cache(maxsize=64)
def _set(
    text: str, font: "FreeTypeFont", width: int, ink: Rgb, background: Rgb, justify: Justify
) -> Array:
    from PIL import Image, ImageDraw

    lines = _lines(text, font, width)
    pitch = round(font.size * LEADING)
    size = min(max(width, 1), round(max(map(font.getlength, lines))) + 2), pitch * len(lines)
    image = Image.new("RGB", size, _levels(background))
    x, anchor = (1, "lm") if justify == "left" else (size[0] / 2, "mm")
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((x, (row + 0.5) * pitch), line, _levels(ink), font, anchor)
    return np.asarray(image)


@lru_cache(maxsize=64)
def _mask(text: str, font: "FreeTypeFont", finer: int) -> Array:
    from PIL import Image, ImageDraw

    lines = text.split("\n")
    pitch = font.size * LEADING
    size = math.ceil(max(map(font.getlength, lines)) + font.size), math.ceil(pitch * len(lines))
    image = Image.new("L", size)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((size[0] / 2, (row + 0.5) * pitch), line, 255, font, "mm")
    return np.asarray(image.reduce(finer))


def words_in(text: str) -> list[str]:
    """A no-break space is part of a word."""
    return re.findall(r"[\S\xa0\u2007\u202f]+", text)


def _lines(text: str, font: "FreeTypeFont", width: float) -> list[str]:
    paragraphs = text[:_LONGEST_TEXT].strip().split("\n")
    return [line for paragraph in paragraphs for line in _balanced(paragraph, font, width)]


def _balanced(paragraph: str, font: "FreeTypeFont", width: float) -> list[str]:
    """As few lines as fit, made as even as they can be, so that no word is left alone."""
    lines = list(_wrapped(paragraph, font, width))
    words = max(map(font.getlength, words_in(paragraph)), default=0)
    while len(lines) > 1 and (width := width * 0.92) > words:
        if len(narrower := list(_wrapped(paragraph, font, width))) > len(lines):
            break
        lines = narrower
    return lines


def _wrapped(paragraph: str, font: "FreeTypeFont", width: float) -> Iterator[str]:
    line = ""
    for word in words_in(paragraph):
        # A word wider than the line, as in a script without spaces, breaks anywhere.
        pieces = [word] if font.getlength(word) <= width else list(word)
        for position, piece in enumerate(pieces):
            longer = f"{line} {piece}" if line and not position else line + piece
            if line and font.getlength(longer) > width:
                yield line
                longer = piece
            line = longer
    yield line


def _levels(colour: Rgb) -> tuple[int, ...]:
    return tuple(round(255 * level) for level in colour)
