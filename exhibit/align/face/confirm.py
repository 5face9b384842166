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
MAX_READINGS = 4
_CONTEXT = {NEAR_DETECTOR: 1.5, FAR_DETECTOR: 2.5}  # window sides at which each sees best


@dataclass(frozen=True, eq=False)
class Glimpse:
    """A face whose features cannot be placed: in profile, covered, or a few pixels wide."""

    centre: Array
    size: float


@dataclass(frozen=True, eq=False)
class Finding:
    face: Landmarks | Glimpse
    strength: float
    """On the scale of `CERTAIN`. Of two findings in one place, the stronger is right."""


def confirmed(lens: Lens, seen: Sighting) -> Finding | None:
    window = seen.window
    points, presence = read_mesh(lens, window)
    if seen.score >= CLEAR and presence >= CERTAIN and _settled(window, points):
        face = Landmarks(points)
        if _agrees(seen, face) and abs(face.turn) < PROFILE:
            return Finding(face, presence)

    for reading in range(1, MAX_READINGS):
        if presence < (HOPELESS if reading == 1 else 0):
            break
        window = window_around(points)
        points, presence = read_mesh(lens, window)
        if _settled(window, points):
            break
    return (_checked(lens, points, presence) if presence > 0 else None) or _glimpsed(lens, seen)


def _settled(window: Window, points: Array) -> bool:
    """Whether landmarks were read in nearly the window that suits them."""
    best = window_around(points)
    return (
        window.distance(best) < 0.07
        and window.twist(best) < 8
        and 0.9 < best.side / window.side < 1.18
    )


def _checked(lens: Lens, points: Array, presence: float) -> Finding | None:
    window = window_around(points)
    mirrored, mirrored_presence = read_mesh(lens, window, mirrored=True)
    mirrored = mirrored[twins()]
    face = Landmarks((points + mirrored) / 2)
    presence = (presence + mirrored_presence) / 2
    difference = _apart(points[:, :2], mirrored[:, :2]) / face.eye_distance
    if presence < POSSIBLE or difference > MIRROR_DIFFERS:
        return None
    if presence < CERTAIN or difference > MIRROR_AGREES:
        again = _seen_again(lens, window, NEAR_DETECTOR)
        needed = WEAK if presence >= LIKELY else FAIR
        if not again or again.score < needed or not _agrees(again, face):
            return None
    return Finding(face if abs(face.turn) < PROFILE else Glimpse(face.centre, face.size), presence)


def _glimpsed(lens: Lens, seen: Sighting) -> Finding | None:
    """With no mesh to go by, both detectors must be sure."""
    if seen.score < WEAK:
        return None
    for detector, needed in (NEAR_DETECTOR, CLEAR), (FAR_DETECTOR, FAIR):
        again = _seen_again(lens, seen.window, detector)
        if not again or again.score < needed:
            return None
    window = seen.window
    return Finding(Glimpse(np.array([window.x, window.y]), 0.85 * window.side / MESH_MARGIN), 0)


def _seen_again(lens: Lens, window: Window, detector: Network) -> Sighting | None:
    context = _CONTEXT[detector]
    wider = replace(window, side=window.side * context)
    seen = sightings(lens, wider, detector, lambda square: exposed(square, 0.5 / context))
    return next((each for each in seen if each.window.distance(window) < 0.25), None)


def _agrees(seen: Sighting, face: Landmarks) -> bool:
    points = np.insert(face.marks, 2, face.points[NOSE_TIP, :2], axis=0)
    return _apart(seen.points, points) < DETECTOR_AGREES * face.eye_distance


def _apart(points: Array, others: Array) -> float:
    return float(np.hypot(*(points - others).T).mean())
