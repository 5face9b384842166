"""No alignment but the frame itself."""

from collections.abc import Sequence
from statistics import median_high
from typing import Literal

from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.core.geometry import scale, shift, to_canvas
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement
from exhibit.core.units import Size


class Fit(Aligner):
    """Centres each whole image on the canvas."""

    keyword = "fit"
    shorthand = "mode"
    reads_pixels = False

    mode: Literal["cover", "contain", "stretch"] = Field(
        "cover",
        description="`cover` crops to fill the canvas, `contain` keeps all of each image, "
        "`stretch` distorts it to the canvas's shape.",
    )

    def locate(self, source: Source, hints: Hints) -> list[Size]:
        return [source.size]

    def reference(self, sample: Sequence[Size], aspect: float | None) -> Reference:
        aspect = aspect or median_high(width / height for width, height in sample)
        heights = (min(height, round(width / aspect)) for width, height in sample)
        return Reference(aspect, max(1, median_high(heights)))

    def place(self, found: Size, reference: Reference) -> Placement:
        wider = found[0] / found[1] / reference.aspect
        width, height = {
            "cover": (max(1, wider), max(1, 1 / wider)),
            "contain": (min(1, wider), min(1, 1 / wider)),
            "stretch": (1, 1),
        }[self.mode]
        centred = shift((1 - width) / 2, (1 - height) / 2) @ scale(width, height)
        return Placement(centred @ to_canvas(found))
