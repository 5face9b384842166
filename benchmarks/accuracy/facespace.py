"""Whether face space is a true PCA, and whether its pictures stay faces."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
from sklearn.decomposition import PCA

from exhibit import Studio, make_show
from exhibit.align.face.find import faces_in
from exhibit.combine.facespace.space import Space
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Plate
from exhibit.core.placement import Spline
from exhibit.studio.darkroom import Composite

BOX = (320, 400)
THUMBNAIL = (77, 96)
AMOUNTS = [-1, 0, 1, 2, 3]
REBUILT = 12  # faces


def rows(data: Path) -> Iterator[tuple[str, str, str]]:
    folder = data / "london" / "neutral_front"
    names = sorted(file.name for file in folder.glob("*.jpg"))
    lines = pictures(folder, [{"caricature": {"of": name, "amount": AMOUNTS}} for name in names])
    faces = [plate(line[AMOUNTS.index(1)]) for line in lines]
    yield from agreement(faces)
    yield from extremes(lines)
    rebuilt = pictures(folder, [{"reconstruct": name} for name in names[:REBUILT]])
    yield from reconstructions(rebuilt, faces)


def pictures(folder: Path, methods: list[object]) -> list[list[Composite]]:
    works = {str(number): {"method": method} for number, method in enumerate(methods)}
    show = make_show({"series": {"all": {"images": folder, "align": "face"}}, "works": works})
    with Studio(show, BOX) as studio:
        found = list(studio.composites())
    return [[each for each in found if each.work == work] for work in works]


def plate(composite: Composite) -> Plate:
    assert isinstance(composite.picture, Plate)
    return composite.picture


def landmarks(picture: Plate) -> Array:
    assert isinstance(picture.bend, Spline)
    return picture.bend.anchors


def agreement(faces: list[Plate]) -> Iterator[tuple[str, str, str]]:
    colours = np.array([face.colour[::4, ::4] for face in faces], float)
    shapes, count = np.array([landmarks(face) for face in faces]), len(faces) - 1
    space = Space.fit(colours, shapes, faces[0].aspect, count)
    parts = [each.reshape(len(faces), -1) for each in (colours, shapes * space.shape_scale)]
    theirs, axes = PCA(count, svd_solver="full").fit(np.hstack(parts)), space.components.axes
    apart = np.abs(np.abs(axes @ theirs.components_.T) - np.eye(count)).max()
    yield "`london` components against scikit-learn's: largest error", "none", f"{apart:.0e}"
    skew = np.abs(axes @ axes.T - np.eye(count)).max()
    yield "`london` components: furthest from orthonormal", "none", f"{skew:.0e}"


def reconstructions(
    rebuilt: list[list[Composite]], faces: list[Plate]
) -> Iterator[tuple[str, str, str]]:
    """Error is that of the space itself, shape and colour together, but at the full size."""
    colours, shapes = (np.array([*map(part, faces)]) for part in (lambda p: p.colour, landmarks))
    square = [faces[0].aspect, 1]
    small = np.array(
        [cv2.resize(each, THUMBNAIL, interpolation=cv2.INTER_AREA) for each in colours]
    )
    weight = small.var(axis=0).mean() * colours[0].size / (shapes * square).var(axis=0).sum()
    rises, steps, left = 0, 0, 0.0
    for stages, face in zip(rebuilt, faces, strict=False):
        errors = [
            np.square(stage.colour - face.colour).sum()
            + weight * np.square((landmarks(stage) - landmarks(face)) * square).sum()
            for stage in map(plate, stages)
        ]
        rises += sum(after > before for before, after in pairwise(errors))
        steps += len(errors) - 1
        last = stages[-1].draw().colour - face.draw(Region.whole(BOX)).colour
        left = max(left, 255 * float(np.sqrt(np.square(last).mean())))
    yield "`london` reconstruction: steps where the error rises", "none", f"{rises} of {steps}"
    yield "`london` with all components: worst RMS error", "under 1 level", f"{left:.2f} of 255"


def extremes(lines: list[list[Composite]]) -> Iterator[tuple[str, str, str]]:
    apart = max(
        np.abs(landmarks(anti) + landmarks(face) - 2 * landmarks(mean)).max()
        for anti, mean, face, *_ in (map(plate, line) for line in lines)
    )
    yield "`london` antiface and face: midpoint's shape off the mean", "none", f"{apart:.0e}"
    every = [each for line in lines for each in line]
    folded = sum(least_area(plate(each)) <= 0 for each in every)
    yield "`london` at amounts from -1 to 3: folded", "none", f"{folded} of {len(every)}"
    found = sum(len(faces_in(each.pixels(), quick=True)) == 1 for each in every)
    yield "`london` at amounts from -1 to 3: a face is found", "all", f"{found} of {len(every)}"


def least_area(picture: Plate) -> float:
    """Of any pixel's source. It is negative in a fold."""
    assert picture.bend
    xs, ys = Region.whole(BOX).axes()
    places = (np.dstack(np.meshgrid(xs, ys)) + picture.bend.offsets(xs, ys)) * BOX
    along, down = np.diff(places, axis=1)[:-1], np.diff(places, axis=0)[:, :-1]
    return float((along[..., 0] * down[..., 1] - along[..., 1] * down[..., 0]).min())
