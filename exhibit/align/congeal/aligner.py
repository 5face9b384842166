"""The `congeal` aligner, which needs no annotation, after Learned-Miller's congealing (2006)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import xxhash
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.congeal.bend import Flow, Pull, bent, flow_of
from exhibit.align.congeal.edges import Thumbnail, thumbnail_of
from exhibit.align.congeal.lattice import FINE, Lattice, lattices
from exhibit.align.congeal.pose import Descent, Search, Subject, pose_of, terms_of
from exhibit.align.fit import Fit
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
    search: Array
    """The mean on the coarse lattice."""
    mean: Array
    """On the fine one."""
    descents: tuple[Descent, Descent]
    """To each of those."""
    pull: Pull
    """To the mean of the bent pictures."""
    known: dict[int, Array]
    """The poses of the sample, by fingerprint, so that none is searched for twice."""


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
        coarse, fine = lattices(frame.aspect)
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
                descents = (Descent(each, lattice) for each in _means_of_the_others(views))
                moves = zip(descents, poses, views, strict=True)
                poses = _centred([self._bounded(d.step(pose, view)) for d, pose, view in moves])
        views = seen(fine)
        search, mean = seen(coarse).mean(axis=0), views.mean(axis=0)
        return Templates(
            frame.aspect,
            frame.height,
            fill=fill,
            search=search,
            mean=mean,
            descents=(Descent(search, coarse), Descent(mean, fine)),
            pull=Pull(self._bent_together(views).mean(axis=0)),
            known=dict(zip(map(_fingerprint, subjects), poses, strict=True)),
        )

    def _bent_together(self, views: Array) -> Array:
        fields, bent_views = np.zeros((len(views), *views.shape[2:], 2), np.float32), views
        for _ in range(BENDS if self.bend and len(views) > 1 else 0):
            moves = zip(
                map(Pull, _means_of_the_others(bent_views)), fields, bent_views, strict=True
            )
            fields = np.array([pull.step(f, view, self.bend * FINE) for pull, f, view in moves])
            fields -= fields.mean(axis=0)
            bent_views = np.array([bent(*each) for each in zip(views, fields, strict=True)])
        return bent_views

    def place(self, found: Thumbnail, reference: Templates) -> Placement:
        subject, (coarse, fine) = _subject(found, reference, reference.fill), reference.descents
        pose, descents = reference.known.get(_fingerprint(subject)), [fine]
        if pose is None:
            pose = Search(subject, coarse.lattice, self.max_zoom).best(reference.search)
            descents = [coarse] * 3 + [fine] * STEPS
        for descent in descents:
            pose = self._bounded(descent.step(pose, subject.seen(pose, descent.lattice)))
        matrix = _to_canvas(reference) @ pose @ subject.start @ np.linalg.inv(found.to_source)
        seen = subject.seen(pose, fine.lattice)
        likeness = np.vdot(seen * fine.lattice.window, fine.lattice.normalised(reference.mean))
        bend = self._bend(seen, reference.pull) if self.bend else None
        return Placement(matrix, bend, fields={"likeness": round(float(likeness), 3)})

    def _bend(self, seen: Array, pull: Pull) -> Flow:
        field = np.zeros((*seen.shape[1:], 2), np.float32)
        for step in range(BENDS):
            field = pull.step(field, bent(seen, field) if step else seen, self.bend * FINE)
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


def _fingerprint(subject: Subject) -> int:
    return xxhash.xxh3_64_intdigest(subject.thumbnail.grey.tobytes() + subject.start.tobytes())


def _best_fill(sample: Sequence[Thumbnail], frame: Reference) -> Fill:
    """Long things are cropped to one width and tall ones to one height: start from what agrees."""
    lattice = lattices(frame.aspect)[0]

    def agreement(fill: Fill) -> float:
        views = [_subject(each, frame, fill).seen(np.eye(3), lattice) for each in sample]
        return float((np.mean(views, axis=0) ** 2 * lattice.window).sum())

    return max(get_args(Fill), key=agreement)


def _means_of_the_others(views: Array) -> Iterator[Array]:
    """A picture that met itself in the mean would stay where it was."""
    total = views.sum(axis=0)
    return ((total - view) / (len(views) - 1) for view in views)


def _centred(poses: list[Array]) -> list[Array]:
    """Takes out what all poses share, so that the mean neither drifts nor shrinks."""
    undo = np.linalg.inv(pose_of(np.mean([terms_of(pose) for pose in poses], axis=0)))
    return [undo @ pose for pose in poses]
