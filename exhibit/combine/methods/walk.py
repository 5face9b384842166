"""A round of faces that nobody has."""

from pydantic import Field

from exhibit.combine.facespace.fitting import SAMPLE, Fitted
from exhibit.combine.facespace.paths import loop
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.in_face_space import InFaceSpace, layered
from exhibit.core.geometry import Array


class Walk(InFaceSpace):
    """Steps along a smooth closed path through the space, which play as one endless morph."""

    keyword = "walk"
    shorthand = "steps"
    rereads = True
    most_members = SAMPLE
    flows = True

    steps: int = Field(24, ge=3, le=120, description="More steps make a longer path.")
    count: int = Field(30, ge=1, le=SAMPLE, description="How many components it moves along.")
    amount: float = Field(
        0.7, gt=0, le=4, description="How far it keeps from the mean. A typical image is at 1."
    )
    seed: int = Field(0, ge=0, description="Another seed takes another path.")

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        fitted = Fitted(group, stack, self.count, self.shape)
        path = loop(fitted.space.count, self.steps, self.seed)
        looks = fitted.looks(self.amount * path * fitted.space.deviations)
        return layered({str(number): look for number, look in enumerate(looks, 1)})
