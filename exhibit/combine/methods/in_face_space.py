"""What the methods of face space share: pictures that each have a shape, and named sitters."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from exhibit.combine.bands import PagedPlate
from exhibit.combine.facespace.flow import Reshaping
from exhibit.combine.facespace.space import Look
from exhibit.combine.group import Group
from exhibit.combine.methods.method import Method
from exhibit.combine.where import Where
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture

_COLOUR, _SHAPE = "colour:", "shape:"


def _sitter(given: Any) -> str | Where:
    if isinstance(given, Where) or (isinstance(given, dict) and given):
        return Where.model_validate(given)
    if not isinstance(given, str | int) or not str(given).strip() or "\0" in str(given):
        raise ValueError("expected a file, or a group such as {chamber: Senate}")
    return str(given).strip().replace("\\", "/")


Sitter = Annotated[str | Where, PlainValidator(_sitter)]


class InFaceSpace(Method):
    shape: bool = Field(
        True,
        description="Whether the landmarks of faces vary too. With `no`, or in a series that is "
        "not bent, only the colours do.",
    )

    @property
    def needs_members(self) -> bool:
        return True

    def fields(self) -> Iterator[str]:
        groups = (sitter for sitter in self.sitters() if isinstance(sitter, Where))
        return (path[-1] for group in groups for path in group.fields())

    def lacks_sitters(self, group: Group) -> bool:
        """True while a playing show has yet to draw them."""
        return len(group.singles) < len(self.sitters())

    def pictures(self, group: Group) -> dict[str, Picture]:
        labels = (key.removeprefix(_COLOUR) for key in group.layered if key.startswith(_COLOUR))
        return {label: _picture(group, label) for label in labels}


def layered(looks: Mapping[str, Look]) -> dict[str, Array]:
    """Looks by label, as `Method.layer` returns them."""
    shapes = {_SHAPE + label: each.shape for label, each in looks.items() if each.shape is not None}
    return {_COLOUR + label: each.colour for label, each in looks.items()} | shapes


def _picture(group: Group, label: str) -> Picture:
    plate, shape = group.plate(group.layered[_COLOUR + label]), group.layered.get(_SHAPE + label)
    if shape is None or group.shape is None:
        return plate
    return PagedPlate(plate.colour, plate.coverage, Reshaping.of(group.shape, shape))
