"""Fit small, draw large: a group's space from thumbnails, and its points from the originals."""

import math

import numpy as np

from exhibit.combine.facespace.space import Look, Space, coordinates
from exhibit.combine.group import Group, Stack
from exhibit.combine.mixing import mixtures, thumbnails
from exhibit.combine.sums import Sums
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb

SAMPLE = 1000
"""The most members that a space is fitted on."""

_FITTED_PIXELS = 4_000_000  # in all their thumbnails together
_LARGEST_THUMBNAIL = 96


class Fitted:
    def __init__(self, group: Group, stack: Stack, count: int, with_shape: bool) -> None:
        self._group, self._stack = group, stack
        members = range(len(stack.members))
        self.side = min(_LARGEST_THUMBNAIL, round(math.sqrt(_FITTED_PIXELS / len(members))))
        is_bent = with_shape and group.shape is not None
        self.shapes = np.array([stack.shape(index) for index in members]) if is_bent else None
        self.thumbnails = thumbnails(group, stack, members, self.side)
        self.space = Space.fit(self.thumbnails, self.shapes, group.size[0] / group.size[1], count)

    def coordinates(self, sitter: Sums) -> Array:
        def colour(rows: slice) -> Array:
            colour = filled(sitter, self._group.sums, rows)
            return as_grey(colour) if self._group.channels == 1 else as_rgb(colour)

        shape = None if self.shapes is None else sitter.mean_shape()
        thumbnail = Look(self._group.reduced(colour, self.side), shape)
        return coordinates(thumbnail, self.space.components, self.space.shape_scale)

    def looks(self, points: Array) -> list[Look]:
        """At the size of the canvas. Their colours may lie outside 0 to 1."""
        shares = self.space.shares(points)
        colours = mixtures(self._group, self._stack, shares)
        if self.shapes is None:
            return [Look(colour) for colour in colours]
        return list(map(Look, colours, np.tensordot(shares, self.shapes, 1)))


def filled(sums: Sums, ground: Sums, rows: slice) -> Array:
    """Some rows of a mean. Where its members do not reach, the mean of `ground` stands in."""
    some = sums.rows(rows)
    if sums.opaque:
        return some.mean()
    own, other, weight = some.mean(), ground.rows(rows).mean(), np.minimum(some.weight(), 1)
    if max(own.ndim, other.ndim) == 3:
        own, other, weight = as_rgb(own), as_rgb(other), as_rgb(weight)
    return other + (own - other) * weight
