"""The `face` aligner."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import Field

from exhibit.align.aligner import Aligner, Hints
from exhibit.align.face import bend
from exhibit.align.face.find import find_faces
from exhibit.align.face.framing import Box, Frame, framed
from exhibit.align.face.landmarks import Landmarks, mean_face
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, moved, similarity
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement
from exhibit.core.units import Size

# In eye distances from the point between the pupils. Each is 4:5.
FRAMINGS: dict[str, Box] = {
    "face": (-1.36, -1.25, 1.36, 2.15),
    "head": (-1.92, -2.15, 1.92, 2.65),
    "portrait": (-2.0, -2.05, 2.0, 2.95),
    "half": (-4.8, -3.2, 4.8, 8.8),
}


@dataclass(frozen=True, eq=False)
class Sitter:
    image_size: Size
    points: Array


class Face(Aligner):
    """Aligns portraits by the face."""

    keyword = "face"
    shorthand = "warp"
    sample_size = 0

    warp: Literal["mesh", "eyes"] = Field("mesh", description="How each face is fitted.")

    def locate(self, source: Source, hints: Hints) -> list[Sitter]:
        faces = find_faces(source)
        if not faces:
            raise Unusable("no face was found")
        return [Sitter(source.size, max(faces, key=lambda face: face.size).points)]

    def reference(self, sample: Sequence[Sitter], aspect: float | None) -> Frame:
        frame = framed(FRAMINGS["portrait"], aspect, 1)
        if self.warp != "mesh":
            return frame
        return replace(frame, shape=bend.on_canvas(bend.anchors(), frame.to_canvas, frame.aspect))

    def place(self, found: Sitter, reference: Frame) -> Placement:
        face = Landmarks(found.points)
        fields = {name: getattr(face, name) for name in ("turn", "tilt", "nod", "smile")}
        if self.warp == "eyes":
            matrix = reference.to_canvas @ similarity(face.eyes, [[-0.5, 0], [0.5, 0]])
            return Placement(matrix, feather=0.08, fields=fields)
        points = face.points[:, :2]
        matrix = similarity(points[bend.features()], mean_face()[bend.features(), :2])
        origins = bend.origins(moved(matrix, points))
        spline = bend.on_canvas(origins, reference.to_canvas, reference.aspect)
        matrix = reference.to_canvas @ matrix
        return Placement(matrix, spline, feather=0.08, shape=spline.origins, fields=fields)
