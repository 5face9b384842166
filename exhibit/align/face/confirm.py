"""Decides whether a sighting is a face, and whether its landmarks can be trusted.

The mesh network draws a face on anything: a watch, a profile, a head upside down. What gives a
wrong mesh away is that it changes when the picture is mirrored, and that the detector, shown the
same place, puts the features elsewhere.
"""

from dataclasses import dataclass, replace

import numpy as np

from exhibit.align.face.detect import MESH_MARGIN, Sighting, sightings
from exhibit.align.face.landmarks import Landmarks, twins
from exhibit.align.face.mesh import NOSE_TIP, read_mesh, window_around
from exhibit.align.face.networks import FAR_DETECTOR, NEAR_DETECTOR, Network
from exhibit.align.face.window import Lens, Window, exposed
from exhibit.core.geometry import Array

# The mesh network's log-odds: about 30 for a clear portrait, and 1 for what is not a face.
CERTAIN, LIKELY, POSSIBLE, HOPELESS = 22, 16, 8, -6
# A detector's score.
CLEAR, FAIR, WEAK = 0.82, 0.7, 0.55
# Mean distances between two readings of the same landmarks, in eye distances.
MIRROR_AGREES, MIRROR_DIFFERS, DETECTOR_AGREES = 0.035, 0.06, 0.22

PROFILE = 50  # degrees of turn, past which the far eye is hidden and its landmarks are invented
MAX_READINGS = 3
_BOX_FILL = 0.9  # the width of a face over that of its detector's box
_CONTEXT = {NEAR_DETECTOR: 1.5, FAR_DETECTOR: 2.5}  # window sides at which each sees best


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A face whose features cannot be placed: in profile, covered, or a few pixels wide."""

    centre: Array
    size: float

    @classmethod
    def of(cls, seen: Sighting) -> "Glimpse":
        window = seen.window
        return cls(np.array([window.x, window.y]), _BOX_FILL * window.side / MESH_MARGIN)


@dataclass(frozen=True, eq=False)
class Finding:
    face: Landmarks | Glimpse
    strength: float
    """On the scale of `CERTAIN`. Of two findings in one place, the stronger is right."""


def confirmed(lens: Lens, seen: Sighting) -> Finding | None:
    points, presence = read_mesh(lens, seen.window)
    if seen.score >= CLEAR and presence >= CERTAIN and _settled(seen.window, points):
        face = Landmarks(points)
        if _agrees(seen, face) and abs(face.turn) <= PROFILE:
            return Finding(face, presence)

    finding = _followed(lens, points, presence, soft=False)
    if finding or seen.score < WEAK:
        return finding

    # Stipple and hatching hide a face until they are blurred.
    finding = _followed(lens, *read_mesh(lens, seen.window, soft=True), soft=True)
    if finding:
        return finding

    closer = _seen_again(lens, seen.window, NEAR_DETECTOR)
    if not closer or closer.score < FAIR:
        return None
    finding = _followed(lens, *read_mesh(lens, closer.window), soft=False)
    return finding or _glimpsed(lens, closer)


def _followed(lens: Lens, points: Array, presence: float, *, soft: bool) -> Finding | None:
    """Reads again where the landmarks lead, until they stay put."""
    for reading in range(MAX_READINGS):
        if presence < (0 if reading else HOPELESS):
            return None
        window = window_around(points)
        points, presence = read_mesh(lens, window, soft=soft)
        if _settled(window, points):
            break
    return _checked(lens, points, presence, soft=soft) if presence > POSSIBLE / 2 else None


def _settled(window: Window, points: Array) -> bool:
    """Whether landmarks were read in nearly the window that suits them."""
    best = window_around(points)
    return (
        window.distance(best) < 0.07
        and window.twist(best) < 8
        and 0.9 < best.side / window.side < 1.18
    )


def _checked(lens: Lens, points: Array, presence: float, *, soft: bool) -> Finding | None:
    window = window_around(points)
    mirrored, mirrored_presence = read_mesh(lens, window, soft=soft, mirrored=True)
    mirrored = mirrored[twins()]
    face = Landmarks((points + mirrored) / 2)
    presence = (presence + mirrored_presence) / 2
    difference = _apart(points[:, :2], mirrored[:, :2]) / face.eye_distance
    in_profile = abs(face.turn) > PROFILE
    if presence < POSSIBLE or (difference > MIRROR_DIFFERS and not in_profile):
        return None
    if presence < CERTAIN or difference > MIRROR_AGREES:
        again = _seen_again(lens, window, NEAR_DETECTOR)
        if not again or again.score < (WEAK if presence >= LIKELY else FAIR):
            return None
        if not in_profile and not _agrees(again, face):
            return None
    return Finding(Glimpse(face.centre, face.size) if in_profile else face, presence)


def _glimpsed(lens: Lens, near: Sighting) -> Finding | None:
    """With no mesh to go by, both detectors must be sure."""
    far = _seen_again(lens, near.window, FAR_DETECTOR) if near.score >= CLEAR else None
    if not far or far.score < FAIR:
        return None
    return Finding(Glimpse.of(far), 0)


def _seen_again(lens: Lens, window: Window, detector: Network) -> Sighting | None:
    context = _CONTEXT[detector]
    wider = replace(window, side=window.side * context)
    seen = sightings(lens, wider, detector, lambda square: exposed(square, 0.5 / context))
    return next((each for each in seen if each.window.distance(window) < 0.25), None)


def _agrees(seen: Sighting, face: Landmarks) -> bool:
    points = np.array([*face.eyes, face.points[NOSE_TIP, :2], face.marks[2]])
    return _apart(seen.points, points) < DETECTOR_AGREES * face.eye_distance


def _apart(points: Array, others: Array) -> float:
    return float(np.hypot(*(points - others).T).mean())
