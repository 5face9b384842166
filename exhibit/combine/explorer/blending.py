"""Weighted means of registered members: a draft from thumbnails, and the picture from originals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from exhibit.combine.bands import Blank, PagedPlate, bands, release
from exhibit.combine.explorer.anchors import Anchor, Pull, spans_between
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.combine.explorer.weights import Weighting
from exhibit.combine.facespace.flow import bend_to
from exhibit.combine.tables import levels
from exhibit.combine.weighting import add_weighted
from exhibit.core.draw import Layer
from exhibit.core.geometry import Array, Region
from exhibit.core.grid import Grid
from exhibit.core.picture import Plate
from exhibit.core.pixels import as_rgb, size_of
from exhibit.core.placement import Bend
from exhibit.core.plane import Plane
from exhibit.core.units import Size

_SOLID = 0.02  # of the whole weight: where less reaches, the picture fades out
_AT_ONCE = 16  # thumbnails, so that their floats stay in the processor's cache


@dataclass(frozen=True)
class Bends:
    """Gentle bends, added together."""

    parts: Sequence[Bend]

    def offsets(self, xs: Array, ys: Array) -> Array:
        return np.sum([part.offsets(xs, ys) for part in self.parts], axis=0)


@dataclass(frozen=True, eq=False)
class Blend:
    sheet: ContactSheet
    weighting: Weighting
    anchors: Sequence[Anchor] = ()
    drag: Pull | None = None

    def bend(self, roughly: bool = False) -> Bend | None:
        """For the finished mean: to its members' own mean shape, and after its pins."""
        parts: list[Bend] = [self.drag] if self.drag else []
        if reference := self.sheet.reference:
            shapes = self.sheet.shapes[self.weighting.members].astype(float)
            own = np.average(shapes, axis=0, weights=self.weighting.weights)
            parts.append(bend_to(reference, own, roughly))
        return Bends(parts) if parts else None

    def draft(self) -> Plate:
        return plate_of(self._mean(), self.bend(roughly=True))

    def spread(self) -> Array:
        """How much the members differ at each pixel of a thumbnail: an RMS, from 0 to 0.5."""
        mean, square = self._mean(), self._mean(_squared)
        cover = np.maximum(mean[..., 3:], 1e-6)
        variance = square[..., :3] / cover - (mean[..., :3] / cover) ** 2
        return np.sqrt(variance.mean(axis=2).clip(0))

    def _mean(self, of: Callable[[Array], Array] = np.asarray) -> Array:
        members, weights = self.weighting.members, self.weighting.weights
        width, height = self.sheet.size
        total = np.zeros(height * width * 4, np.float32)
        for start in range(0, len(members), _AT_ONCE):
            some = slice(start, start + _AT_ONCE)
            thumbnails = self.sheet.thumbnails[members[some]]
            if self.anchors:
                for thumbnail, steps in zip(thumbnails, self._steps(members[some]), strict=True):
                    thumbnail[:] = _moved(thumbnail, self._thumbnail_warp.positions(steps))
            values = of(thumbnails.astype(np.float32))
            total += weights[some] @ values.reshape(len(values), -1)
        return total.reshape(height, width, 4) / np.float32(255 * weights.sum())

    def developed(
        self,
        size: Size,
        layer_of: Callable[[int], Layer],
        run: Callable[..., Iterator[Layer]] = map,
        blank: Blank = np.zeros,
    ) -> Array:
        """RGB multiplied by coverage, and then coverage. `layer_of` gives a member at `size`."""
        members, weights = self.weighting.members, self.weighting.weights
        warps = [(rows, self._warp(_band(size, rows))) for rows in bands(size) if self.anchors]
        steps = self._steps(members) if self.anchors else None

        def registered(place: int) -> Layer:
            layer = layer_of(int(members[place]))
            if steps is None:
                return layer
            cover = np.full(size[::-1], 255, np.uint8) if layer.weight is None else layer.weight
            pixels, weight = np.empty_like(layer.pixels), np.empty_like(cover)
            for rows, warp in warps:
                positions = warp.positions(steps[place])
                pixels[rows] = _moved(layer.pixels, positions, cv2.BORDER_REPLICATE)
                weight[rows] = _moved(cover, positions)
            return Layer(pixels, weight)

        colour, shares = blank((size[1], size[0], 3), np.float32), weights / weights.sum()
        layers = zip(run(registered, range(len(members))), shares.tolist(), strict=True)
        parts = ((layer, share, levels(layer.pixels.dtype)) for layer, share in layers)
        reach = add_weighted(colour, parts, blank)
        total = blank((size[1], size[0], 4), np.float32)
        for rows in bands(size):
            total[rows] = cv2.merge([colour[rows], reach[rows]])
            release(total, colour, reach)
        return total

    def _steps(self, members: Array) -> Array:
        """By member and anchor."""
        return np.stack([anchor.shifts(members) for anchor in self.anchors], axis=1)

    @cached_property
    def _thumbnail_warp(self) -> "_Warp":
        return self._warp(Region.whole(self.sheet.size))

    def _warp(self, region: Region) -> "_Warp":
        points, extent = np.array([anchor.at for anchor in self.anchors]), self.sheet.extent
        spans = spans_between(points, np.array([anchor.span for anchor in self.anchors]), extent)
        return _Warp(Pull(points, np.zeros_like(points), spans, extent), region)


class _Warp:
    """The pixel that each pixel of a region shows, for any steps at some fixed points."""

    def __init__(self, pull: Pull, region: Region) -> None:
        self._grid, self._canvas = Grid(region), np.array(region.canvas, np.float32)
        nodes = self._grid.bent(None)
        self._still = (nodes * self._canvas - 0.5).astype(np.float32)
        self._influence = pull.influence(nodes.reshape(-1, 2)).astype(np.float32)

    def positions(self, steps: Array) -> Array:
        moves = np.dot(self._influence, steps.astype(np.float32) * self._canvas)
        return self._grid.spread(self._still + moves.reshape(self._still.shape))


def plate_of(total: Array, bend: Bend | None, blank: Blank = np.zeros) -> Plate:
    """From RGB multiplied by coverage, and then coverage."""
    height, width = total.shape[:2]
    colour, coverage = blank((height, width, 3), np.float32), blank((height, width), np.float32)
    is_solid = True
    for rows in bands((width, height)):
        reach = cv2.extractChannel(total[rows], 3)
        summed = cv2.cvtColor(total[rows], cv2.COLOR_RGBA2RGB)
        colour[rows] = summed / as_rgb(np.maximum(reach, 1e-9))
        coverage[rows] = np.minimum(reach / _SOLID, 1)
        is_solid &= bool(reach.min() >= _SOLID)
        release(total, colour, coverage)
    return PagedPlate(colour, None if is_solid else coverage, bend)


def bent(total: Array, bend: Bend | None, blank: Blank = np.zeros) -> Array:
    """A canvas with a bend worked into its pixels."""
    if not bend:
        return total
    result, plane, size = blank(total.shape, np.float32), Plane(total, bend), size_of(total)
    for rows in bands(size):
        result[rows] = plane.draw(_band(size, rows)).clip(0)
        release(total, result)
    return result


def _squared(thumbnails: Array) -> Array:
    """Coverage stays a single factor."""
    return thumbnails**2 / np.maximum(thumbnails[..., 3:], 1)


def _band(size: Size, rows: slice) -> Region:
    return Region(size, 0, rows.start, size[0], rows.stop - rows.start)


def _moved(plane: Array, positions: Array, border: int = cv2.BORDER_CONSTANT) -> Array:
    return cv2.remap(plane, positions, None, cv2.INTER_LINEAR, borderMode=border)
