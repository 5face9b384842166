"""Pages layered as ink, after Idris Khan."""

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.methods.method import Group, Method
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Plate, Toned
from exhibit.core.pixels import as_grey

_PAPER_PERCENTILE = 90  # margins are the lightest tenth of a mean of pages
_DEEP_PERCENTILE = 99  # of the inked area: the density that counts as "repeated"
_ABSORBANCE = 4.0  # at that density, which lets through 2% of the light
_LEAST_DENSITY = 0.02  # below this a stack is blank, and its noise must not be raised to black


class Palimpsest(Method):
    """Pages layer as ink: repeated marks go deep black, and single ones stay as traces."""

    keyword = "palimpsest"
    shorthand = "depth"

    depth: float = Field(1, gt=0, le=10, description="How much ink: 2 is darker, 0.5 paler.")

    def pictures(self, group: Group) -> dict[str, Picture]:
        mean = group.plate(group.sums.mean())
        seen = mean.preview.covered()
        paper = np.maximum(np.percentile(seen[::7], _PAPER_PERCENTILE, axis=0), 1e-3)
        paper = paper.astype(np.float32)
        density = as_grey(1 - seen[None] / paper)
        inked = density[density > max(density.max() / 50, 1e-4)]
        deep = max(np.percentile(inked, _DEEP_PERCENTILE) if inked.size else 0, _LEAST_DENSITY)

        def absorb(colour: Array, region: Region) -> Array:
            """Beer and Lambert's law, on a density that no longer depends on the page count."""
            ink = np.maximum(1 - colour / paper, 0) / np.float32(deep)
            return paper * cv2.exp(-_ABSORBANCE * self.depth * ink * (0.35 + 0.65 * ink))

        if mean.coverage is not None:  # where no page reaches there is bare paper
            mean = Plate(mean.draw(Region.whole(mean.colour.shape[1::-1])).over(tuple(paper)))
        return {"": Toned(mean, absorb)}
