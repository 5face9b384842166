"""The directions in which a collection varies most."""

from typing import Literal

import numpy as np
from pydantic import Field

from exhibit.combine.facespace.fitting import SAMPLE, Fitted
from exhibit.combine.facespace.space import Look
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.in_face_space import InFaceSpace, layered
from exhibit.core.geometry import Array

_EXPLAINED = "explained"
_WHITE_PERCENTILE = 99.7
_FAINTEST = 1e-4  # of white: a component of shape alone is left grey


class Eigen(InFaceSpace):
    """The principal components, the strongest first. A caption can hold their `{variance}`."""

    keyword = "eigen"
    shorthand = "count"
    rereads = True
    most_members = SAMPLE
    caption = "{label} \N{MIDDLE DOT} {variance}"

    count: int = Field(6, ge=1, le=64, description="How many, up to one fewer than the images.")
    show: Literal["basis", "negatives", "mean"] = Field(
        "basis",
        description="`basis` gives each component around mid-grey, rescaled to be seen. "
        "`negatives` follows each with its negative. `mean` gives the mean plus and minus each.",
    )
    amount: float = Field(
        2,
        gt=0,
        le=10,
        description="How many standard deviations the shape moves, and with `mean` the colours.",
    )

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        fitted = Fitted(group, stack, self.count, self.shape)
        space = fitted.space
        steps = np.diag(self.amount * space.deviations)
        mean, *ends = fitted.looks(np.vstack([np.zeros(space.count), steps]))
        signs = {"": 1} if self.show == "basis" else {" plus": 1, " minus": -1}
        looks = {
            f"{number}{name}": self._shown(group, mean, end, sign)
            for number, end in enumerate(ends, 1)
            for name, sign in signs.items()
        }
        return layered(looks or {"mean": mean}) | {_EXPLAINED: space.explained}

    def words(self, group: Group, label: str) -> dict[str, str]:
        explained = group.layered[_EXPLAINED]
        share = explained[int(label.split()[0]) - 1] if len(explained) else 0
        return {"variance": f"{share:.1%}"}

    def _shown(self, group: Group, mean: Look, end: Look, sign: int) -> Look:
        def step(rows: slice) -> Array:
            return sign * (end.colour[rows] - mean.colour[rows])

        if self.show == "mean":
            colour = group.painted(lambda rows: mean.colour[rows] + step(rows))
        else:
            white = float(np.percentile(np.abs(group.sampled(step)), _WHITE_PERCENTILE))
            colour = group.painted(lambda rows: 0.5 + step(rows) / (2 * max(white, _FAINTEST)))
        if mean.shape is None or end.shape is None:
            return Look(colour)
        return Look(colour, mean.shape + sign * (end.shape - mean.shape))
