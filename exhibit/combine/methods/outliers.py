"""What an average leaves out."""

import numpy as np
from pydantic import Field

from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.modes import USUAL_MODES, by_fit
from exhibit.combine.explorer.sheet import ContactSheet, Resemblance
from exhibit.combine.explorer.weights import Weighting
from exhibit.combine.methods.view import Blending


class Outliers(Blending):
    """The images that fit no mode of the group, each alone, the strangest first."""

    keyword = "outliers"
    shorthand = "count"
    reads_few = True

    count: int = Field(6, ge=1, le=100, description="How many images.")
    modes: int = Field(USUAL_MODES, ge=1, le=100, description="How many modes the group has.")
    likeness: Resemblance = Field(
        "shape", description="`shape` compares where edges run, and `colour` where colours lie."
    )

    def blends(self, sheet: ContactSheet) -> dict[str, Blend]:
        strangest = by_fit(sheet, np.arange(len(sheet)), self.modes, self.likeness)[::-1]
        return {
            str(rank): Blend(sheet, Weighting.even(member))
            for rank, member in enumerate(strangest[: self.count, None], 1)
        }
