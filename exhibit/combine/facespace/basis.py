"""A space that is drawn ahead, so that a new face is placed in it without reading any member."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.combine.components import Components
from exhibit.combine.facespace.fitting import Fitted
from exhibit.combine.facespace.paths import doublings
from exhibit.combine.facespace.space import Look, coordinates
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_grey, as_rgb, size_of

_FURTHEST = 0.9  # standard deviations along each component, as a root mean square


@dataclass(frozen=True)
class Basis:
    centre: Array
    axes: Array
    shape_scale: Array
    deviations: Array
    thumbnail: Array
    """Any one of those that it was fitted on, for its size and channels."""
    colours: Array
    """The mean, then one standard deviation's step along each component."""
    shapes: Array
    """Likewise."""

    @classmethod
    def of(cls, fitted: Fitted) -> "Basis":
        space = fitted.space
        mean, *ends = fitted.looks(np.vstack([np.zeros(space.count), np.diag(space.deviations)]))
        colours = np.empty((1 + len(ends), *mean.colour.shape), np.float16)
        shapes = np.array([look.shape for look in (mean, *ends)])
        colours[0], shapes[1:] = mean.colour, shapes[1:] - shapes[0]
        for number, end in enumerate(ends, 1):
            colours[number] = end.colour - mean.colour
        fit = space.components.centre, space.components.axes, space.shape_scale, space.deviations
        return cls(*fit, fitted.thumbnails[0].copy(), colours, shapes)

    @property
    def mean(self) -> Look:
        return Look(self.colours[0].astype(np.float32), self.shapes[0])

    def reconstructions(self, face: Look) -> Iterator[tuple[int, Look]]:
        """With 0, 1, 2, 4 ... components, each after that number, and no stranger than a member."""
        small = cv2.resize(face.colour, size_of(self.thumbnail), interpolation=cv2.INTER_AREA)
        small = as_grey(small) if self.thumbnail.ndim == 2 else as_rgb(small)
        components = Components(self.centre, self.axes)
        point = coordinates(Look(small, face.shape), components, self.shape_scale)
        colour, shape = np.zeros(self.colours.shape[1:], np.float32), np.zeros_like(self.shapes[0])
        for count, amount in enumerate([1, *plausible(point, self.deviations)]):
            colour = cv2.scaleAdd(self.colours[count].astype(np.float32), amount, colour)
            shape = shape + amount * self.shapes[count]
            if count in doublings(len(point)):
                yield count, Look(colour, shape)


def plausible(point: Array, deviations: Array) -> Array:
    """In standard deviations, the nearest point that is no further out than members are.

    A face in other light lies far out along the weak components, where pictures are all ghosts.
    """
    for ridge in np.append(0, np.geomspace(1e-4, 1e4, 100)) * np.square(deviations[:1]).sum():
        amounts = point * deviations / (deviations**2 + ridge)
        if amounts @ amounts <= _FURTHEST**2 * len(point):
            break
    return amounts
