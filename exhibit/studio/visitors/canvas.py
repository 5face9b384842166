"""What the first visitor fixes for all who follow: the frame that they are summed in."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from exhibit.align.face.aligner import Face
from exhibit.align.face.framing import Frame
from exhibit.core.errors import Mistake
from exhibit.core.placement import Spline
from exhibit.core.units import Size, fitted
from exhibit.show.model import Show


@dataclass(frozen=True, eq=False)
class Canvas:
    settings: dict[str, Any]
    """As a show file would give them."""
    size: Size
    reference: Frame

    @classmethod
    def of(cls, show: Show, name: str) -> "Canvas":
        series, face = show.series[name], show.series[name].align
        if not series.has_visitors or not isinstance(face, Face):
            raise Mistake(f"'{name}' has no visitors: that takes a `camera` with `align: face`")
        if face.framing == "whole":
            message = (
                "`framing: whole` depends on the collection, and visitors need a frame that "
                "never changes. Use face, head, portrait or half"
            )
            raise Mistake(show.located(("series", name, "align"), message))
        reference = face.reference([], series.aspect)
        size = fitted(reference.aspect, series.master)
        settings = {
            "framing": face.framing,
            "zoom": face.zoom,
            "warp": face.warp,
            "aspect": round(reference.aspect, 6),
            "master": "{}x{}".format(*size),
        }
        return cls(settings, size, reference)

    def following(self, stored: dict[str, Any], show: Show, name: str, place: object) -> "Canvas":
        """The stored frame, which holds even if a later release draws these settings otherwise."""
        changed = [key for key, value in stored["settings"].items() if self.settings[key] != value]
        if changed:
            were = " and ".join(f"`{key}: {stored['settings'][key]}`" for key in changed)
            message = (
                f"the visitors in {place} were summed with {were}, and sums cannot be framed "
                "again. Nothing was changed. Put that back, or start afresh with another --data DIR"
            )
            key = changed[0] if changed[0] in ("aspect", "master") else "align"
            raise Mistake(show.located(("series", name, key), message))
        shape = None
        if stored["anchors"]:
            anchors = np.array(stored["anchors"])
            shape = Spline(anchors, anchors, self.reference.aspect, stored["stiffness"])
        frame = replace(self.reference, shape=shape, to_canvas=np.array(stored["to_canvas"]))
        return replace(self, reference=frame)

    def stored(self) -> dict[str, Any]:
        shape = self.reference.shape
        return {
            "settings": self.settings,
            "to_canvas": self.reference.to_canvas.tolist(),
            "anchors": shape and shape.anchors.tolist(),
            "stiffness": shape and shape.stiffness,
        }
