"""Tells ink from paper, and paper from whatever lies around it."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster, as_grey, size_of
from exhibit.core.units import Size

STROKE = 1 / 45  # of the longer side: marks thinner than this are ink
WHITE = 250
SMALLEST = 16  # pixels: nothing can be read in a narrower image
MAP_SIDE = 200  # pixels along the longer side of a map of the paper
_SLIVER = 3  # pixels of the map, along the edge of a photographed sheet
_HALVED_FROM = 1000  # pixels: in a smaller view, halving would close the gaps in the print
ROUGH = 0.07  # a change of tone within three pixels of the map that is an edge, not a shadow
MOTTLED = 0.015  # of the paper's tone
DEEPEST_SHADOW = 0.4  # of the paper's usual tone
GRAIN = 14  # grey levels that are never ink
FAINTEST_INK = 40  # grey levels beyond the grain: paler print is not stretched to black
SHOW_THROUGH = 0.13  # of the paper's tone: fainter marks are stains, or print on the other side


@dataclass(frozen=True)
class Surface:
    """What a view of a page is made of."""

    ink: Array
    """`uint8`, 0 on bare paper and off it, and near 255 in the darkest strokes."""
    marks: Array
    """`uint8`, 255 at every faint mark and wherever the leaf is not."""
    paper: Array | None = None
    """A small map of the bare paper's colour, unless that is pure white or darker than the ink."""
    pictures: float = 0
    """The share of the view that is in continuous tone."""


def surface(pixels: Array, is_sheet: bool = False) -> Surface:
    """`is_sheet` says that the view is exactly one sheet, cut out of a photograph."""
    grey = as_grey(pixels)
    if min(grey.shape) < SMALLEST:
        return Surface(np.zeros_like(grey), np.zeros_like(grey))
    if is_clean(grey):
        ink = _stretched(cv2.bitwise_not(grey), GRAIN)
        return Surface(ink, cv2.compare(ink, 0.0, cv2.CMP_GT))
    negative = _is_negative(grey)
    if negative:
        pixels, grey = cv2.bitwise_not(pixels), cv2.bitwise_not(grey)
    ground = without_ink(grey)
    contrast = cv2.subtract(ground, grey)
    if pixels.ndim == 3:  # colour is wanted only for the map, so a half-size copy will do
        pixels = Raster(pixels).halved().pixels if max(grey.shape) >= _HALVED_FROM else pixels
        ground = without_ink(pixels)
    tone = reduced(ground, MAP_SIDE)
    usual = _usual(as_grey(tone))
    # Close print dims the paper between its strokes, which makes neither an edge nor a picture.
    dimming = cv2.dilate(_resized(contrast, size_of(tone)), _square(3))
    bare = _bare_paper(tone, dimming, usual)
    outlines, _ = cv2.findContours(bare, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    leaf = cv2.drawContours(np.zeros_like(bare), outlines, -1, 255, cv2.FILLED)
    pictures = _pictures(as_grey(tone), dimming, usual)
    # The rim of a leaf is creased and soiled, so a mark must be darker to count there.
    inner = cv2.erode(leaf, _square(MAP_SIDE // 10 + 1), borderValue=0)
    leaf, bare = cv2.erode(leaf, _square(3)), cv2.subtract(bare, pictures)
    doubt = ~leaf | pictures | (~inner & round(SHOW_THROUGH * usual))
    doubt, off_leaf = (cv2.resize(mask, size_of(grey)) for mask in (doubt, ~leaf))
    grain = min(GRAIN + _level(_counts(cv2.subtract(contrast, off_leaf)), 0.4), 128)
    ink = _stretched(cv2.subtract(contrast, doubt), max(grain, round(SHOW_THROUGH * usual)))
    marks = cv2.compare(cv2.max(contrast, off_leaf), float(grain), cv2.CMP_GT)
    marks = cv2.subtract(marks, cv2.resize(pictures & leaf, size_of(grey)))
    paper = None if negative else _paper_map(_resized(pixels, size_of(tone)), tone, bare)
    if paper is not None:
        paper = _without_table(paper, leaf, is_sheet)
    return Surface(ink, marks, paper, float(pictures.mean() / 255))


def is_clean(grey: Array) -> bool:
    """Whether there is only ink on pure white, as in a page that has been cleaned already."""
    if (rim(grey) < WHITE).mean() > 0.03:
        return False
    lightest = cv2.dilate(grey[::3, ::3], _brush(grey))[::3, ::3]
    return bool((lightest < WHITE).mean() < 0.001)


def rim(pixels: Array) -> Array:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def margin_tone(pixels: Array) -> Array | None:
    """One colour for the paper round a plate, whose own tones must not be taken for shadows."""
    inset = min(size_of(pixels)) // 30
    margin = rim(pixels[inset : len(pixels) - inset, inset : pixels.shape[1] - inset])
    darker, tone, lighter = np.percentile(margin, [25, 50, 75], axis=0)
    if np.max(lighter - darker) > 30 or not 130 < np.min(tone) < WHITE:
        return None
    return np.array([[tone]], np.uint8)


def without_ink(pixels: Array) -> Array:
    """Thin dark marks filled in. A sliver of border stays, since it goes on beyond the frame."""
    brush = _brush(pixels)
    pad = len(brush)
    padded = cv2.copyMakeBorder(pixels, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, brush)[pad:-pad, pad:-pad]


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
    return _square(2 * round(STROKE * max(size_of(image)) / 2) + 1)


def _square(side: int) -> Array:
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


def _usual(tone: Array) -> float:
    height, width = tone.shape
    middle = tone[height // 6 : height - height // 6, width // 6 : width - width // 6]
    return float(np.percentile(middle, 80))


def _pictures(tone: Array, dimming: Array, usual: float) -> Array:
    """A mask of where the tone is restless over a wide area, and not just along an edge."""
    reach = max(1, max(tone.shape) // 50)
    tone = cv2.medianBlur(tone, 3)
    # The median keeps edges and slopes of light, so only the tones of a picture differ from it.
    mottle = cv2.absdiff(tone, cv2.medianBlur(tone, 4 * reach + 1))
    mottle = cv2.addWeighted(mottle, 1, dimming, -0.05, 0)
    restless = cv2.compare(cv2.blur(mottle, (3 * reach, 3 * reach)), MOTTLED * usual, cv2.CMP_GT)
    restless = cv2.morphologyEx(restless, cv2.MORPH_CLOSE, _square(3 * reach + 1))
    return cv2.dilate(
        cv2.erode(restless, _square(8 * reach + 1), borderValue=0), _square(9 * reach + 1)
    )


def _bare_paper(tone: Array, dimming: Array, usual: float) -> Array:
    """A mask of the stretches of even tone that carry the print, or else lie in the middle."""
    spread = cv2.morphologyEx(tone, cv2.MORPH_GRADIENT, _square(3))
    spread = spread if spread.ndim == 2 else np.maximum.reduce(cv2.split(spread))
    grey = as_grey(tone)
    centrality = np.outer(np.hanning(grey.shape[0] + 2)[1:-1], np.hanning(grey.shape[1] + 2)[1:-1])
    allowed = ROUGH * usual + dimming * np.float32(0.3)
    even = ((spread <= allowed) & (grey >= DEEPEST_SHADOW * usual)).astype(np.uint8)
    even = cv2.morphologyEx(even, cv2.MORPH_OPEN, _square(3))
    _, labels = cv2.connectedComponents(even, connectivity=4)
    claims = np.bincount(labels.ravel(), (even * centrality * (dimming + 2.0)).ravel())
    chosen = (claims > 0.3 * claims.max())[labels]
    return chosen.astype(np.uint8) * 255


def _paper_map(small: Array, tone: Array, bare: Array) -> Array | None:
    """The tone where the paper is bare, carried smoothly across pictures and borders."""
    if not bare.any():
        return None
    # Closing finds the top of the grain. The whole of it should come out white.
    lift = np.percentile((as_grey(small) / np.maximum(as_grey(tone), 1))[bare > 0], 60) - 0.012
    known = cv2.merge([*cv2.split(tone), np.ones_like(bare)]).astype(np.float32)
    known[bare == 0] = 0
    spread = cv2.GaussianBlur(known, (0, 0), 1.2)
    for level in range(1, 5):
        coarse = cv2.GaussianBlur(reduced(known, max(2, MAP_SIDE >> (level + 1))), (0, 0), 1.5)
        spread += cv2.resize(coarse, size_of(bare)) * 0.02**level
    spread += known.mean(axis=(0, 1)) * 0.02**5
    paper = (spread[..., :-1] / spread[..., -1:]).reshape(tone.shape)
    return None if paper.min() >= WHITE else cv2.convertScaleAbs(paper, alpha=max(lift, 0.95))


def _without_table(paper: Array, leaf: Array, is_sheet: bool) -> Array:
    """Black along the edge wherever the leaf is not, as where the table shows past a curl."""
    inset = max(1, min(leaf.shape) // 20)
    table = cv2.dilate(~leaf, _square(3))
    table[inset:-inset, inset:-inset] = 0
    if is_sheet:  # a sliver may be too thin for the map to show
        table[:_SLIVER] = table[-_SLIVER:] = table[:, :_SLIVER] = table[:, -_SLIVER:] = 255
    return cv2.copyTo(paper, ~table)


def _stretched(contrast: Array, faintest: int) -> Array:
    """So that pale and black print read alike."""
    gain = 255 / max(_level(_counts(contrast)[faintest:], 0.95), FAINTEST_INK)
    return cv2.addWeighted(contrast, gain, contrast, 0, -gain * faintest)


def _counts(image: Array) -> Array:
    return cv2.calcHist([image[::5]], [0], None, [256], [0, 256]).ravel()


def _level(counts: Array, share: float) -> int:
    return int(np.searchsorted(counts.cumsum(), share * counts.sum()))
