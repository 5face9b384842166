"""How much of each canvas pixel a convex outline covers: `uint8`, or None for all of every one.

An edge is a row (a, b, c), so that ax + by + c is the depth inside it.
"""

from functools import reduce

import cv2
import numpy as np

from exhibit.core.geometry import Array
from exhibit.core.grid import BAND_PIXELS, Grid
from exhibit.core.units import Size


def inward_edges(size: Size, outline: Array | None, to_source: Array) -> Array:
    """Of an outline in a source, or of the whole source, in the pixels that `to_source` takes."""
    if outline is None:
        lines = np.array([[1, 0, 0.5], [0, 1, 0.5], [-1, 0, size[0] - 0.5], [0, -1, size[1] - 0.5]])
    else:
        vertices = np.column_stack([outline, np.ones(len(outline))])
        lines = np.cross(vertices, np.roll(vertices, -1, axis=0))
        lines *= np.sign(lines @ vertices.mean(axis=0))[:, None]
    # Lines are carried, not corners: in steep perspective a corner may lie beyond the horizon.
    lines = lines @ (to_source if to_source[2, 2] > 0 else -to_source)
    return lines / np.maximum(np.hypot(lines[:, :1], lines[:, 1:2]), 1e-12)


def straight_coverage(edges: Array, feather: float, size: Size) -> Array | None:
    """It rises over `feather` pixels. Only the strip along each edge is worked out."""
    width, height = size
    crossing = [
        (a, b, c)
        for a, b, c in edges.tolist()
        if min(0, a * (width - 1)) + min(0, b * (height - 1)) + c < feather + 0.499
    ]
    if not crossing:
        return None
    weight = np.full((height, width), 255, np.uint8)
    xs, ys = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)
    rows = max(1, 4 * BAND_PIXELS // width)
    for top in range(0, height, rows):
        for a, b, c in crossing:
            _fade(weight[top : top + rows], a * xs, b * ys[top : top + rows] + c, feather)
    return weight


def _fade(weight: Array, across: Array, down: Array, feather: float) -> None:
    """Lowers weights by one edge, whose depth is `across` plus `down`."""
    spans = []
    for plane, depths, others in (weight, down, across), (weight.T, across, down):
        least, most = sorted((others[0], others[-1]))
        outside = depths <= -0.5 - most
        plane[_span(outside)] = 0
        spans.append(_span(~outside & (depths < feather + 0.5 - least)))
    rows, columns = spans
    if (strip := weight[rows, columns]).size:
        np.minimum(strip, _ramp(across[columns] + down[rows, None], feather), out=strip)


def _span(flags: Array) -> slice:
    """Of the one run of true values."""
    start = flags.argmax()
    return slice(start, start + np.count_nonzero(flags))


def bent_coverage(edges: Array, feather: float, grid: Grid, nodes: Array) -> Array | None:
    """`nodes` are the points that the grid's nodes show, in the pixels of the edges."""
    xs, ys = cv2.split(nodes.astype(np.float32))
    depth = reduce(np.minimum, (a * xs + b * ys + c for a, b, c in edges.tolist()))
    if depth.min() >= feather + 0.5:
        return None
    weight = np.empty(grid.region.size[::-1], np.uint8)
    for rows, depths in grid.spread_in_bands(depth):
        weight[rows] = _ramp(depths, feather)
    return weight


def _ramp(depth: Array, feather: float) -> Array:
    slope = 255 / (feather + 1)
    return cv2.addWeighted(depth, slope, depth, 0, slope / 2, dtype=cv2.CV_8U)
