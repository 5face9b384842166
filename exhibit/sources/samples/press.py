"""Type and paper for the printed sets. A sheet holds ink, from 0 (bare paper) to 255."""

from functools import cache
from importlib.resources import files
from io import BytesIO
from threading import Lock

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from exhibit.sources.samples.paint import colours, noise, ramp

MAX_SKEW = 2.0  # degrees
INK = colours("1c1815")[0]
PAPERS = colours("f8f4ea f2ead8")

_freetype = Lock()  # a FreeType face serves one thread at a time


@cache
def _font(style: str, size: int) -> ImageFont.FreeTypeFont:
    file = files("font_source_serif_pro") / "files" / f"SourceSerifPro-{style}.ttf"
    return ImageFont.truetype(BytesIO(file.read_bytes()), size)


@cache
def slug(text: str, size: int, style: str = "Regular") -> np.ndarray:
    """The ink of a piece of text, with its baseline `size` pixels from the top."""
    with _freetype:
        font = _font(style, size)
        left, _, right, _ = font.getbbox(text)
        image = Image.new("L", (int(right - left), size * 3 // 2))
        ImageDraw.Draw(image).text((-left, size), text, 255, font, anchor="ls")
    return np.asarray(image)


def stamp(sheet: np.ndarray, ink: np.ndarray, x: float, baseline: float, anchor: float = 0) -> None:
    """Print a slug with its left edge (anchor 0), middle (0.5) or right edge (1) at x."""
    height, width = ink.shape
    top, left = round(baseline - height * 2 / 3), round(x - anchor * width)
    patch = sheet[top : top + height, left : left + width]
    np.maximum(patch, ink, out=patch)


def scan(sheet: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The sheet in RGB on mottled paper, laid a little carelessly on the scanner."""
    height, width = sheet.shape
    skew = rng.triangular(-MAX_SKEW, 0, MAX_SKEW)
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), skew, 1)
    matrix[:, 2] += rng.uniform(-0.018, 0.018, 2) * width
    ink = cv2.warpAffine(sheet, matrix, (width, height))
    mottle = cv2.convertScaleAbs(noise(rng, (height // 4, width // 4), 1.0), alpha=1.2, beta=5)
    ink = cv2.addWeighted(ink, rng.uniform(0.9, 1), cv2.resize(mottle, (width, height)), 1, 0)
    tones = ramp(np.array([ramp(PAPERS, rng.random()), INK]), np.linspace(0, 1, 256))
    return cv2.merge([cv2.LUT(ink, (tone * 255).astype(np.uint8)) for tone in tones])
