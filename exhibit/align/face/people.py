"""What the `face` and `pair` aligners both ask of a face, and the options that set it."""

import numpy as np
from pydantic import Field

from exhibit.align.aligner import Aligner
from exhibit.align.face.confirm import Glimpse
from exhibit.align.face.find import Found, in_reading_order
from exhibit.align.face.landmarks import Landmarks
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array

MIN_MARK_DISTANCE = 1  # pixel

BANDS: dict[str, dict[str, float]] = {
    "smile": {"not smiling": 0, "smiling": 0.4},
    "turn": {"turned left": -180, "facing front": -8, "turned right": 8},
    "nod": {"chin down": -180, "level": -8, "chin up": 8},
    "tilt": {"tilted left": -180, "upright": -4, "tilted right": 4},
}
MEASURES = (*BANDS, "face_size")


class PeopleAligner(Aligner):
    max_turn: float = Field(
        30,
        ge=0,
        le=90,
        description="A head turned further than this to either side, in degrees, is set aside.",
    )
    min_size: float = Field(
        28,
        ge=0,
        le=10_000,
        description="A face narrower than this, in the source's pixels, is set aside.",
    )
    zoom: float = Field(
        1, ge=0.2, le=5, description="Above 1 closes in from the `framing`; below 1 stands back."
    )
    feather: float = Field(
        0.12,
        ge=0,
        le=0.5,
        description="How far in from its edges each photograph fades up, "
        "as a fraction of the canvas height.",
    )

    def vetted(self, face: Found) -> Landmarks | Unusable:
        if face.size < self.min_size:
            return Unusable(
                f"the face is too small to place reliably: {int(face.size)} pixels wide, "
                f"and min_size is {self.min_size:g}"
            )
        if isinstance(face, Glimpse):
            return Unusable(
                "the head is turned to profile, or the face is covered or unclear, "
                "so its features cannot be placed"
            )
        if abs(face.turn) > self.max_turn:
            return Unusable(
                f"the head is turned {np.ceil(abs(face.turn)):.0f} degrees, "
                f"and max_turn is {self.max_turn:g}"
            )
        return face


def picked(faces: list[Found], first: int, count: int) -> list[Found]:
    """So many faces in reading order, from the one that the user names."""
    last = first + count - 1
    if first < 1 or last > len(faces):
        were = "1 was" if len(faces) == 1 else f"{len(faces)} were"
        raise Unusable(f"the override asks for face {last}, but {were} found")
    return in_reading_order(faces)[first - 1 : last]


def marked(marks: Array) -> Landmarks:
    """A face from the user's points: both pupils in either order with the mouth, or left first."""
    across = marks[1] - marks[0]
    if np.hypot(*across) < MIN_MARK_DISTANCE:
        raise Unusable("the override puts both eyes in the same place")
    if len(marks) == 3:
        drop = np.linalg.det([across, marks[2] - marks[0]]) / np.hypot(*across)
        if abs(drop) < MIN_MARK_DISTANCE:
            raise Unusable("the override puts the mouth in line with the eyes")
        marks = marks if drop > 0 else marks[[1, 0, 2]]
    return Landmarks.from_marks(marks)


def measured(face: Landmarks, *, by_hand: bool) -> dict[str, float]:
    """The fields of one face. Points given by hand say nothing of its pose or smile."""
    fields = {"tilt": round(face.tilt, 1), "face_size": round(face.size)}
    if by_hand:
        return fields
    pose = {"turn": round(face.turn, 1), "nod": round(face.nod, 1), "smile": round(face.smile, 2)}
    return fields | pose
