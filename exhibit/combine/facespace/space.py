"""The principal components of a sample of looks, and its points as signed sums of that sample."""

from dataclasses import dataclass, replace

import numpy as np

from exhibit.combine.components import Components
from exhibit.core.geometry import Array


@dataclass(frozen=True)
class Look:
    """A picture taken apart: its colours on the reference shape, and its own landmarks if any."""

    colour: Array
    shape: Array | None = None


@dataclass(frozen=True)
class Space:
    components: Components
    shape_scale: Array
    """For x and for y, what makes the sample's shapes vary as much in all as its colours."""
    scores: Array
    """The sample's coordinates, a row for each."""
    total_variance: float

    @classmethod
    def fit(cls, colours: Array, shapes: Array | None, aspect: float, count: int) -> "Space":
        """From thumbnails and their landmarks. A small sample gives fewer than `count`."""
        scale, variance = np.array([aspect, 1.0]), float(colours.var(axis=0, dtype=float).sum())
        if shapes is not None and (spread := (shapes * scale).var(axis=0).sum()) > 1e-14:
            scale *= np.sqrt(variance / spread) or 1
            variance += float((shapes * scale).var(axis=0).sum())
        rows = _rows(colours, shapes, scale)
        components = Components.fit(rows, count)
        scores = components.project(rows)
        # An axis has no sign of its own. Each points along its longer tail, at every size alike.
        signs = np.where((scores**3).sum(axis=0) < 0, -1, 1)
        components = replace(components, axes=components.axes * signs[:, None])
        return cls(components, scale, scores * signs, variance)

    @property
    def count(self) -> int:
        return self.scores.shape[1]

    @property
    def deviations(self) -> Array:
        """The sample's standard deviation along each component."""
        return self.scores.std(axis=0)

    @property
    def explained(self) -> Array:
        """Each component's share of all the variance."""
        return self.deviations**2 / self.total_variance

    def shares(self, points: Array) -> Array:
        """For each point, how much of each of the sample it holds. They add up to 1."""
        return 1 / len(self.scores) + points @ (self.scores / np.square(self.scores).sum(axis=0)).T


def coordinates(thumbnail: Look, components: Components, shape_scale: Array) -> Array:
    shapes = None if thumbnail.shape is None else thumbnail.shape[None]
    return components.project(_rows(thumbnail.colour[None], shapes, shape_scale))[0]


def _rows(colours: Array, shapes: Array | None, shape_scale: Array) -> Array:
    rows = colours.reshape(len(colours), -1)
    if shapes is None:
        return rows
    return np.hstack([rows, (shapes * shape_scale).reshape(len(rows), -1)], dtype=float)
