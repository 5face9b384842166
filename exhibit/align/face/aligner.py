"""The `face` aligner: one face to a picture, on a reference shape that never changes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
from pydantic import Field

from exhibit.align.aligner import Hints
from exhibit.align.face.bend import Bender, features
from exhibit.align.face.find import find_faces, in_reading_order
from exhibit.align.face.framing import FRAMINGS, Frame, Framing, framed, usual_extent
from exhibit.align.face.landmarks import Landmarks, mean_face
from exhibit.align.face.people import BANDS, MEASURES, PeopleAligner, marked, measured, picked
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, affine, moved, similarity
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement
from exhibit.core.units import Size


@dataclass(frozen=True, eq=False)
class Portrait:
    face: Landmarks
    image_size: Size
    by_hand: bool = False


class Face(PeopleAligner):
    """Finds the face in each image, and brings its features to the same places."""

    keyword = "face"
    measures = MEASURES
    bands = BANDS
    shorthand = "warp"

    warp: Literal["mesh", "eyes", "eyes-mouth"] = Field(
        "mesh",
        description="`mesh` bends every feature into place. `eyes` only turns and scales, to "
        "match the pupils. `eyes-mouth` also stretches, to match the mouth, as Galton did.",
    )
    framing: Framing = Field(
        "portrait",
        description="From close to far: `face`, `head`, `portrait` (hair and shoulders), `half` "
        "(to the waist), or `whole` for all of the usual photograph.",
    )
    faces: Literal["largest", "all"] = Field(
        "largest", description="`all` takes every face of a group photograph or a yearbook sheet."
    )

    @property
    def sample_size(self) -> int:  # type: ignore[override]
        return PeopleAligner.sample_size if self.framing == "whole" else 0

    def locate(self, source: Source, hints: Hints) -> list[Portrait | Unusable]:
        if hints.points is not None:
            if len(hints.points) not in (2, 3):
                raise Unusable(
                    "the override must give two points, the eyes, or three with the mouth"
                )
            return [Portrait(marked(np.asarray(hints.points, float)), source.size, by_hand=True)]

        only_largest = self.faces == "largest" and hints.face is None
        found = find_faces(source, 1 if only_largest else None)
        if not found:
            raise Unusable("no face was found")
        if hints.face is not None:
            found = picked(found, hints.face, 1)
        faces = [
            self.vetted(face) for face in (found[:1] if only_largest else in_reading_order(found))
        ]
        if len(faces) == 1 and isinstance(faces[0], Unusable):
            raise faces[0]
        return [
            face if isinstance(face, Unusable) else Portrait(face, source.size) for face in faces
        ]

    def reference(self, sample: Sequence[Portrait], aspect: float | None) -> Frame:
        if self.framing == "whole":
            box = usual_extent([(each.image_size, self._fitted(each.face)) for each in sample])
        else:
            box = FRAMINGS[self.framing]
        frame = framed(box, aspect, self.zoom)
        return replace(frame, shape=_bender().at_rest(frame)) if self.warp == "mesh" else frame

    def place(self, found: Portrait, reference: Frame) -> Placement:
        matrix = self._fitted(found.face)
        fields = measured(found.face, by_hand=found.by_hand)
        rigid = Placement(reference.to_canvas @ matrix, feather=self.feather, fields=fields)
        if self.warp != "mesh":
            return rigid
        bend = _bender().bent([moved(matrix, found.face.points[:, :2])], reference)
        return replace(rigid, bend=bend, shape=bend.origins)

    def _fitted(self, face: Landmarks) -> Array:
        """From source pixels to face units."""
        mean = Landmarks(mean_face())
        if self.warp == "eyes":
            return similarity(face.eyes, mean.eyes)
        if self.warp == "eyes-mouth":
            return affine(face.marks, mean.marks)
        return similarity(face.points[features(), :2], mean.points[features(), :2])


@cache
def _bender() -> Bender:
    return Bender(seats=np.zeros((1, 2)))
