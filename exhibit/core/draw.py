"""Draws a placed image on a region of the canvas: reduce by area, then warp once."""

import math
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from exhibit.core.coverage import bent_coverage, inward_edges, straight_coverage
from exhibit.core.geometry import Array, Region, corners, resized, shift
from exhibit.core.grid import Grid
from exhibit.core.pixels import Raster, Source, as_grey, as_rgb, size_of
from exhibit.core.placement import Placement
from exhibit.core.units import Size

CROP_MARGIN = 8  # pixels, beyond the reach of every filter used here
ENLARGE_ABOVE = 1.25  # past this magnification, bilinear sampling alone looks soft
# OpenCV's warps read under 32,767 pixels a side. A source may be doubled first, and a region may
# reach across twice its own diagonal.
_SAFE_SOURCE, _SAFE_REGION = 16_000, 8000
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP

_Planes = tuple[Array, Array | None]
"""Pixels, and their alpha."""


@dataclass(frozen=True)
class Layer:
    """One image on a region of the canvas."""

    pixels: Array
    weight: Array | None = None
    """`uint8` coverage, or None where the image covers the whole region."""

    def rows(self, rows: slice) -> "Layer":
        return Layer(self.pixels[rows], None if self.weight is None else self.weight[rows])


def draw(source: Source, placement: Placement, region: Region) -> Layer:
    if max(source.size) > _SAFE_SOURCE and max(region.size) > _SAFE_REGION:
        return _in_halves(source, placement, region)
    from_canvas, to_canvas = _inverse(placement.matrix), region.to_canvas
    zoom = _magnification(from_canvas, region)
    raster = _evened(source.raster(1 / zoom), placement.paper)
    to_raster = _inverse(raster.to_source) @ from_canvas
    zoom *= raster.to_source[0, 0]
    edges = inward_edges(source.size, placement.outline, from_canvas @ to_canvas)
    feather = placement.feather * region.canvas[1]

    if placement.bend is None:
        pixels, alpha = _warped(raster, to_raster @ to_canvas, zoom, region.size)
        weight = straight_coverage(edges, feather, region.size)
    else:
        grid = Grid(region)
        nodes = grid.bent(placement.bend)
        pixels, alpha = _bent(raster, _carried(to_raster, nodes), zoom, grid)
        weight = bent_coverage(edges, feather, grid, _carried(_inverse(to_canvas), nodes))

    if alpha is not None:
        weight = alpha if weight is None else cv2.multiply(weight, alpha, scale=1 / 255)
    return Layer(pixels, weight)


def remapped(plane: Array, positions: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    """The plane's values at `float32` positions. Each is under 32,767 pixels a side."""
    maps = positions, None
    if plane.ndim == 3 and plane.dtype == np.uint8:  # to 1/32 pixel, and nearly twice as quick
        nearest = interpolation == cv2.INTER_NEAREST
        maps = cv2.convertMaps(*maps, cv2.CV_16SC2, nninterpolation=nearest)
    return cv2.remap(plane, *maps, interpolation, borderMode=cv2.BORDER_REPLICATE)


def magnification(placement: Placement, region: Region) -> float:
    """Canvas pixels to one source pixel, at the centre of the canvas."""
    return _magnification(_inverse(placement.matrix), region)


def _magnification(from_canvas: Array, region: Region) -> float:
    """A homography scales areas by its determinant over the cube of the depth."""
    across, down, depth = from_canvas[2].tolist()
    area = cv2.determinant(from_canvas) / ((across + down) / 2 + depth) ** 3
    return math.sqrt(math.prod(region.canvas) / abs(area))


def _inverse(matrix: Array) -> Array:
    """As `np.linalg.inv`, which is many times slower on so small a matrix."""
    return cv2.invert(matrix.astype(float, copy=False))[1]


def _carried(matrix: Array, nodes: Array) -> Array:
    """`moved`, many times quicker on a grid."""
    return cv2.perspectiveTransform(nodes, matrix)


def _in_halves(source: Source, placement: Placement, region: Region) -> Layer:
    axis, half = int(region.width > region.height), max(region.size) // 2
    if axis:
        rest = replace(region, x=region.x + half, width=region.width - half)
        halves = replace(region, width=half), rest
    else:
        rest = replace(region, y=region.y + half, height=region.height - half)
        halves = replace(region, height=half), rest
    layers = [draw(source, placement, each) for each in halves]
    pixels = np.concatenate([layer.pixels for layer in layers], axis)
    if all(layer.weight is None for layer in layers):
        return Layer(pixels)
    weights = [
        np.full(each.pixels.shape[:2], 255, np.uint8) if each.weight is None else each.weight
        for each in layers
    ]
    return Layer(pixels, np.concatenate(weights, axis))


def _evened(raster: Raster, encoded: bytes | None) -> Raster:
    """Paper turns white, and so does all that lies where the map of it is black."""
    if encoded is None:
        return raster
    pixels = raster.pixels
    paper = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_UNCHANGED)
    paper = as_grey(paper) if pixels.ndim == 2 else as_rgb(paper)
    if not paper.all():
        pixels = np.maximum(pixels, np.iinfo(pixels.dtype).max // 255)
    paper = cv2.resize(np.maximum(paper, 1), size_of(pixels)).astype(pixels.dtype, copy=False)
    return replace(raster, pixels=cv2.divide(pixels, paper, paper, 255))


def _warped(raster: Raster, to_raster: Array, zoom: float, size: Size) -> _Planes:
    x, y = (round(offset) for offset in to_raster[:2, 2].tolist())
    window = np.s_[y : y + size[1], x : x + size[0]]
    if min(x, y) >= 0 and _same(to_raster, shift(x, y)) and size_of(raster.pixels[window]) == size:
        return raster.pixels[window], None if raster.alpha is None else raster.alpha[window]

    raster, to_prepared = _prepared(raster, _carried(to_raster, corners(size)[None]), zoom)
    matrix = to_prepared @ to_raster
    matrix /= matrix[2, 2]
    options = {"dsize": size, "flags": _WARP, "borderMode": cv2.BORDER_REPLICATE}
    if _same(matrix, resized(*np.divide(size_of(raster.pixels), size))):
        sample = partial(cv2.resize, dsize=size)  # the same sampling, twice as quickly
    elif np.abs(matrix[2, :2]).max() < 1e-12:
        sample = partial(cv2.warpAffine, M=matrix[:2], **options)
    else:
        sample = partial(cv2.warpPerspective, M=matrix, **options)
    return sample(raster.pixels), None if raster.alpha is None else sample(raster.alpha)


def _same(matrix: Array, other: Array) -> bool:
    return cv2.norm(matrix, other, cv2.NORM_INF) < 1e-7


def _bent(raster: Raster, reached: Array, zoom: float, grid: Grid) -> _Planes:
    raster, to_prepared = _prepared(raster, reached, zoom)
    reached, last = _carried(to_prepared, reached), tuple(np.subtract(size_of(raster.pixels), 1.0))
    # `remap` is three times slower near or past the border, so positions are kept clear of it.
    overruns = cv2.mean(cv2.inRange(reached, (0, 0), last))[0] < 0.9 * 255

    def sample(plane: Array) -> Array:
        if overruns:
            plane = cv2.copyMakeBorder(plane, 0, 2, 0, 3, cv2.BORDER_REPLICATE)
        drawn = np.empty((*grid.region.size[::-1], *plane.shape[2:]), plane.dtype)
        for rows, positions in grid.spread_in_bands(reached):
            if overruns:
                cv2.min(cv2.max(positions, (0, 0), positions), last, positions)
            drawn[rows] = remapped(plane, positions)
        return drawn

    return sample(raster.pixels), None if raster.alpha is None else sample(raster.alpha)


def _prepared(raster: Raster, reached: Array, zoom: float) -> tuple[Raster, Array]:
    """The part of a raster around the points reached, filtered for bilinear sampling."""
    spans = []
    for along, side in zip(cv2.split(reached), size_of(raster.pixels), strict=True):
        least, most = cv2.minMaxLoc(along)[:2]
        start = int(min(max(least - CROP_MARGIN, 0), side - 1))
        spans.append(slice(start, int(min(max(most + CROP_MARGIN, 1), side))))
    columns, rows = spans
    factor = 2 if zoom > ENLARGE_ABOVE else 1

    def prepare(plane: Array, interpolation: int) -> Array:
        plane = plane[rows, columns]
        if factor > 1:
            return cv2.resize(plane, None, fx=factor, fy=factor, interpolation=interpolation)
        if zoom < 1 / ENLARGE_ABOVE:  # warps do not antialias
            return cv2.GaussianBlur(plane, (3, 3), 0.33 * math.sqrt(zoom**-2 - 1))
        return plane

    alpha = None if raster.alpha is None else prepare(raster.alpha, cv2.INTER_LINEAR)
    pixels = prepare(raster.pixels, cv2.INTER_CUBIC)
    return Raster(pixels, alpha), resized(factor) @ shift(-columns.start, -rows.start)
