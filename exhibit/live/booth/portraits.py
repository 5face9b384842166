"""Takes visitors' faces."""

import secrets
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache, partial

import cv2
import numpy as np

from exhibit.align.face.aligner import Face, Portrait
from exhibit.align.face.find import faces_in
from exhibit.align.face.landmarks import Landmarks
from exhibit.core.draw import draw
from exhibit.core.geometry import Array, Region, moved, resized, rotation, scale, shift, similarity
from exhibit.core.pixels import Loaded, as_grey, as_rgb, size_of
from exhibit.core.placement import Placement, Spline
from exhibit.core.units import Size
from exhibit.live.booth.photographer import Taken
from exhibit.live.booth.reflecting import Reflecting
from exhibit.live.booth.tracking import Tracker
from exhibit.show.model import Show
from exhibit.sources.camera import Frame
from exhibit.stage.kiosk.messages import Joined, Reflection, Sight, Take
from exhibit.store.data import DataFolder
from exhibit.studio.visitors import Guestbook
from exhibit.studio.workshop import Guard

_CANDIDATES = 1.5  # seconds before the end of the countdown, from which the best frame is taken
_OPEN = 0.7  # of the widest that this visitor's eyes have been, as eyes differ
_SHUT = 0.25
_MAX_TURN = 22  # degrees; a visitor can simply be asked to look
_VIEW_HEIGHT = 3.6  # face widths
_FOLLOW = 0.5  # seconds for the view to catch up with a visitor
_PATCH = (96, 96)
_PATCH_EYES = ((0.27, 0.25), (0.73, 0.25))
_ODD = 5  # grey levels, beyond what is usual between frames
_LIPS = 0.6  # eye distances from the middle of the mouth
_MASK_SIDE = 160
_SHOULDER = np.array([[0.8, 0.3], [0.9, 0.9], [1.9, 1.3], [2, 9]])  # face widths from its centre


@dataclass(frozen=True, eq=False)
class Candidate:
    frame: Frame
    track: int | None
    face: Landmarks
    others: Sequence[Landmarks]
    patch: Array


def patch_of(pixels: Array, face: Landmarks) -> Array:
    """The face, upright and grey, small enough to be past the sensor's noise."""
    placement = Placement(similarity(face.eyes, _PATCH_EYES))
    return as_grey(draw(Loaded(pixels), placement, Region.whole(_PATCH)).pixels).astype(np.float32)


def best(candidates: Sequence[Candidate], widest: float) -> Candidate | None:
    """The sharpest with open eyes. A passing hand is sharp too, so odd ones out are dropped."""
    awake = [each for each in candidates if each.face.eye_openness >= max(_OPEN * widest, _SHUT)]
    if not awake:
        return None
    coarse = np.array(
        [cv2.resize(each.patch, (8, 8), interpolation=cv2.INTER_AREA) for each in awake]
    )
    oddness = np.abs(coarse - np.median(coarse, axis=0)).mean(axis=(1, 2))
    usual = [
        each for each, odd in zip(awake, oddness, strict=True) if odd <= np.median(oddness) + _ODD
    ]
    return max(
        usual, key=lambda each: cv2.Laplacian(each.patch[: _PATCH[1] // 2], cv2.CV_32F).var()
    )


def alone(pixels: Array, face: Landmarks, others: Sequence[Landmarks]) -> Array:
    """Melts all but the visitor's head and shoulders, so that nobody behind joins, found or not."""
    width, height = size_of(pixels)
    small = max(1, round(width * _MASK_SIDE / height)), _MASK_SIDE
    to_small = resized(small[0] / width, small[1] / height)
    upright = to_small @ shift(*face.centre) @ scale(face.size)
    turn = np.linspace(0, 2 * np.pi, 40)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    head = moved(upright @ rotation(face.tilt), circle * [0.9, 1.15] - [0, 0.15])
    body = moved(upright, np.vstack([_SHOULDER, _SHOULDER[::-1] * [-1, 1]]))
    mask = np.zeros(small[::-1], np.uint8)

    def fill(outline: Array, level: int) -> None:
        cv2.fillPoly(mask, [np.rint(outline).astype(np.int32)], level)

    fill(head, 255)
    fill(body, 255)
    for other in others:
        fill(moved(to_small, other.centre + circle * other.size * 0.8), 0)
    fill(cv2.convexHull(moved(to_small, face.points[:, :2]).astype(np.float32)), 255)
    unit = face.size * to_small[0, 0]
    mask = cv2.GaussianBlur(mask, None, 0.05 * unit)
    reduced = cv2.resize(Loaded(pixels).raster(height / _MASK_SIDE).pixels, small)
    outside = 1.001 - mask.astype(np.float32) / 255
    melted = cv2.GaussianBlur(reduced * outside[..., None], None, 0.4 * unit)
    melted /= cv2.GaussianBlur(outside, None, 0.4 * unit)[..., None]
    ground = cv2.resize(cv2.convertScaleAbs(melted), (width, height))
    return _blended(pixels, ground, cv2.resize(mask, (width, height)))


def _blended(front: Array, back: Array, weight: Array) -> Array:
    share = as_rgb(weight)
    return cv2.add(
        cv2.multiply(front, share, scale=1 / 255), cv2.multiply(back, 255 - share, scale=1 / 255)
    )


class Portraits:
    def __init__(
        self, show: Show, series: str, data: DataFolder, guard: Guard | None = None
    ) -> None:
        aligner = show.series[series].align
        assert isinstance(aligner, Face)
        self._aligner, self._guestbook = aligner, Guestbook(show, series, data)
        self._background = np.rint(np.multiply(show.display.background, 255)).astype(np.uint8)
        self._tracker = Tracker(min(aligner.max_turn, _MAX_TURN), aligner.min_size)
        space = show.series[series].face_space
        self._reflecting = space and Reflecting(show, space, data, guard)
        self._candidates: deque[Candidate] = deque()
        self._widest: tuple[int | None, float] = None, 0
        self._target: Array | None = None
        self._box: tuple[Array, float] | None = None
        """The view's centre and height in the frame, and when it was so."""

    def has_room(self) -> bool:
        return self._guestbook.has_room()

    def observe(self, frame: Frame) -> Sight:
        faces = faces_in(frame.pixels, quick=True)
        sight = self._tracker.see(faces, size_of(frame.pixels), frame.time)
        while self._candidates and frame.time - self._candidates[0].frame.time > _CANDIDATES:
            self._candidates.popleft()
        if sight.track is None:
            self._target = None
        if face := self._tracker.face:
            self._target = np.array([*face.centre, _VIEW_HEIGHT * face.size])
            widest = self._widest[1] if self._widest[0] == sight.track else 0
            self._widest = sight.track, max(0.97 * widest, face.eye_openness)
            if not sight.guidance:
                others = [other for other in faces if other is not face]
                self._candidates.append(
                    Candidate(frame, sight.track, face, others, patch_of(frame.pixels, face))
                )
        return sight

    def view(self, frame: Frame, size: Size) -> Array:
        """A mirror that follows the visitor gently, be they tall, short or seated."""
        width, height = size_of(frame.pixels)
        aspect = size[0] / size[1]
        x, y, tall = (width / 2, height / 2, np.inf) if self._target is None else self._target
        tall = min(tall, height, width / aspect)
        half = np.array([tall * aspect, tall]) / 2
        box = np.array([*np.clip([x, y + 0.04 * tall], half, [width, height] - half), tall])
        if self._box:
            box += (self._box[0] - box) * np.exp(-(frame.time - self._box[1]) / _FOLLOW)
        self._box = box, frame.time
        return self._mirrored(frame.pixels, Placement(self._view_matrix(aspect)), size)

    def _view_matrix(self, aspect: float) -> Array:
        assert self._box
        x, y, tall = self._box[0]
        return shift(0.5, 0.5) @ scale(1 / (tall * aspect), 1 / tall) @ shift(0.5 - x, 0.5 - y)

    def _mirrored(self, pixels: Array, placement: Placement, size: Size) -> Array:
        layer = draw(Loaded(pixels), placement, Region.whole(size))
        if layer.weight is None:
            return cv2.flip(layer.pixels, 1)
        ground = cv2.repeat(self._background[None, None], size[1], size[0])
        return cv2.flip(_blended(layer.pixels, ground, layer.weight), 1)

    def take(self, order: Take) -> Taken | None:
        own = [each for each in list(self._candidates) if each.track == order.track]
        if not (chosen := best(own, self._widest[1])):
            return None
        pixels, reference = chosen.frame.pixels, self._guestbook.reference
        portrait = Portrait(chosen.face, size_of(pixels))
        placement = self._aligner.place(portrait, reference)
        seen = self._view_matrix(reference.aspect) if self._box else placement.matrix
        between = _morph(seen, placement, chosen.face)

        solitary = cache(partial(alone, pixels, chosen.face, chosen.others))

        def keep() -> Joined:
            visit, now = secrets.token_hex(8), datetime.now()
            ticket = self._guestbook.join(solitary(), placement, order.answers, now, visit)
            return Joined(ticket.code, ticket.number, ticket.held)

        def reflect(size: Size) -> tuple[Reflection, ...]:
            return self._reflecting.of(solitary(), portrait, size) if self._reflecting else ()

        return Taken(lambda part, size: self._mirrored(pixels, between(part), size), keep, reflect)

    def undo(self, code: str) -> bool:
        return self._guestbook.forget(code)


def _morph(seen: Array, end: Placement, face: Landmarks) -> Callable[[float], Placement]:
    """From where the face was in the mirror, at 0, to the common shape, at 1.

    The lips are only carried along: the common shape smiles, and would pull a closed mouth open.
    """
    bend = end.bend if isinstance(end.bend, Spline) else None
    if bend:
        origins = moved(np.linalg.inv(end.matrix), bend.origins)
        kept = np.linalg.norm(origins - face.marks[2], axis=1) > _LIPS * face.eye_distance
        bend = replace(bend, anchors=bend.anchors[kept], origins=bend.origins[kept])

    def between(part: float) -> Placement:
        partly = bend and replace(bend, origins=bend.anchors + part * (bend.origins - bend.anchors))
        return Placement(seen + part * (end.matrix - seen), partly, feather=part * end.feather)

    return between
