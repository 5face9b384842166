"""What the booth needs of whatever is in front of the camera: visitors, pages or a view."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from exhibit.core.geometry import Array
from exhibit.core.units import Size
from exhibit.sources.camera import Frame
from exhibit.stage.kiosk.messages import Joined, Reflection, Sight, Take


@dataclass(frozen=True)
class Taken:
    view: Callable[[float, Size], Array]
    """The picture on its way from how it was seen, at 0, to its place in the average, at 1."""
    keep: Callable[[], Joined]
    """Stores it. Once this returns it survives a power cut."""
    reflect: Callable[[Size], tuple[Reflection, ...]] | None = None
    """Slow. The face in the space of a curated series."""


class Photographer(Protocol):
    def has_room(self) -> bool: ...

    def observe(self, frame: Frame) -> Sight:
        """The slow look, on a thread of its own."""

    def view(self, frame: Frame, size: Size) -> Array:
        """The live view, within `size`."""

    def take(self, order: Take) -> Taken | None:
        """The best of the last moment's frames, if any will do."""

    def undo(self, code: str) -> bool: ...
