"""Registers views of one place: a hand-held burst, a drifting webcam, the frames of a pan."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import xxhash
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.features.chain import joined, largest_chain
from exhibit.align.features.motion import Motion
from exhibit.align.features.view import Unpacked, View, view_of
from exhibit.align.fit import Fit
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement


@dataclass(frozen=True, eq=False, kw_only=True)
class KeyViews(Reference):
    """Each matrix leads from a view's thumbnail to the canvas."""

    keys: list[tuple[View, Array]]
    known: dict[int, Array]
    """The views of the sample, by fingerprint, so that none is matched twice."""


class Features(Aligner):
    """Registers views of one place on the first of them, and sets aside other pictures."""

    keyword = "features"
    shorthand = "motion"
    sample_size = 48
    anchored = True

    motion: Motion = Field(
        "auto",
        description="How a view may move: `shift`, `rigid` (also turn), `similarity` (also zoom), "
        "`affine` or `perspective`. `auto` takes the simplest that the matches support.",
    )
    rim: float = Field(
        0.12,
        ge=0,
        le=0.35,
        description="The share of the height, at the top and at the bottom, that may hold a "
        "burnt-in caption and so cannot decide a match.",
    )

    def locate(self, source: Source, hints: Hints) -> list[View]:
        return [view_of(source)]

    def reference(self, sample: Sequence[View], aspect: float | None) -> KeyViews:
        chain = largest_chain([Unpacked(view, self.rim) for view in sample], self.motion)
        anchor = sample[chain.keys[0]]
        frame = Fit().reference([anchor.source_size], aspect)
        to_canvas = Fit().place(anchor.source_size, frame).matrix @ anchor.to_source
        matrices = {index: to_canvas @ matrix for index, matrix in chain.matrices.items()}
        return KeyViews(
            frame.aspect,
            frame.height,
            keys=[(sample[index], matrices[index]) for index in chain.keys],
            known={_fingerprint(sample[index]): matrix for index, matrix in matrices.items()},
        )

    def place(self, found: View, reference: KeyViews) -> Placement:
        matrix = reference.known.get(_fingerprint(found))
        if matrix is None:
            keys = [(Unpacked(key, self.rim), onward) for key, onward in reference.keys]
            if not (link := joined(Unpacked(found, self.rim), keys, self.motion)):
                raise Unusable("does not match the other views of the place")
            matrix = link.matrix
        matrix = matrix @ np.linalg.inv(found.to_source)
        return Placement(matrix / matrix[2, 2])


def _fingerprint(view: View) -> int:
    return xxhash.xxh3_64_intdigest(view.thumbnail)
