"""What every aligner does: locate in one image, find the series' reference, place on it."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from exhibit.core.geometry import Array
from exhibit.core.options import Operator
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement, Spline


@dataclass(frozen=True, slots=True)
class Hints:
    """What the user says of one image, in its pixels."""

    face: int | None = None
    """Which face to take, counted from 1 in reading order."""
    points: Array | None = None
    corners: Array | None = None
    """Of a sheet or a box: clockwise from its top left."""
    marks: Any = None
    """This file's entry from `Aligner.marks`."""


@dataclass(frozen=True, eq=False)
class Reference:
    """What a whole series is aligned to. An aligner subclasses it to hold more."""

    aspect: float
    height: int
    """The canvas height, in pixels, that suits the sources."""
    shape: Spline | None = None
    """The bend that every member shares anchors with. A mean is bent back to its own shape."""


class Aligner(Operator):
    """What `locate`, `reference` and `place` return is cached, so it must pickle and repeat."""

    sample_size: ClassVar[int] = 64
    """How many images the reference is found from. With 0 it never depends on the collection."""

    reads_pixels: ClassVar[bool] = True
    """False when `locate` needs only the size, and is too quick to be worth caching."""

    anchored: ClassVar[bool] = False
    """True when the sample must begin with the series' first image."""

    measures: ClassVar[tuple[str, ...]] = ()
    """The fields that its placements carry."""

    bands: ClassVar[Mapping[str, Mapping[str, float]]] = {}
    """For a measured number, names for its ranges by their lower edges, so `by` can use it bare."""

    def marks(self, files: Sequence[Path], folder: Path) -> dict[Path, Any]:
        """Reads what annotation files say of each image. Paths in options start from `folder`."""
        return {}

    @abstractmethod
    def locate(self, source: Source, hints: Hints) -> list[Any]:
        """Finds each thing to align in one image, or raises `Unusable` with the reason.

        An `Unusable` in the list stands for one thing of several that cannot be used.
        """

    @abstractmethod
    def reference(self, sample: Sequence[Any], aspect: float | None) -> Reference:
        """Finds the common frame from things located. `aspect` is the user's, if they gave one."""

    @abstractmethod
    def place(self, found: Any, reference: Any) -> Placement:
        """Puts one located thing on the reference, or raises `Unusable`."""
