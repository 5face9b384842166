"""The plain average, and the options of every method that starts from one."""

from collections.abc import Iterator
from typing import Annotated, ClassVar, Literal

from pydantic import AfterValidator, Field

from exhibit.combine.group import Group, Stack
from exhibit.combine.member import M, Member
from exhibit.combine.methods.method import Method
from exhibit.combine.tables import levels
from exhibit.combine.weighting import add_weighted, divide, exposed
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.names import field_name
from exhibit.core.picture import Picture
from exhibit.core.pixels import as_grey

_EXPOSURE_SIDE = 64


class Averaging(Method):
    weight: Annotated[str, AfterValidator(field_name)] | None = Field(
        None,
        description="A field that says how much each image counts. "
        "An image with no positive number there is left out.",
    )
    exposure: Literal["keep", "match"] = Field(
        "keep", description="`match` first makes each image as bright as the group's mean."
    )

    linear: ClassVar[bool] = False
    """True if it averages light, not sRGB values."""

    @property
    def needs_members(self) -> bool:
        return self.weight is not None or self.exposure == "match"

    def fields(self) -> Iterator[str]:
        yield from filter(None, [self.weight])

    def usable(self, members: list[M]) -> list[M]:
        return [each for each in members if self._weight(each) > 0] if self.weight else members

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        usual = as_grey(group.reduced(group.mean, _EXPOSURE_SIDE))
        weights = [self._weight(member) for member in stack.members]
        heaviest = max(weights)

        def part(index: int) -> tuple[Layer, float, Array]:
            layer, share = stack.layer(index), weights[index] / heaviest
            if self.exposure == "match":
                return layer, share, exposed(layer, usual, self.linear)
            return layer, share, levels(layer.pixels.dtype, self.linear)

        mean = group.canvas()
        divide(mean, add_weighted(mean, stack.run(part, range(len(weights))), group.blank))
        return {"": mean}

    def mean(self, group: Group, rows: slice) -> Array:
        if self.needs_members:
            return group.layered[""][rows]
        return group.totals["light" if self.linear else "value"].rows(rows).mean()

    def _weight(self, member: Member) -> float:
        if not self.weight:
            return 1
        value = member.fields.get(self.weight)
        return (value and value.number) or 0


class Mean(Averaging):
    """Each pixel is the mean of the images that reach it, so borders never darken."""

    keyword = "mean"

    def pictures(self, group: Group) -> dict[str, Picture]:
        return super().pictures(group) if self.needs_members else {"": group.mean_plate()}
