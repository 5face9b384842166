"""How much the images differ, place by place."""

from collections.abc import Iterable
from functools import cache, partial
from typing import Literal

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.group import Group
from exhibit.combine.methods.method import Scaled
from exhibit.core.geometry import Array
from exhibit.core.picture import Picture

_WHITE_PERCENTILE = 99.5
_LEAST_WHITE = (2 / 255) ** 2  # so that rounding alone is never shown as variety


class Variance(Scaled):
    """The sample variance: dark where the images agree, and bright where they are free."""

    keyword = "variance"
    shorthand = "view"
    moments = ("square",)

    view: Literal["channels", "map"] = Field(
        "channels",
        description="`channels` shows red, green and blue each by itself. `map` shows their mean "
        "on a scale from black through purple and orange to white.",
    )
    white: float | None = Field(
        None,
        gt=0,
        le=1,
        description="The variance that is shown as white, of values that run from 0 to 1. "
        "By default, nearly the largest in the picture.",
    )

    def measure(self, groups: Iterable[Group]) -> float:
        if self.white:
            return self.white
        samples = (group.sampled(partial(self._variance, group)) for group in groups)
        return max(_LEAST_WHITE, *(float(np.percentile(s, _WHITE_PERCENTILE)) for s in samples))

    def pictures(self, group: Group) -> dict[str, Picture]:
        white = self.scale(group)

        def paint(rows: slice) -> Array:
            shown = np.minimum(self._variance(group, rows) / white, 1)
            if self.view == "channels":
                return shown
            return _heat()[np.rint(shown * (len(_heat()) - 1)).astype(np.intp)]

        return {"": group.plate(group.painted(paint))}

    def _variance(self, group: Group, rows: slice) -> Array:
        values = group.sums.rows(rows)
        # In double precision, since the two terms nearly cancel.
        spread = group.totals["square"].rows(rows).mean(np.float64) - values.mean(np.float64) ** 2
        count = np.asarray(values.weight(np.float64))
        bessel = np.where(count > 1, count / np.maximum(count - 1, 1e-6), 0)
        spread *= bessel[..., None] if spread.ndim == 3 else bessel
        variance = np.maximum(spread, 0, dtype=np.float32)
        if self.view == "map" and variance.ndim == 3:
            return cv2.transform(variance, np.full((1, 3), 1 / 3))
        return variance


@cache
def _heat() -> Array:
    """The magma scale of Smith and van der Walt, in steps too fine to show as bands."""
    coarse = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_MAGMA)
    return cv2.resize(coarse[..., ::-1].astype(np.float32) / 255, (1, 4096))[:, 0]
