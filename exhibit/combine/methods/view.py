"""A view saved from the explorer: its gestures, made again on the series as it now is."""

from abc import abstractmethod
from typing import Annotated

from pydantic import Field, field_validator

from exhibit.combine.explorer.blending import Blend, bent, plate_of
from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.combine.explorer.steps import MOST_STEPS, STEPS, Drag, Pin, Step
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.method import Method
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array
from exhibit.core.options import ONE_OR_MANY, one_of, refusal
from exhibit.core.picture import Picture


class Blending(Method):
    """A method whose pictures are weighted means, chosen on thumbnails."""

    @property
    def needs_members(self) -> bool:
        return True

    @abstractmethod
    def blends(self, sheet: ContactSheet) -> dict[str, Blend]:
        """By label."""

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        sheet = stack.contact_sheet()
        by_key = {member.key: index for index, member in enumerate(stack.members)}
        indices = [by_key[key] for key in sheet.keys.astype(str)]

        def layer_of(row: int) -> Layer:
            return stack.layer(indices[row])

        layered = {}
        for label, blend in self.blends(sheet).items():
            total = blend.developed(group.size, layer_of, stack.run, group.blank)
            layered[label] = bent(total, blend.bend(), group.blank)
        return layered

    def pictures(self, group: Group) -> dict[str, Picture]:
        return {label: plate_of(total, None, group.blank) for label, total in group.layered.items()}


class View(Blending):
    """A weighted average, steered by the gestures that `exhibit explore` saves."""

    keyword = "view"
    shorthand = "steps"

    steps: Annotated[tuple[Annotated[Step, one_of(STEPS)], ...], ONE_OR_MANY] = Field(
        (),
        max_length=MOST_STEPS,
        description="In order, each one of `sharpen`, `colour`, `line`, `pin`, `drag`, `split` "
        "and `breadth`.",
    )

    @field_validator("steps")
    @classmethod
    def _drags_follow_pins(cls, steps: tuple[Step, ...]) -> tuple[Step, ...]:
        pins = 0
        for position, step in enumerate(steps):
            pins += isinstance(step, Pin)
            if isinstance(step, Drag) and step.pin > pins:
                raise refusal((position,), f"no earlier step sets pin {step.pin}")
        return steps

    def blends(self, sheet: ContactSheet) -> dict[str, Blend]:
        outlook = Trail(sheet).at(self.steps)
        modes = {str(number): mode.blend for number, mode in enumerate(outlook.modes, 1)}
        return modes or {"": outlook.blend}
