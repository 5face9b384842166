"""Makes a new image of each kind from a real one, by a seeded crop, turn, exposure and noise."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

Size = tuple[int, int]


@dataclass(frozen=True)
class Variant:
    pixels: np.ndarray
    marks: dict[str, dict[str, float]] = field(default_factory=dict)
    """By the name of a table, the image's row in it."""


def snapshot(data: Path, number: int, random: Generator) -> Variant:
    """Six megapixels, upright or on its side."""
    patterns = "met-paintings/*.jpg", "groups-and-noface/*.jpg"
    size = (2000, 3000) if number % 3 == 2 else (3000, 2000)
    return Variant(_retaken(_source(data, number, *patterns), size, random)[0])


def photograph(data: Path, number: int, random: Generator) -> Variant:
    """An everyday scene, with the box of its largest object."""
    labels = _source(data, number, "boxes-coco/labels/*.txt")
    file = data / "boxes-coco" / "images" / f"{labels.stem}.jpg"
    pixels, matrix = _retaken(file, (1280, 960), random, zoom=1.25, mirror=True)
    _, x, y, width, height = max(np.loadtxt(labels, ndmin=2), key=lambda row: row[3] * row[4])
    corners = np.array([[x - width / 2, y - height / 2], [x + width / 2, y + height / 2]])
    corners = _moved(corners * _read(file).shape[1::-1], matrix).clip(0, (1280, 960))
    edges = *corners.min(axis=0), *corners.max(axis=0)
    box = dict(zip(("left", "top", "right", "bottom"), edges, strict=True))
    return Variant(pixels, {"boxes": box})


def portrait(data: Path, number: int, random: Generator) -> Variant:
    file = _source(data, number, "congress/*.jpg")
    return Variant(_retaken(file, (600, 750), random, turn=5, mirror=True)[0])


def couple(data: Path, number: int, random: Generator) -> Variant:
    return Variant(np.hstack([portrait(data, 2 * number + n, random).pixels for n in range(2)]))


def sitter(data: Path, number: int, random: Generator) -> Variant:
    """A studio portrait, with every sixth of its published landmarks."""
    file = _source(data, number, "london/neutral_front/*.jpg")
    pixels, matrix = _retaken(file, (1200, 1200), random, turn=6)
    points = _moved(np.loadtxt(file.with_suffix(".tem"), skiprows=1, max_rows=189)[::6], matrix)
    row = {f"{axis}{n + 1}": xy["xy".index(axis)] for n, xy in enumerate(points) for axis in "xy"}
    return Variant(pixels, {"points": row})


def page(data: Path, number: int, random: Generator) -> Variant:
    """A colour scan of a printed page, a little askew."""
    file = _source(data, number, "book-goethe/*.tif")
    ink, _ = _framed(_read(file), (1500, 2300), random, zoom=1.03, turn=2)
    paper = cv2.transform(ink, np.column_stack([np.diag([0.62, 0.7, 0.74]), [35, 35, 40]]))
    return Variant(_exposed(paper, random))


def view(data: Path, number: int, random: Generator) -> Variant:
    """One still life, from a camera that moves."""
    file = _source(data, number, "burst-handheld/*.jpg")
    return Variant(_retaken(file, (1440, 960), random)[0])


def thing(data: Path, number: int, random: Generator) -> Variant:
    file = _source(data, number, "objects-caltech/watch/*.jpg")
    return Variant(_retaken(file, (400, 300), random, turn=4)[0])


def scene(data: Path, number: int, random: Generator) -> Variant:
    file = _source(data, number, "scenes8/*/*.jpg")
    return Variant(_retaken(file, (320, 320), random, zoom=1.3, mirror=True)[0])


def _source(data: Path, number: int, *patterns: str) -> Path:
    files = _shuffled(data, patterns)
    return files[number % len(files)]


@cache
def _shuffled(data: Path, patterns: Sequence[str]) -> list[Path]:
    files = sorted(file for pattern in patterns for file in data.glob(pattern))
    if not files:
        raise SystemExit(f"{data} holds no {patterns[0]}")
    return [files[n] for n in np.random.default_rng(0).permutation(len(files))]


@cache
def _read(file: Path) -> np.ndarray:
    return cv2.imread(str(file))


def _retaken(
    file: Path, size: Size, random: Generator, **framing: float
) -> tuple[np.ndarray, np.ndarray]:
    pixels, matrix = _framed(_read(file), size, random, **framing)
    return _exposed(pixels, random), matrix


def _framed(
    source: np.ndarray,
    size: Size,
    random: Generator,
    zoom: float = 1.15,
    turn: float = 3,
    mirror: bool = False,
) -> tuple[np.ndarray, np.ndarray]:
    """Also gives the matrix from the source's pixels. `zoom` and `turn` are the most allowed."""
    whole, closer = np.array(source.shape[1::-1]), random.uniform(1, zoom)
    centre = whole / 2 * (1 + random.uniform(-1, 1, 2) * (1 - 1 / closer))
    matrix = cv2.getRotationMatrix2D(
        centre, random.uniform(-turn, turn), max(size / whole) * closer
    )
    matrix[:, 2] += np.divide(size, 2) - centre
    if mirror and random.random() < 0.5:
        matrix[0] = (0, 0, size[0]) - matrix[0]
    return cv2.warpAffine(source, matrix, size, borderMode=cv2.BORDER_REFLECT), matrix


def _exposed(pixels: np.ndarray, random: Generator) -> np.ndarray:
    """The noise gives an enlargement as much for a decoder to do as a photograph has."""
    height, width, _ = pixels.shape
    y, x = random.integers(0, 64, 2)
    noise = _noise(height, width)[y : y + height, x : x + width]
    return cv2.addWeighted(pixels, random.uniform(0.9, 1.08), noise, 1, -128)


@cache
def _noise(height: int, width: int) -> np.ndarray:
    grey = np.random.default_rng(0).normal(128.5, 3, (height + 64, width + 64)).astype(np.uint8)
    return cv2.merge([grey] * 3)


def _moved(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return points @ matrix[:, :2].T + matrix[:, 2]
