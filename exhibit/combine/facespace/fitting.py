"""Fit small, draw large: a group's space from thumbnails, and its points from the originals."""

import math
from functools import partial

import numpy as np

from exhibit.combine.bands import bands, release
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
        shape = None if self.shapes is None else sitter.mean_shape()
        thumbnail = Look(self._group.reduced(partial(self._colour, sitter), self.side), shape)
        return coordinates(thumbnail, self.space.components, self.space.shape_scale)

    def looks(self, points: Array) -> list[Look]:
        """At the size of the canvas. Their colours may lie outside 0 to 1."""
        shares = self.space.shares(points)
        colours = mixtures(self._group, self._stack, shares)
        if self.shapes is None:
            return [Look(colour) for colour in colours]
        return list(map(Look, colours, np.tensordot(shares, self.shapes, 1)))

    def nearer(self, sitter: Sums, start: Look, end: Look) -> Look:
        """The look between two that is nearest the sitter at full size. It overwrites `end`.

        That is nearly always `end`, but a step that helps a thumbnail may spoil fine detail.
        """
        size, gain, length = self._group.size, 0.0, 0.0
        for rows in bands(size):
            step = end.colour[rows] - start.colour[rows]
            gain += ((self._colour(sitter, rows) - start.colour[rows]) * step).sum(dtype=float)
            length += np.square(step).sum(dtype=float)
            release(start.colour, end.colour)
        if start.shape is not None and end.shape is not None:
            weight = self.space.shape_scale**2 * math.prod(size)
            weight /= math.prod(self.thumbnails.shape[1:3])
            step = end.shape - start.shape
            gain += (weight * (sitter.mean_shape() - start.shape) * step).sum()
            length += (weight * step**2).sum()
        if gain >= length:
            return end
        part = max(float(gain / length), 0)
        for rows in bands(size):
            end.colour[rows] += (1 - part) * (start.colour[rows] - end.colour[rows])
            release(start.colour, end.colour)
        return end if start.shape is None else Look(end.colour, start.shape + part * step)

    def _colour(self, sitter: Sums, rows: slice) -> Array:
        colour = filled(sitter, self._group.sums, rows)
        return as_grey(colour) if self._group.channels == 1 else as_rgb(colour)


def filled(sums: Sums, ground: Sums, rows: slice) -> Array:
    """Some rows of a mean. Where its members do not reach, the mean of `ground` stands in."""
    some = sums.rows(rows)
    if sums.opaque:
        return some.mean()
    own, other, weight = some.mean(), ground.rows(rows).mean(), np.minimum(some.weight(), 1)
    if max(own.ndim, other.ndim) == 3:
        own, other, weight = as_rgb(own), as_rgb(other), as_rgb(weight)
    return other + (own - other) * weight
