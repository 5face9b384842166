"""Finds a sheet photographed in perspective, and looks at it square on."""

from itertools import combinations

import cv2
import numpy as np

from exhibit.align.page.paper import reduced, rim, without_ink
from exhibit.core.draw import remapped
from exhibit.core.geometry import Array, corners, moved, resized, shift
from exhibit.core.pixels import as_grey, size_of
from exhibit.core.units import Size

SIDE = 400  # pixels along the longer side of the copy that is searched
LINES = 28
HALF_SIDE = 24  # points at which half a side is examined
FAINTEST_EDGE = 1.6  # grey levels a pixel
LEAST_AREA = 0.1  # of the photograph
LEAST_SEEN = 0.5  # of each side: fingers and glare hide the rest
FOCAL_LENGTH = 0.7  # in diagonals: a phone's main camera, 30 mm on 35 mm film
SAME_TONE = 4  # grey levels
EVEN_GROUND = 14  # grey levels that a scanner's lid or a copy stand's cloth varies by
OFF_SQUARE = 3  # degrees: on even ground, less than this is a leaf that was not cut true


def find_sheet(pixels: Array) -> Array | None:
    """The corners, clockwise from the top left. None for a flat scan, however it is turned."""
    small = reduced(pixels, SIDE)
    if min(size_of(small)) < SIDE / 8:
        return None
    # Paper is pale in every channel, and few tables are.
    whiteness = small if small.ndim == 2 else np.minimum.reduce(cv2.split(small))
    ground = cv2.medianBlur(without_ink(whiteness), 5)
    slopes = np.dstack([cv2.Scharr(ground, cv2.CV_32F, x, 1 - x, scale=1 / 32) for x in (1, 0)])
    quad = _best_quadrilateral(_straight_edges(ground), slopes)
    if quad is None:
        return None
    quad = _refined(quad, slopes)
    if not cv2.isContourConvex(quad.astype(np.float32)) or _is_flat_scan(quad, whiteness, ground):
        return None
    quad = np.roll(quad, -int(_directions(quad)[:, 0].argmax()), axis=0)
    return moved(resized(*np.divide(size_of(pixels), size_of(small))), quad)


def has_margins(sheet: Array) -> bool:
    """Whether a squared view has pale, even paper all round, as a part of a picture has not."""
    grey = as_grey(reduced(sheet, SIDE))
    inset = max(1, min(grey.shape) // 30)
    margin = rim(grey[inset:-inset, inset:-inset])
    return bool(np.percentile(margin, 10) > max(0.8 * np.percentile(grey, 95), 100))


def squaring(quad: Array, photograph: Size, longest: int) -> tuple[Array, Size]:
    """From the photograph to the sheet in its true proportions, and the size of that view."""
    from_unit = _homography(corners((1, 1)), quad)
    rays = shift(-photograph[0] / 2, -photograph[1] / 2) @ from_unit
    rays[2] *= FOCAL_LENGTH * np.hypot(*photograph)
    sides = np.linalg.norm(rays[:, :2], axis=0)
    width, height = np.maximum(1, np.rint(sides / sides.max() * longest)).astype(int).tolist()
    return _homography(quad, corners((width, height))), (width, height)


def _homography(start: Array, end: Array) -> Array:
    return cv2.getPerspectiveTransform(start.astype(np.float32), end.astype(np.float32))


def _directions(quad: Array) -> Array:
    sides = np.roll(quad, -1, axis=-2) - quad
    return sides / np.maximum(np.linalg.norm(sides, axis=-1, keepdims=True), 1e-9)


def _along_sides(quad: Array) -> Array:
    shares = np.linspace(0.02, 0.98, 2 * HALF_SIDE)
    return quad[:, None] + shares[:, None] * (np.roll(quad, -1, axis=0) - quad)[:, None]


def _straight_edges(ground: Array) -> Array:
    """The longest distinct lines, each as (a, b, c) with ax + by + c = 0 and a unit normal."""
    detected = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, quant=1).detect(ground)[0]
    if detected is None:
        return np.zeros((0, 3))
    segments = detected.reshape(-1, 2, 2).astype(float)
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    order = np.argsort(-lengths, kind="stable")[: 6 * LINES]
    segments, lengths = segments[order], lengths[order]
    ends = np.dstack([segments, np.ones((len(segments), 2))])
    lines = np.cross(ends[:, 0], ends[:, 1]) / lengths[:, None]
    along = np.abs(ends @ lines.T).max(axis=1) < 2.5  # [segment, line]
    chosen: list[int] = []
    free = np.ones(len(lines), bool)
    while free.any() and len(chosen) < LINES:
        chosen.append(int(((lengths * free) @ along * free).argmax()))
        free &= ~along[:, chosen[-1]]
    return lines[chosen]


def _across(slopes: Array, points: Array, normals: Array) -> Array:
    """The slope along each normal, where the ground rises nearly that way, and otherwise 0."""
    flat = points.reshape(len(points), -1, 2).astype(np.float32)
    slope = cv2.remap(slopes, flat, None, cv2.INTER_LINEAR)
    rise = (slope @ normals[:, :, None])[..., 0]
    return (rise * (rise**2 > 0.85 * (slope**2).sum(axis=-1))).reshape(points.shape[:-1])


def _best_quadrilateral(lines: Array, slopes: Array) -> Array | None:
    """The four lines that enclose something pale with the most edge and the least gap."""
    if len(lines) < 4:
        return None
    size = np.array(size_of(slopes))
    normals = lines[:, :2]
    tangents = normals @ [[0, 1], [-1, 0]]
    origins = size / 2 - normals * (normals @ (size / 2) + lines[:, 2])[:, None]
    steps, asides = np.arange(-SIDE, SIDE + 1, 2), np.arange(-3, 4, 1.5)
    points = origins[:, None] + steps[:, None] * tangents[:, None]
    rise = _across(slopes, points[:, :, None] + asides[:, None] * normals[:, None, None], normals)
    rising, falling = rise.max(axis=2) > FAINTEST_EDGE, rise.min(axis=2) < -FAINTEST_EDGE
    # A sheet darker than its table is possible, but less likely.
    seen = np.stack([np.maximum(falling, 0.7 * rising), np.maximum(rising, 0.7 * falling)])
    seen = seen.cumsum(axis=2)

    parallel = np.abs(normals @ normals.T)
    pairs = np.array([p for p in combinations(range(len(lines)), 2) if parallel[p] > 0.75])
    if len(pairs) < 2:
        return None
    first, second = (pairs[index] for index in np.triu_indices(len(pairs), 1))
    sides = np.column_stack([first[:, 0], second[:, 0], first[:, 1], second[:, 1]])
    sides = sides[(parallel[sides, np.roll(sides, 1, axis=1)] < 0.72).all(axis=1)]
    crossings = np.cross(lines[:, None], lines)[sides, np.roll(sides, 1, axis=1)]
    quads = crossings[..., :2] / crossings[..., 2:]
    inside = (np.abs(quads / size - 0.5) < 0.56).all(axis=(1, 2))
    sides, quads = sides[inside], quads[inside]
    ahead, behind = np.roll(quads, -1, axis=1) - quads, quads - np.roll(quads, 1, axis=1)
    turns = behind[..., 0] * ahead[..., 1] - behind[..., 1] * ahead[..., 0]
    roomy = np.abs(turns.mean(axis=1)) > LEAST_AREA * size.prod()
    plausible = roomy & (turns * turns[:, :1] > 0).all(axis=1)

    start, stop = (
        np.rint((((ends - origins[sides]) * tangents[sides]).sum(axis=2) + SIDE) / 2).astype(int)
        for ends in (quads, quads + ahead)
    )
    inward = (normals[sides] * quads.mean(axis=1)[:, None]).sum(axis=2) + lines[sides, 2] > 0
    facing = inward.astype(int)
    found, length = (
        np.abs(seen[facing, sides, stop] - seen[facing, sides, start]),
        abs(stop - start),
    )
    plausible &= (found > LEAST_SEEN * length).all(axis=1)
    scores = np.where(plausible, (found - 2 * (length - found)).sum(axis=1), 0)
    if not (scores > 0).any():
        return None
    best = scores.argmax()
    return quads[best] if turns[best, 0] > 0 else quads[best, ::-1]


def _refined(quad: Array, slopes: Array) -> Array:
    """Paper curls, so each corner is found again from the half of each side next to it."""
    normals = _directions(quad) @ [[0, 1], [-1, 0]]
    along, asides = _along_sides(quad), np.arange(-7, 7.1, 0.5)
    points = along[:, :, None] + asides[:, None] * normals[:, None, None]
    rise = _across(slopes, points, normals)
    rise = np.maximum(rise, -0.5 * rise) / (1 + (asides / 6) ** 2)
    edges = np.take_along_axis(points, rise.argmax(axis=2)[..., None, None], 2)[:, :, 0]
    clear = rise.max(axis=2) > FAINTEST_EDGE / 2

    def line(side: int, half: slice) -> Array:
        found = edges[side, half][clear[side, half]]
        found = found if len(found) > 8 else along[side]
        dx, dy, x, y = cv2.fitLine(found.astype(np.float32), cv2.DIST_L1, 0, 0.01, 0.01).ravel()
        return np.cross([x, y, 1], [dx, dy, 0])

    met = np.array(
        [np.cross(line(n - 1, np.s_[HALF_SIDE:]), line(n, np.s_[:HALF_SIDE])) for n in range(4)]
    )
    return met[:, :2] / met[:, 2:]


def _is_flat_scan(quad: Array, whiteness: Array, ground: Array) -> bool:
    """The less a sheet stands out as a thing on a table, the more perspective it must show."""
    normals = _directions(quad) @ [[0, 1], [-1, 0]]
    asides = np.array([-10, -6, 6, 10])[:, None] * normals[:, None]
    points = _along_sides(quad)[:, :, None] + asides[:, None]
    tones = remapped(ground, points.reshape(4, -1, 2).astype(np.float32))
    tones = tones.reshape(4, -1, 2, 2).mean(axis=3)  # [side, place, outside or inside]
    paler = np.median(tones[..., 1] - tones[..., 0], axis=1)
    sheet = cv2.fillConvexPoly(np.zeros_like(ground), np.rint(quad).astype(np.int32), 1)
    around = whiteness[cv2.dilate(sheet, np.ones((9, 9), np.uint8)) == 0]
    if (np.abs(paler) < SAME_TONE).sum() > 1 or around.size < 0.04 * ground.size:
        return True  # a printed frame has the same paper outside it

    directions = _directions(quad)
    cosines = (directions * np.roll(directions, 1, axis=0)).sum(axis=1)
    off_square = np.degrees(np.arcsin(np.abs(cosines).max()))
    if paler.min() < SAME_TONE or sheet.mean() > 0.8:
        return bool(off_square < 2 * OFF_SQUARE)
    filled = np.convolve(np.bincount(around), np.ones(3)).max() > 0.35 * around.size
    even = np.ptp(np.percentile(around, [10, 90])) < EVEN_GROUND
    return bool((filled or even) and off_square < OFF_SQUARE)
