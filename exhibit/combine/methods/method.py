"""What every method does: turn a group into pictures, without ever reading a file."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, ClassVar

from pydantic import PrivateAttr

from exhibit.combine.group import Group, Stack
from exhibit.combine.member import M
from exhibit.combine.where import Where
from exhibit.core.geometry import Array
from exhibit.core.options import Operator
from exhibit.core.picture import Picture

__all__ = ["Group", "Method", "Scaled"]


class Method(Operator):
    moments: ClassVar[tuple[str, ...]] = ()
    """The sums that it needs besides `value`."""

    rereads: ClassVar[bool] = False
    """True if `layer` reads members more than once, or in bands, so they are kept on scratch."""

    reads_few: ClassVar[bool] = False
    """True if `layer` reads only a few members, so that none is worth keeping on scratch."""

    most_members: ClassVar[int | None] = None
    """How many of a group its stack holds at most. They are chosen by content."""

    caption: ClassVar[str] = ""
    """For a work that has none of its own."""

    flows: ClassVar[bool] = False
    """True if its pictures are steps of one movement, so that by default none is held."""

    @property
    def needs_members(self) -> bool:
        """True if sums are not enough, so that `layer` is called and it cannot work on visitors."""
        return self.rereads

    def fields(self) -> Iterator[str]:
        """The fields that it reads."""
        yield from ()

    def usable(self, members: list[M]) -> list[M]:
        """Those that it can layer. The others join none of its groups."""
        return members

    def singled_out(self, members: Sequence[M]) -> list[M]:
        """A few members that it would like to see alone, in `Group.singles`."""
        return []

    def sitters(self) -> list[str | Where | None]:
        """Files and groups whose sums end `Group.singles`. None is all that the work selects."""
        return []

    def words(self, group: Group, label: str) -> dict[str, str]:
        """What the caption of one picture can say besides the usual, by name."""
        return {}

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        """The slow part, which reads the members. What it makes comes back in `Group.layered`."""
        return {}

    def alike(self, groups: Sequence[Callable[[], Group]]) -> "Method":
        """The method with one tone scale for all these groups, so that they can be compared."""
        return self

    def pictures(self, group: Group) -> dict[str, Picture]:
        """By label. A method that makes a single picture labels it with the empty string."""
        return {label: group.plate(colour) for label, colour in group.layered.items()}


class Scaled(Method):
    """A method that fits its tones to what it is given."""

    _shared: Any = PrivateAttr(None)

    @abstractmethod
    def measure(self, groups: Iterable[Group]) -> Any:
        """One tone scale for some groups."""

    def scale(self, group: Group) -> Any:
        return self.measure([group]) if self._shared is None else self._shared

    def alike(self, groups: Sequence[Callable[[], Group]]) -> Method:
        copy = self.model_copy()
        copy._shared = self.measure(group() for group in groups) if groups else None
        return copy
