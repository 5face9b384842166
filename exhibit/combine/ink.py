"""Reads a mean of pages as ink on paper, and finds the curve that gives it depth."""

from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from exhibit.core.geometry import Array

_BARE_SHARE = 0.2  # of a mean of pages is margin, or the gaps between lines
_PHOTOGRAPH_BARE_SHARE = 0.06
_MARGIN_SHARE = 0.25
_GRAIN_SPREAD = 3  # from the density of the cleaner margin to that of nearly all of it
_MOST_GRAIN = 0.1  # of the densest ink
_NOISE = 0.012  # three levels, which may always be grain
_NOISE_SPREAD = 12  # on a stack that is all margin
_DARK_PAPER = 0.35
_SAME_TONE = 0.11  # of an image's contrast
_LEAST_CONTRAST = 0.25
_MOSTLY_PAPER = 0.6  # of a page has one tone; less of a photograph does
_BLACKEST = 0.97  # of the way to black, or to white
_GREY_INK = 0.22  # a saturation that is only the cast of a scanner or of the paper
_HUE_NOISE = 0.03  # a density below which hue cannot be told
_DEEP_SHARE = 0.99  # of all the ink lies where it is thinner than "deep"
_LEAST_DEEP = 0.03  # below this a stack is blank, and its noise must not be raised to black
_MOST_DEEPENING = 1.6
_THINNING = 3
_STEPS = 1024
_EVENING = 0.5  # how far the tones are spread to where the ink is
_SOFTNESS = 0.05  # of the curve's length: no step in it is sharper than this


def is_on_dark(grey: Array) -> bool:
    """Paper is the end of the scale that most pixels lie near."""
    darkest, dark, light, lightest = np.percentile(grey, [0.1, 5, 95, 99.9])
    near = (lightest - darkest) / 12
    return bool(dark < _DARK_PAPER and (grey <= dark + near).sum() > (grey >= light - near).sum())


def is_a_page(grey: Array) -> bool:
    """Of a single image."""
    darkest, middle, lightest = np.percentile(grey, [0.5, 50, 99.5])
    near = _SAME_TONE * max(lightest - darkest, _LEAST_CONTRAST)
    return bool((np.abs(grey - middle) < near).mean() > _MOSTLY_PAPER)


@dataclass(frozen=True)
class Paper:
    colour: Array
    is_dark: bool
    """True under light ink."""
    grain: float = 0
    """Ink this thin is only the unevenness of the paper."""

    @classmethod
    def under(cls, sample: Array, is_dark: bool, photographs: bool) -> "Paper":
        """From colours, a row each."""
        paleness = sample.mean(axis=1) * (-1 if is_dark else 1)
        share = _PHOTOGRAPH_BARE_SHARE if photographs else _BARE_SHARE
        bare = sample[paleness >= np.quantile(paleness, 1 - share)]
        paper = cls(np.median(bare, axis=0), is_dark)
        margin, mass = np.quantile(densest(paper.ink(sample)), [_MARGIN_SHARE, _DEEP_SHARE])
        noise = min(_NOISE_SPREAD * margin, _NOISE)
        grain = max(min(_GRAIN_SPREAD * margin, _MOST_GRAIN * mass), noise)
        return paper if photographs else cls(paper.colour, is_dark, float(grain))

    def ink(self, colour: Array) -> Array:
        """For each channel, the share of the way from bare paper to solid ink."""
        room = np.maximum(1 - self.colour if self.is_dark else self.colour, 1e-3)
        return np.maximum((colour - self.colour) / (room if self.is_dark else -room), 0)

    def density(self, ink: Array) -> Array:
        return np.maximum(densest(ink) - self.grain, 0)

    def solid(self, ink: Array) -> Array:
        """The colour that this ink would have at full strength."""
        hue: Array = np.ones(1, np.float32)
        if ink.shape[-1] > 1:
            most = densest(ink)[..., None]
            tint = (most - ink) / (most + _HUE_NOISE)
            hue = 1 - tint * np.clip(densest(tint)[..., None] / _GREY_INK - 1, 0, 1)
        return self.colour + (float(self.is_dark) - self.colour) * _BLACKEST * hue


def densest(ink: Array) -> Array:
    """In the channel that it dims most, so that red ink counts as fully as black."""
    return reduce(np.maximum, np.moveaxis(ink, -1, 0))


@dataclass(frozen=True)
class Curve:
    """From the density of ink to its tone, which is 0 for bare paper and 1 for solid ink."""

    deep: float
    tones: Array
    """At even steps of the root of the density, up to twice `deep`."""

    @classmethod
    def fit(cls, densities: Array) -> "Curve":
        """A curve of absorption, bent towards giving equal tones to equal amounts of ink.

        Counting ink and not area makes it blind to margins. It opens up lines of text, where nearly
        all the ink has one density, and lifts the thin haze of notes between dense staves.
        """
        ordered = np.sort(densities)
        amounts = np.cumsum(ordered, dtype=float)
        deep = max(float(ordered[np.searchsorted(amounts, _DEEP_SHARE * amounts[-1])]), _LEAST_DEEP)
        held = np.bincount(_places(ordered, deep).astype(int), ordered + 1e-12, _STEPS)
        evened = np.cumsum(cv2.GaussianBlur(held[None], (0, 0), _SOFTNESS * _STEPS))
        evened = (evened - evened[0]) / (evened[-1] - evened[0])
        relative = 2 * np.linspace(0, 1, _STEPS) ** 2
        absorbed = 1 - np.exp(-2.7 * relative**0.72 - 1.2 * relative**4)
        share = _EVENING * min(1, float(ordered[-1]) / deep) ** 2
        return cls(deep, ((1 - share) * absorbed + share * evened).astype(np.float32))

    def tone(self, density: Array) -> Array:
        places = _places(density, self.deep)
        whole = np.minimum(np.floor(places), _STEPS - 2)
        below = whole.astype(np.intp)
        return self.tones[below] + np.diff(self.tones)[below] * (places - whole)


def deepening(fine: Array, coarse: Array) -> float:
    """The depth at which some densities take the overall tone of a coarser copy of them.

    Blurred ink covers more paper and looks darker, so without this a print would be the paler.
    """
    if not coarse.any() or not fine.any():
        return 1
    wanted = Curve.fit(coarse).tone(coarse).mean() * fine.mean() / coarse.mean()
    clear, depths = 1 - Curve.fit(fine).tone(fine)[::_THINNING], np.linspace(1, _MOST_DEEPENING, 9)
    return float(
        np.interp(wanted, [1 - (clear.clip(0) ** depth).mean() for depth in depths], depths)
    )


def _places(density: Array, deep: float) -> Array:
    return np.minimum(np.sqrt(density / (2 * deep)), 1) * (_STEPS - 1)
