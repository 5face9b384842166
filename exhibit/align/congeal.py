"""Aligns one kind of thing with no annotation, after Learned-Miller's congealing (2006)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.fit import Fit
from exhibit.align.objects.bend import Flow, bent, flow_of, pulled
from exhibit.align.objects.likeness import Thumbnail, thumbnail_of
from exhibit.align.objects.template import (
    COARSE,
    FINE,
    Lattice,
    Search,
    Subject,
    pose_of,
    stepped,
    terms_of,
)
from exhibit.core.geometry import Array, scale, shift
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement

SEARCHES = 6
STEPS = 5
BENDS = 6
MAX_OFFSET = 0.5  # of the canvas's mean side

Fill = Literal["cover", "width", "height"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Templates(Reference):
    fill: Fill
    coarse: Array
    fine: Array
    bent: Array


class Congeal(Aligner):
    """Aligns pictures of one kind of thing, by registering each to their improving mean."""

    keyword = "congeal"
    measures = ("likeness",)
    shorthand = "max_zoom"
    sample_size = 96

    max_zoom: float = Field(
        2, ge=1, le=3, description="How many times a picture may be enlarged or reduced."
    )
    max_turn: float = Field(
        15, ge=0, le=30, description="How far a picture may be turned, in degrees."
    )
    bend: float = Field(
        0.04,
        ge=0,
        le=0.08,
        description="How far a part may be bent towards the mean's, as a fraction of the canvas. "
        "0 keeps every picture rigid.",
    )

    def locate(self, source: Source, hints: Hints) -> list[Thumbnail]:
        return [thumbnail_of(source)]

    def reference(self, sample: Sequence[Thumbnail], aspect: float | None) -> Templates:
        frame = Fit().reference([each.source_size for each in sample], aspect)
        fill = _best_fill(sample, frame)
        subjects = [_subject(each, frame, fill) for each in sample]
        coarse, fine = Lattice(frame.aspect, COARSE), Lattice(frame.aspect, FINE)
        poses = [np.eye(3)] * len(subjects)

        def seen(lattice: Lattice) -> Array:
            return np.array([s.seen(p, lattice) for s, p in zip(subjects, poses, strict=True)])

        if len(subjects) > 1:
            searches = [Search(subject, coarse, self.max_zoom) for subject in subjects]
            for _ in range(SEARCHES):
                templates = _means_of_the_others(seen(coarse))
                poses = _centred([s.best(t) for s, t in zip(searches, templates, strict=True)])
            for lattice in [coarse] * 2 + [fine] * STEPS:
                views = seen(lattice)
                moves = zip(poses, views, _means_of_the_others(views), strict=True)
                poses = _centred([self._bounded(stepped(*move, lattice)) for move in moves])
        views = seen(fine)
        return Templates(
            frame.aspect,
            frame.height,
            fill=fill,
            coarse=seen(coarse).mean(axis=0),
            fine=views.mean(axis=0),
            bent=self._bent_together(views).mean(axis=0),
        )

    def _bent_together(self, views: Array) -> Array:
        fields, bent_views = np.zeros((len(views), *views.shape[2:], 2), np.float32), views
        for _ in range(BENDS if self.bend and len(views) > 1 else 0):
            pulls = zip(fields, views, _means_of_the_others(bent_views), strict=True)
            fields = np.array([pulled(*pull, self.bend * FINE) for pull in pulls])
            fields -= fields.mean(axis=0)
            bent_views = np.array([bent(*each) for each in zip(views, fields, strict=True)])
        return bent_views

    def place(self, found: Thumbnail, reference: Templates) -> Placement:
        subject = _subject(found, reference, reference.fill)
        coarse, fine = Lattice(reference.aspect, COARSE), Lattice(reference.aspect, FINE)
        pose = Search(subject, coarse, self.max_zoom).best(reference.coarse)
        for lattice, template in [(coarse, reference.coarse)] * 3 + [
            (fine, reference.fine)
        ] * STEPS:
            pose = self._bounded(stepped(pose, subject.seen(pose, lattice), template, lattice))
        matrix = _to_canvas(reference) @ pose @ subject.start @ np.linalg.inv(found.to_source)
        seen = subject.seen(pose, fine)
        weighted = reference.fine * fine.window
        likeness = (seen * weighted).sum() / np.sqrt((reference.fine * weighted).sum() + 1e-9)
        bend = self._bend(seen, reference.bent) if self.bend else None
        return Placement(matrix, bend, fields={"likeness": round(float(likeness), 3)})

    def _bend(self, seen: Array, template: Array) -> Flow:
        field = np.zeros((*seen.shape[1:], 2), np.float32)
        for _ in range(BENDS):
            field = pulled(field, seen, template, self.bend * FINE)
        return flow_of(field)

    def _bounded(self, pose: Array) -> Array:
        limits = np.array([np.log(self.max_zoom), np.radians(self.max_turn), *[MAX_OFFSET] * 2])
        return pose_of(np.clip(terms_of(pose), -limits, limits))


def _to_canvas(frame: Reference) -> Array:
    return shift(0.5, 0.5) @ scale(frame.aspect**-0.5, frame.aspect**0.5)


def _subject(thumbnail: Thumbnail, frame: Reference, fill: Fill) -> Subject:
    width, height = thumbnail.source_size
    across, down = frame.aspect**0.5 / width, frame.aspect**-0.5 / height
    zoom = {"cover": max(across, down), "width": across, "height": down}[fill]
    centred = scale(zoom) @ shift((1 - width) / 2, (1 - height) / 2)
    return Subject(thumbnail, centred @ thumbnail.to_source)


def _best_fill(sample: Sequence[Thumbnail], frame: Reference) -> Fill:
    """Long things are cropped to one width and tall ones to one height: start from what agrees."""
    lattice = Lattice(frame.aspect, COARSE)

    def agreement(fill: Fill) -> float:
        views = [_subject(each, frame, fill).seen(np.eye(3), lattice) for each in sample]
        return float((np.mean(views, axis=0) ** 2 * lattice.window).sum())

    return max(get_args(Fill), key=agreement)


def _means_of_the_others(views: Array) -> Array:
    """A picture that met itself in the mean would stay where it was."""
    return (views.sum(axis=0) - views) / (len(views) - 1)


def _centred(poses: list[Array]) -> list[Array]:
    """Takes out what all poses share, so that the mean neither drifts nor shrinks."""
    undo = np.linalg.inv(pose_of(np.mean([terms_of(pose) for pose in poses], axis=0)))
    return [undo @ pose for pose in poses]
