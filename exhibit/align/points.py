"""Brings given corresponding points together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mode
from typing import Any, Literal

import numpy as np
from pydantic import Field

from exhibit.align.aligner import Aligner, Hints, Reference
from exhibit.align.annotations.point_files import sidecar_points, table_points
from exhibit.align.annotations.reading import named_path
from exhibit.align.fit import Fit
from exhibit.align.framing import framed, pixel_height
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, affine, moved, scale, similarity
from exhibit.core.pixels import Source
from exhibit.core.placement import Placement, Spline
from exhibit.core.units import Size

CLEAR_MISFIT = 0.25  # of the radius; a thin shape may lean either way without being mirrored
STIFFNESS = 1e-4  # keeps points that nearly coincide from tearing the picture
THINNEST = 0.02  # breadth over length; points closer to a line fix no more than a rigid fit


@dataclass(frozen=True, slots=True, eq=False)
class Pointed:
    source_size: Size
    points: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class MeanShape(Reference):
    points: Array
    """In canvas heights from the top left corner."""


class Points(Aligner):
    """Brings corresponding points together, from a CSV file or `.tem` or `.pts` files."""

    keyword = "points"
    shorthand = "points"
    sample_size = 256
    reads_pixels = False

    points: str | None = Field(
        None,
        description="A CSV file, or a folder of `.tem` or `.pts` files. "
        "Left out, those are looked for beside the images.",
    )
    warp: Literal["rigid", "affine", "smooth"] = Field(
        "rigid",
        description="`rigid` shifts, turns and scales; `affine` also stretches and shears; "
        "`smooth` bends each image until its points meet the mean's.",
    )
    margin: float | None = Field(
        None,
        ge=0,
        le=0.48,
        description="The room on each side of the points, as a fraction of the canvas. "
        "Left out, the framing is that of a typical image.",
    )

    def marks(self, files: Sequence[Path], folder: Path) -> dict[Path, Any]:
        path = named_path(self.points, folder) if self.points else None
        if path and not path.is_dir():
            return table_points(path, files)
        return sidecar_points(files, path)

    def locate(self, source: Source, hints: Hints) -> list[Pointed]:
        given = hints.marks if hints.points is None else hints.points.tolist()
        if not given or not any(given):
            raise Unusable("has no points")
        if None in given:
            raise Unusable(f"point {given.index(None) + 1} of {len(given)} is missing")
        points = np.array(given, float)
        if np.ptp(points, axis=0).max() < 2:
            raise Unusable("needs at least two points, in pixels and apart from each other")
        if not ((points >= -1) & (points <= source.size)).all(axis=1).any():
            raise Unusable("the points lie outside the image")
        return [Pointed(source.size, points)]

    def reference(self, sample: Sequence[Pointed], aspect: float | None) -> MeanShape:
        count = mode(len(each.points) for each in sample)
        sample = [each for each in sample if len(each.points) == count]
        shape = _procrustes_mean([each.points for each in sample])
        if self.margin is None:
            frame = Fit().reference([each.source_size for each in sample], aspect)
            aspect = frame.aspect
            fitted = [
                moved(Fit().place(each.source_size, frame).matrix, each.points) * [aspect, 1]
                for each in sample
            ]
            centre = np.median([points.mean(axis=0) for points in fitted], axis=0)
            points = centre + shape * np.median([_radius(points) for points in fitted])
        else:
            low, high = shape.min(axis=0), shape.max(axis=0)
            aspect, height = framed(high[0] - low[0], high[1] - low[1], self.margin, aspect)
            points = (shape - (low + high) / 2) / height + [aspect / 2, 0.5]
        heights = [_radius(each.points) / _radius(points) for each in sample]
        anchors = points / [aspect, 1]
        bends = self.warp == "smooth" and not _in_line(points)
        spline = Spline(anchors, anchors, aspect, STIFFNESS) if bends else None
        return MeanShape(aspect, pixel_height(heights), spline, points=points)

    def place(self, found: Pointed, reference: MeanShape) -> Placement:
        points, targets = found.points, reference.points
        if len(points) != len(targets):
            raise Unusable(f"has {len(points)} points, where the others have {len(targets)}")
        if _mirrored(points, targets):
            raise Unusable("the points are a mirror image of the others'")
        matrix = similarity(points, targets)
        if _radius(moved(matrix, points)) < _radius(targets) / 2:
            raise Unusable("the points do not correspond to the others'. Are they in order?")
        if self.warp == "affine" and not _in_line(points) and not _in_line(targets):
            stretched = affine(points, targets)
            matrix = stretched if np.linalg.det(stretched) > 0 else matrix
        matrix = scale(1 / reference.aspect, 1) @ matrix
        if not reference.shape:
            return Placement(matrix)
        origins = moved(matrix, points)
        bend = Spline(reference.shape.anchors, origins, reference.aspect, STIFFNESS)
        return Placement(matrix, bend, shape=origins)


def _radius(points: Array) -> float:
    return float(np.sqrt(points.var(axis=0).sum()))


def _normalised(points: Array) -> Array:
    return (points - points.mean(axis=0)) / max(_radius(points), 1e-12)


def _procrustes_mean(shapes: list[Array]) -> Array:
    """The mean shape (Gower, 1975), of unit radius and turned as the shapes are on the whole."""
    units = np.array([_normalised(shape) for shape in shapes]) @ [1, 1j]
    mean = np.linalg.svd(units, full_matrices=False)[2][0]  # in closed form (Kent, 1994)
    mean = mean * np.exp(1j * np.angle(np.vdot(mean, units.sum(axis=0))))
    return _normalised(np.column_stack([mean.real, mean.imag]))


def _in_line(points: Array) -> bool:
    length, breadth = np.linalg.svd(_normalised(points), compute_uv=False)
    return bool(breadth < THINNEST * length)


def _mirrored(points: Array, targets: Array) -> bool:
    def misfit(shape: Array) -> float:
        return _radius(moved(similarity(shape, targets), shape) - targets) / _radius(targets)

    return misfit(points) > max(CLEAR_MISFIT, 2 * misfit(points * [-1, 1]))
