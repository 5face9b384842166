"""What every method does: turn a group into pictures, without ever reading a file."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from exhibit.combine.moments import Totals
from exhibit.combine.sums import Sums
from exhibit.core.geometry import Array
from exhibit.core.options import Operator
from exhibit.core.picture import Picture, Plate
from exhibit.core.placement import Spline

_FULL_COVERAGE = 0.5  # half a layer's weight is enough to show a pixel solid


@dataclass(frozen=True)
class Group:
    totals: Totals
    shape: Spline | None
    """The reference shape that its members were bent to, if any."""

    @property
    def sums(self) -> Sums:
        return self.totals["value"]

    def plate(self, colour: Array) -> Plate:
        """Pixels on the group's canvas as a picture, bent to the group's own mean shape."""
        weight, coverage = self.sums.weight(), None
        if not isinstance(weight, float) and weight.min() < _FULL_COVERAGE:
            coverage = np.minimum(weight / _FULL_COVERAGE, 1)
            if (reached := weight > 0).any():  # a neutral ground, for viewers that ignore coverage
                colour[~reached] = np.median(colour[reached][::17], axis=0)
        own = self.sums.mean_shape()
        if self.shape is None or own is None:
            return Plate(colour, coverage)
        return Plate(colour, coverage, replace(self.shape, anchors=own, origins=self.shape.anchors))


class Method(Operator):
    moments: ClassVar[tuple[str, ...]] = ()
    """The sums that it needs besides `value`."""

    needs_members: ClassVar[bool] = False
    """True if sums are not enough, so that it cannot work on visitors."""

    @abstractmethod
    def pictures(self, group: Group) -> dict[str, Picture]:
        """By label. A method that makes a single picture labels it with the empty string."""
