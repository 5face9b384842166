"""What is learned from. A scene and its mirror image have the same features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from exhibit.core.geometry import Array
from exhibit.measure.scene import SCALES, on_scales, shipped_scales

_COLOUR_WEIGHT = 0.5


@dataclass(frozen=True)
class Scenes:
    """A row for each image."""

    gist: Array
    texture: Array
    colour: Array
    naturalness: Array

    @classmethod
    def of(cls, described: Sequence[Sequence[Array]]) -> "Scenes":
        gist, texture, colour = (np.array(rows, float) for rows in zip(*described, strict=True))
        scales = on_scales(texture, shipped_scales())
        return cls(gist, texture, colour, scales[:, SCALES.index("naturalness")])

    def __len__(self) -> int:
        return len(self.gist)

    def __getitem__(self, rows: Array | slice) -> "Scenes":
        return Scenes(*(part[rows] for part in vars(self).values()))


class Standard:
    """Joins the kinds of feature, so that each counts alike and the examples' variance is 1."""

    def __init__(self, examples: Scenes, *, colour: bool) -> None:
        parts = [examples.gist, examples.texture, examples.colour]
        shares = np.array([1, 1, _COLOUR_WEIGHT * colour])
        self._centre = np.hstack(parts).mean(axis=0)
        self._gains = np.hstack(
            [
                share / np.linalg.norm(shares) / _spread(part) / np.sqrt(part.shape[1])
                for part, share in zip(parts, shares, strict=True)
            ]
        )

    def __call__(self, scenes: Scenes) -> Array:
        joined = np.hstack([scenes.gist, scenes.texture, scenes.colour])
        return (joined - self._centre) * self._gains


def _spread(part: Array) -> Array:
    """With a floor: what never varies in the examples, as hue in grey ones, must not decide."""
    spread = part.std(axis=0)
    return np.where(spread > 0.02 * spread.max() + 1e-6, spread, np.inf)
