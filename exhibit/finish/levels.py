"""A straight stretch of the tones."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Toned
from exhibit.finish.finish import Channels, Finish, planes

_LEAST_RANGE = 0.02  # a flatter picture has nothing to stretch but noise


class Levels(Finish):
    """Stretches the tones to run from black to white, which an average never does by itself."""

    keyword = "levels"

    clip: float = Field(0.1, ge=0, le=25, description="The percentage lost at each end.")
    channels: Channels = Field(
        "lightness",
        description="`lightness` stretches all channels alike. `rgb` stretches each, "
        "which removes a colour cast.",
    )

    def apply(self, pictures: Sequence[Picture]) -> list[Picture]:
        seen = np.concatenate([picture.preview.covered()[::3] for picture in pictures])
        ends = [self.clip, 100 - self.clip]
        low, high = np.percentile(planes(seen[None], "rgb"), ends, axis=(1, 2)).astype(np.float32)
        if self.channels == "lightness":
            low, high = low.min(keepdims=True), high.max(keepdims=True)
        flat = high - low < _LEAST_RANGE
        low[flat], high[flat] = 0, 1

        def stretch(colour: Array, region: Region) -> Array:
            return ((colour - low) / (high - low)).clip(0, 1)

        return [Toned(picture, stretch) for picture in pictures]
