"""The `pair` aligner: two people side by side, as in a wedding announcement."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from pydantic import Field

from exhibit.align.aligner import Hints
from exhibit.align.face.bend import Bender
from exhibit.align.face.find import RIVAL, Found, find_faces
from exhibit.align.face.framing import FRAMINGS, Frame, Framing, framed, usual_extent
from exhibit.align.face.landmarks import Landmarks
from exhibit.align.face.people import BANDS, MEASURES, PeopleAligner, marked, measured, picked
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, moved, rotation, similarity
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement
from exhibit.core.units import Size

MIN_PARTNER = 0.5  # of the larger face's width; a smaller one is in the background
# Between seats, in face units: from cheek to cheek, to as far as leaves the faces worth seeing.
MIN_GAP, MAX_GAP = 2.6, 12
_SIDES = ("left", "right")


@dataclass(frozen=True, eq=False)
class Couple:
    left: Landmarks
    right: Landmarks
    image_size: Size
    by_hand: bool = False

    @property
    def seats(self) -> Array:
        """The point between each one's pupils."""
        return np.array([self.left.eyes.mean(axis=0), self.right.eyes.mean(axis=0)])

    @property
    def across(self) -> Array:
        """From the left seat to the right, in face units, with the photograph stood upright."""
        facing = np.exp(1j * np.radians([self.left.tilt, self.right.tilt])).sum()
        quarter_turns = round(float(np.angle(facing, deg=True)) / 90)
        left, right = moved(rotation(-90 * quarter_turns), self.seats)
        return (right - left) / np.mean([self.left.eye_distance, self.right.eye_distance])

    @property
    def gap(self) -> float:
        return float(np.hypot(*self.across))

    @property
    def slope(self) -> float:
        """In degrees, positive when the right-hand face is the lower."""
        return float(np.degrees(np.arctan2(*self.across[::-1])))


@dataclass(frozen=True, eq=False)
class PairFrame(Frame):
    seats: Array = field(kw_only=True)
    """In face units."""


class Pair(PeopleAligner):
    """Places two people side by side. Whoever is on the left stays on the left."""

    keyword = "pair"
    measures = ("gap", "slope", *(f"{side}_{name}" for side in _SIDES for name in MEASURES))
    bands = {f"{side}_{name}": BANDS[name] for side in _SIDES for name in BANDS}
    shorthand = "warp"

    warp: Literal["mesh", "rigid"] = Field(
        "mesh",
        description="`rigid` turns and scales the photograph until both faces are in place. "
        "`mesh` then bends the features of each into place too.",
    )
    framing: Framing = Field(
        "portrait",
        description="From close to far: `face`, `head`, `portrait` (hair and shoulders), `half` "
        "(to the waist), or `whole` for all of the usual photograph.",
    )
    max_turn: float = Field(
        45,
        ge=0,
        le=90,
        description="A pair is set aside if either head is turned further than this, in degrees.",
    )
    max_slope: float = Field(
        40,
        ge=0,
        le=90,
        description="A pair is set aside if the line between the faces is steeper, in degrees.",
    )

    def locate(self, source: Source, hints: Hints) -> list[Couple]:
        if hints.points is not None:
            if len(hints.points) not in (4, 6):
                raise Unusable(
                    "the override must give four points, both eyes of each person, "
                    "or six with each mouth"
                )
            one, other = map(marked, np.split(np.asarray(hints.points, float), 2))
        elif hints.face is not None:
            one, other = map(self._usable, picked(find_faces(source), hints.face, 2))
        else:
            one, other = map(self._usable, _foremost_two(find_faces(source, 2)))

        couple = Couple(one, other, source.size, by_hand=hints.points is not None)
        if couple.across[0] < 0:
            couple = replace(couple, left=other, right=one)
        if couple.gap < 1:
            raise Unusable("the two faces are in the same place")
        if abs(couple.slope) > self.max_slope and not couple.by_hand:
            raise Unusable(
                f"one face is above the other, at {np.ceil(abs(couple.slope)):.0f} degrees, "
                f"and max_slope is {self.max_slope:g}"
            )
        return [couple]

    def reference(self, sample: Sequence[Couple], aspect: float | None) -> PairFrame:
        gap = np.clip(np.median([couple.gap for couple in sample]), MIN_GAP, MAX_GAP)
        slope = float(np.median([couple.slope for couple in sample]))
        seats = moved(rotation(slope), [[-gap / 2, 0], [gap / 2, 0]])
        if self.framing == "whole":
            box = usual_extent(
                [(each.image_size, similarity(each.seats, seats)) for each in sample]
            )
        else:
            left, top, right, bottom = FRAMINGS[self.framing]
            x, y = np.abs(seats[0])
            box = left - x, top - y, right + x, bottom + y
        frame = framed(box, aspect, self.zoom)
        shape = Bender(seats).at_rest(frame) if self.warp == "mesh" else None
        return PairFrame(frame.aspect, frame.height, shape, to_canvas=frame.to_canvas, seats=seats)

    def place(self, found: Couple, reference: PairFrame) -> Placement:
        matrix = similarity(found.seats, reference.seats)
        faces = {"left": found.left, "right": found.right}
        fields = {"gap": round(found.gap, 1), "slope": round(found.slope, 1)} | {
            f"{side}_{name}": value
            for side, face in faces.items()
            for name, value in measured(face, by_hand=found.by_hand).items()
        }
        rigid = Placement(reference.to_canvas @ matrix, feather=self.feather, fields=fields)
        if self.warp == "rigid":
            return rigid
        landmarks = [moved(matrix, face.points[:, :2]) for face in faces.values()]
        bend = Bender(reference.seats).bent(landmarks, reference)
        return replace(rigid, bend=bend, shape=bend.origins)

    def _usable(self, found: Found) -> Landmarks:
        face = self.vetted(found)
        if isinstance(face, Unusable):
            raise Unusable(f"of one of the two, {face}")
        return face


def _foremost_two(faces: list[Found]) -> list[Found]:
    if not faces:
        raise Unusable("no face was found")
    if len(faces) == 1:
        raise Unusable("only one face was found, and a pair needs two")
    if faces[1].size < MIN_PARTNER * faces[0].size:
        raise Unusable("only one face is in the foreground, and a pair needs two")
    if len(faces) > 2 and faces[2].size > RIVAL * faces[1].size:
        raise Unusable("there are more than two people; an override can say which are the pair")
    return faces[:2]
