"""Tells ink from paper, and paper from whatever lies around it."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, size_of
from exhibit.core.units import Size

STROKE = 1 / 60  # of the longer side: marks thinner than this are ink
WHITE = 250
MAP_SIDE = 200  # pixels along the longer side of a map of the paper
ROUGH = 0.07  # a change of tone within three pixels of the map that is an edge, not a shadow
DEEPEST_SHADOW = 0.4  # of the paper's usual tone
GRAIN = 14  # grey levels that are never ink
SHOW_THROUGH = 0.22  # of full ink: fainter marks are stains, or print on the other side


@dataclass(frozen=True)
class Surface:
    """What a view of a page is made of."""

    ink: Array
    """`uint8`, 0 on bare paper and off it, and near 255 in the darkest strokes."""
    marks: Array
    """`uint8`, 255 at every faint mark and wherever the leaf is not."""
    paper: Array | None = None
    """A small map of the bare paper's colour, unless that is pure white or darker than the ink."""


def surface(pixels: Array) -> Surface:
    grey = as_grey(pixels)
    if is_clean(grey):
        return _inked(cv2.bitwise_not(grey), None, None)
    negative = _is_negative(grey)
    if negative:
        pixels, grey = cv2.bitwise_not(pixels), cv2.bitwise_not(grey)
    contrast = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, _brush(grey))
    small = reduced(pixels, 2 * MAP_SIDE)
    tone = reduced(without_ink(small), MAP_SIDE)
    bare = _bare_paper(tone, _resized(contrast, size_of(tone)))
    outlines, _ = cv2.findContours(bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    leaf = cv2.drawContours(np.zeros_like(bare), outlines, -1, 255, cv2.FILLED)
    off_leaf = cv2.compare(cv2.resize(leaf, size_of(grey)), 128, cv2.CMP_LT)
    paper = None if negative else _paper_map(_resized(small, size_of(tone)), tone, bare)
    return _inked(cv2.subtract(contrast, off_leaf), off_leaf, paper)


def is_clean(grey: Array) -> bool:
    """Whether there is only ink on pure white, as in a page that has been cleaned already."""
    lightest = cv2.dilate(grey[::2, ::2], _brush(grey))[::4, ::4]
    return bool((lightest < WHITE).mean() < 0.001)


def without_ink(pixels: Array) -> Array:
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, _brush(pixels))


def reduced(pixels: Array, longest: int) -> Array:
    factor = min(1, longest / max(size_of(pixels)))
    width, height = (max(1, round(side * factor)) for side in size_of(pixels))
    return _resized(pixels, (width, height))


def _resized(pixels: Array, size: Size) -> Array:
    """By halving, which is many times quicker than a free resize by area."""
    width, height = size
    while pixels.shape[1] >= 2 * width and pixels.shape[0] >= 2 * height:
        pixels = cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2))
    return cv2.resize(pixels, (width, height))


def _brush(image: Array) -> Array:
    side = 2 * round(STROKE * max(size_of(image)) / 2) + 1
    return np.ones((side, side), np.uint8)


def _is_negative(grey: Array) -> bool:
    """Ink is the minority, so it is the longer tail of the differences from the local median."""
    height, width = grey.shape
    step = max(1, max(grey.shape) // MAP_SIDE)
    middle = grey[height // 8 : height - height // 8 : step, width // 8 : width - width // 8 : step]
    ground = cv2.medianBlur(middle, 15)
    lighter, darker = (
        cv2.norm(cv2.subtract(*pair)) for pair in [(middle, ground), (ground, middle)]
    )
    return bool(lighter > 1.3 * darker and np.median(ground) < 150)


def _bare_paper(tone: Array, contrast: Array) -> Array:
    """A mask of the stretches of even tone that carry the print, or else lie in the middle."""
    spread = cv2.morphologyEx(tone, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    spread = spread if spread.ndim == 2 else np.maximum.reduce(cv2.split(spread))
    grey = as_grey(tone)
    centrality = np.outer(np.hanning(grey.shape[0] + 2)[1:-1], np.hanning(grey.shape[1] + 2)[1:-1])
    usual = np.percentile(grey[centrality >= centrality.max() / 4], 80)
    # Close print dims the paper between its strokes, which is no edge.
    allowed = ROUGH * usual + cv2.dilate(contrast, np.ones((3, 3), np.uint8)) * np.float32(0.3)
    even = ((spread <= allowed) & (grey >= DEEPEST_SHADOW * usual)).astype(np.uint8)
    even = cv2.morphologyEx(even, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, labels = cv2.connectedComponents(even, connectivity=4)
    claims = np.bincount(labels.ravel(), (even * centrality * (contrast + 2.0)).ravel())
    chosen = (claims > 0.3 * claims.max())[labels]
    # A margin round a picture has little print, but it is the paper all the same.
    for label in np.flatnonzero(np.bincount(labels.ravel()) > 0.1 * labels.size):
        if label and np.median(grey[labels == label]) > usual * (1 + ROUGH) > 0:
            chosen |= (labels == label) & (claims.max() < 0.2 * (centrality * contrast).sum())
    return chosen.astype(np.uint8) * 255


def _paper_map(small: Array, tone: Array, bare: Array) -> Array | None:
    """The tone where the paper is bare, carried smoothly across pictures and borders."""
    if not bare.any():
        return None
    # Closing finds the top of the grain. Its middle is what should come out white.
    lift = np.percentile((as_grey(small) / np.maximum(as_grey(tone), 1))[bare > 0], 60)
    known = cv2.merge([*cv2.split(tone), np.ones_like(bare)]).astype(np.float32)
    known[bare == 0] = 0
    spread = cv2.GaussianBlur(known, (0, 0), 1.2)
    for level in range(1, 5):
        coarse = cv2.GaussianBlur(reduced(known, max(2, MAP_SIDE >> (level + 1))), (0, 0), 1.5)
        spread += cv2.resize(coarse, size_of(bare)) * 0.02**level
    spread += known.mean(axis=(0, 1)) * 0.02**5
    paper = (spread[..., :-1] / spread[..., -1:]).reshape(tone.shape)
    return None if paper.min() >= WHITE else cv2.convertScaleAbs(paper, alpha=max(lift, 0.96))


def _inked(contrast: Array, off_leaf: Array | None, paper: Array | None) -> Surface:
    """Stretches contrast so that pale and black print read alike."""
    counts = cv2.calcHist([contrast[::2]], [0], None, [256], [0, 256]).ravel().cumsum()
    floor = GRAIN + int(np.searchsorted(counts, 0.4 * counts[-1]))
    floor = min(floor, 128)
    full = max(
        np.searchsorted(counts, counts[-1] - 0.05 * (counts[-1] - counts[floor])), floor + 40
    )
    faintest = max(floor, SHOW_THROUGH * full)
    gain = 255 / (full - faintest)
    ink = cv2.addWeighted(contrast, gain, contrast, 0, -gain * faintest)
    marks = cv2.compare(contrast, float(floor), cv2.CMP_GT)
    return Surface(ink, marks if off_leaf is None else cv2.max(marks, off_leaf), paper)
