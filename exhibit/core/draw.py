"""Draws a placed image on a region of the canvas: reduce by area, then warp once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce

import cv2
import numpy as np

from exhibit.core.geometry import Array, Region, corners, moved, resized, scale, shift
from exhibit.core.pixels import Raster, Source, as_grey, as_rgb, size_of
from exhibit.core.placement import Bend, Placement

BEND_GRID = 96  # nodes along the canvas's longer side: several to an eyelid
_CLOSEST_NODES = 8  # pixels
CROP_MARGIN = 8  # pixels, beyond the reach of every filter used here
ENLARGE_ABOVE = 1.25  # past this magnification, bilinear sampling alone looks soft
_BAND_PIXELS = 250_000
_LEAST_BAND = 6  # rows of nodes
_FIXED_POINT_SIDE = 2**15
_WARP = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


@dataclass(frozen=True)
class Layer:
    """One image on a region of the canvas."""

    pixels: Array
    weight: Array | None = None
    """`uint8` coverage, or None where the image covers the whole region."""

    def rows(self, rows: slice) -> "Layer":
        return Layer(self.pixels[rows], None if self.weight is None else self.weight[rows])


def draw(source: Source, placement: Placement, region: Region) -> Layer:
    to_region = np.linalg.inv(region.to_canvas) @ placement.matrix
    zoom = magnification(placement, region)
    raster = _evened(source.raster(1 / zoom), placement.paper)
    outline = corners(source.size) if placement.outline is None else placement.outline
    edges = _inward_edges(outline, to_region)
    feather = placement.feather * region.canvas[1]
    to_raster = np.linalg.inv(to_region @ raster.to_source)
    zoom *= raster.to_source[0, 0]

    if placement.bend is None:
        pixels, alpha = _warped(raster, to_raster, zoom, region)
        weight = _straight_coverage(edges, feather, region)
    else:
        grid = Grid(region)
        straight = _carried(np.linalg.inv(region.to_canvas), grid.bent(placement.bend))
        pixels, alpha = _bent(raster, _carried(to_raster, straight), zoom, grid)
        weight = _bent_coverage(edges, feather, straight, grid)

    if alpha is not None:
        weight = alpha if weight is None else cv2.multiply(weight, alpha, scale=1 / 255)
    return Layer(pixels, weight)


def remapped(plane: Array, positions: Array, interpolation: int = cv2.INTER_LINEAR) -> Array:
    maps = positions, None
    if plane.ndim == 3 and plane.dtype == np.uint8 and max(plane.shape) < _FIXED_POINT_SIDE:
        maps = cv2.convertMaps(*maps, cv2.CV_16SC2)  # to 1/32 pixel, and nearly twice as quick
    return cv2.remap(plane, *maps, interpolation, borderMode=cv2.BORDER_REPLICATE)


def magnification(placement: Placement, region: Region) -> float:
    """Canvas pixels to one source pixel, at the centre of the canvas."""
    pixel = 0.5 + np.array([[0, 0], [1, 0], [0, 1]]) / region.canvas
    origin, *ends = moved(np.linalg.inv(placement.matrix), pixel)
    return float(abs(np.linalg.det(ends - origin)) ** -0.5)


class Grid:
    """Coarse nodes over a region. They are fixed to the canvas, so adjoining regions agree."""

    def __init__(self, region: Region) -> None:
        self.region = region
        self._step = step = _grid_step(max(region.canvas))
        self._left, self._top = region.x // step - 1, region.y // step - 1
        columns = np.arange(self._left, (region.x + region.width) // step + 2)
        rows = np.arange(self._top, (region.y + region.height) // step + 2)
        self.xs = (columns + 0.5) * step / region.canvas[0]
        self.ys = (rows + 0.5) * step / region.canvas[1]

    def bent(self, bend: Bend | None) -> Array:
        """For each node, the canvas point where the matrix alone puts its content."""
        nodes = np.stack(np.meshgrid(self.xs, self.ys), axis=-1)
        return nodes + bend.offsets(self.xs, self.ys) if bend else nodes

    def spread(self, values: Array) -> Array:
        """Values at the nodes, interpolated to every pixel of the region."""
        region, step = self.region, self._step
        fine = cv2.resize(values.astype(np.float32), None, fx=step, fy=step)
        x, y = region.x - self._left * step, region.y - self._top * step
        return fine[y : y + region.height, x : x + region.width]

    def spread_in_bands(self, values: Array) -> Iterator[tuple[slice, Array]]:
        """`spread`, some rows at a time, which stay in the processor's cache."""
        region, step = self.region, self._step
        values = values.astype(np.float32)
        x, y = region.x - self._left * step, region.y - self._top * step
        height = max(_BAND_PIXELS // region.width, _LEAST_BAND * step)
        for top in range(0, region.height, height):
            bottom = min(top + height, region.height)
            first, last = (y + top - step // 2 - 1) // step, (y + bottom + step // 2) // step
            first = max(first, 0)
            fine = cv2.resize(values[first : last + 1], None, fx=step, fy=step)
            start = y + top - first * step
            yield slice(top, bottom), fine[start : start + bottom - top, x : x + region.width]


def _grid_step(side: int) -> int:
    """Nodes closer than a few pixels add nothing that shows, except on a thumbnail."""
    return max(1, round(side / BEND_GRID), min(_CLOSEST_NODES, side // (BEND_GRID // 2)))


def _carried(matrix: Array, nodes: Array) -> Array:
    """`moved`, many times quicker on a grid."""
    return cv2.perspectiveTransform(nodes, matrix)


def _bent(raster: Raster, reached: Array, zoom: float, grid: Grid) -> tuple[Array, Array | None]:
    raster, to_prepared = _prepared(raster, reached, zoom)
    size = grid.region.size[::-1]
    pixels = np.empty((*size, *raster.pixels.shape[2:]), raster.pixels.dtype)
    alpha = None if raster.alpha is None else np.empty(size, np.uint8)
    for rows, positions in grid.spread_in_bands(_carried(to_prepared, reached)):
        pixels[rows] = remapped(raster.pixels, positions)
        if alpha is not None and raster.alpha is not None:
            alpha[rows] = remapped(raster.alpha, positions)
    return pixels, alpha


def _bent_coverage(edges: Array, feather: float, straight: Array, grid: Grid) -> Array | None:
    xs, ys = cv2.split(straight)
    depth = reduce(np.minimum, (a * xs + b * ys + c for a, b, c in edges))
    if depth.min() >= feather + 0.5:
        return None
    weight = np.empty(grid.region.size[::-1], np.uint8)
    for rows, depths in grid.spread_in_bands(depth):
        weight[rows] = _ramp(depths, feather)
    return weight


def _evened(raster: Raster, paper: Array | None) -> Raster:
    if paper is None:
        return raster
    pixels = raster.pixels
    paper = as_grey(paper) if pixels.ndim == 2 else as_rgb(paper)
    paper = cv2.resize(np.maximum(paper, 1), size_of(pixels)).astype(pixels.dtype, copy=False)
    return replace(raster, pixels=cv2.divide(pixels, paper, scale=255))


def _warped(
    raster: Raster, to_raster: Array, zoom: float, region: Region
) -> tuple[Array, Array | None]:
    x, y = (round(offset) for offset in to_raster[:2, 2])
    window = np.s_[y : y + region.height, x : x + region.width]
    on_the_pixel_grid = min(x, y) >= 0 and np.abs(to_raster - shift(x, y)).max() < 1e-7
    if on_the_pixel_grid and size_of(raster.pixels[window]) == region.size:
        return raster.pixels[window], None if raster.alpha is None else raster.alpha[window]

    raster, to_prepared = _prepared(raster, moved(to_raster, corners(region.size)), zoom)
    matrix = to_prepared @ to_raster
    matrix = matrix / matrix[2, 2]
    warp = cv2.warpPerspective
    if np.abs(matrix[2, :2]).max() < 1e-12:
        warp, matrix = cv2.warpAffine, matrix[:2]

    def sample(plane: Array) -> Array:
        return warp(plane, matrix, region.size, flags=_WARP, borderMode=cv2.BORDER_REPLICATE)

    return sample(raster.pixels), None if raster.alpha is None else sample(raster.alpha)


def _prepared(raster: Raster, reached: Array, zoom: float) -> tuple[Raster, Array]:
    """The part of a raster around the points reached, filtered for bilinear sampling."""
    reached = np.ascontiguousarray(reached.reshape(-1, 2).T)
    size = np.array(size_of(raster.pixels))
    left, top = np.clip(reached.min(axis=1) - CROP_MARGIN, 0, size - 1).astype(int)
    right, bottom = np.clip(reached.max(axis=1) + CROP_MARGIN, 1, size).astype(int)
    factor = 2 if zoom > ENLARGE_ABOVE else 1

    def prepare(plane: Array, interpolation: int) -> Array:
        plane = plane[top:bottom, left:right]
        if factor > 1:
            return cv2.resize(plane, None, fx=factor, fy=factor, interpolation=interpolation)
        if zoom < 1 / ENLARGE_ABOVE:  # warps do not antialias
            return cv2.GaussianBlur(plane, (3, 3), 0.33 * np.sqrt(zoom**-2 - 1))
        return plane

    alpha = None if raster.alpha is None else prepare(raster.alpha, cv2.INTER_LINEAR)
    pixels = prepare(raster.pixels, cv2.INTER_CUBIC)
    return Raster(pixels, alpha), resized(factor) @ shift(-left, -top)


def _inward_edges(outline: Array, to_region: Array) -> Array:
    """A row (a, b, c) for each edge, so that ax + by + c is the depth inside it, in pixels."""
    vertices = np.column_stack([outline, np.ones(len(outline))])
    lines = np.cross(vertices, np.roll(vertices, -1, axis=0))
    lines *= np.sign(lines @ vertices.mean(axis=0))[:, None]
    # Lines are carried, not corners: in steep perspective a corner may lie beyond the horizon.
    to_source = np.linalg.inv(to_region)
    lines = lines @ to_source * np.sign(to_source[2, 2])
    return lines / np.maximum(np.hypot(lines[:, :1], lines[:, 1:2]), 1e-12)


def _straight_coverage(edges: Array, feather: float, region: Region) -> Array | None:
    extremes = moved(scale(region.width - 1, region.height - 1), corners((1, 1)) + 0.5)
    crossing = edges[(extremes @ edges[:, :2].T + edges[:, 2]).min(axis=0) < feather + 0.499]
    if not len(crossing):
        return None
    xs = np.arange(region.width, dtype=np.float32)
    weight = np.empty(region.size[::-1], np.uint8)
    height = max(1, _BAND_PIXELS // region.width)
    for top in range(0, region.height, height):
        ys = np.arange(top, min(top + height, region.height), dtype=np.float32)[:, None]
        depths = (a * xs + (b * ys + c) for a, b, c in crossing.astype(np.float32))
        weight[top : top + height] = _ramp(reduce(np.minimum, depths), feather)
    return weight


def _ramp(depth: Array, feather: float) -> Array:
    slope = 255 / (feather + 1)
    return cv2.addWeighted(depth, slope, depth, 0, slope / 2, dtype=cv2.CV_8U)
