"""Follows the person nearest the camera from frame to frame, by position alone."""

import math
import random
from collections.abc import Sequence

from exhibit.align.face.landmarks import Landmarks
from exhibit.core.units import Size
from exhibit.stage.kiosk.messages import Sight

# Face widths, as fractions of the frame's shorter side.
PRESENT = 0.07  # anyone smaller is in the background
NEAR = 0.1
_RIVAL = 0.75  # of the visitor's width: a second face this large is not in the background
_MAX_NOD = 40  # degrees; generous, as the camera is above some visitors and below others
_GONE = 2.0  # seconds unseen, after which whoever appears is someone else
_BLINK = 0.5  # seconds unseen that pass without a word
_JUMP = 0.55  # face widths that a head may move from one look to the next
_PACE = 1.5  # and further, for each second between them
_SIZE_CHANGE = 1.35
_STILL = 0.25  # face widths in the last half second


class Tracker:
    def __init__(self, max_turn: float, min_size: float) -> None:
        self._max_turn, self._min_size = max_turn, min_size
        self._track = random.getrandbits(48)  # so that a restart cannot repeat one
        self._seen = -math.inf
        self._last: Landmarks | None = None
        self._rested: tuple[Landmarks, float] | None = None
        self._sight = Sight()
        self.face: Landmarks | None = None
        """The visitor's, if it was in the latest frame."""

    def see(self, faces: Sequence[Landmarks], size: Size, now: float) -> Sight:
        """`faces` are the largest first."""
        faces = [face for face in faces if face.size >= PRESENT * min(size)]
        unseen = now - self._seen
        face = self._same(faces, unseen) if unseen < _GONE else None
        if face and faces[0].size * _RIVAL > face.size:
            face = None  # someone has stepped in front
        # Someone behind does not take over while the visitor only looks away.
        if not face and faces and (unseen >= _GONE or self._is_rival(faces[0], self._last)):
            face, self._track, self._rested = faces[0], self._track + 1, None
        self.face = face
        if face:
            self._last, self._seen = face, now
            rivals = [other for other in faces if other is not face and self._is_rival(other, face)]
            guidance = "one_at_a_time" if rivals else self._guidance(face, size)
            self._sight = Sight(self._track, guidance, self._is_still(face, now))
        elif unseen >= _GONE:
            self._sight, self._last = Sight(), None
        elif unseen > _BLINK:
            self._sight = Sight(self._track, "look_here")
        return self._sight

    @staticmethod
    def _is_rival(face: Landmarks, visitor: Landmarks | None) -> bool:
        return not visitor or face.size > _RIVAL * visitor.size

    def _same(self, faces: Sequence[Landmarks], unseen: float) -> Landmarks | None:
        if not (last := self._last):
            return None
        reach = last.size * (_JUMP + _PACE * min(unseen, _BLINK))
        alike = [face for face in faces if 1 / _SIZE_CHANGE < face.size / last.size < _SIZE_CHANGE]
        nearest = min(alike, key=lambda face: math.dist(face.centre, last.centre), default=None)
        return nearest if nearest and math.dist(nearest.centre, last.centre) < reach else None

    def _guidance(self, face: Landmarks, size: Size) -> str | None:
        if face.size < max(NEAR * min(size), self._min_size):
            return "closer"
        outline = face.points[:, :2]
        if (outline < 0).any() or (outline > size).any():
            return "step_back"
        if abs(face.turn) > self._max_turn or abs(face.nod) > _MAX_NOD:
            return "look_here"
        return None

    def _is_still(self, face: Landmarks, now: float) -> bool:
        if not self._rested or math.dist(face.centre, self._rested[0].centre) > _STILL * face.size:
            self._rested = face, now
        return now - self._rested[1] >= 0.5
