"""Correlates the texture of two views, which sums evidence too faint for any one keypoint."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from exhibit.align.features.view import THUMBNAIL_SIDE, Unpacked
from exhibit.align.profiles import summit
from exhibit.core.geometry import Array, moved, resized, rotation, shift

# Degrees, the smallest first. A step moves the edge of a halved thumbnail by 2 pixels.
TURNS = sorted(np.linspace(-9, 9, 13), key=abs)
FIELD = THUMBNAIL_SIDE * 16 // 27  # a halved thumbnail and some room to shift, quick to transform
SMALLEST_PEAK = 5  # standard deviations; the highest of so many chance peaks is about 4.5
CLEAR_PEAK = 12  # no wrong turn gives one so high
TILE = 40  # thumbnail pixels
TILE_STEP = 30
REACH = 7
FAINTEST_TILE = 0.15  # the standard deviation of texture; below it lies burnt-out sky


def likely_motion(view: Unpacked, key: Unpacked) -> Array | None:
    """The small turn and the shift under which the textures correlate best, if any stands out."""
    small, fixed = _halved(view), _halved(key)
    field = tuple(
        min(FIELD, cv2.getOptimalDFTSize(max(sides) * 6 // 5))
        for sides in zip(small.shape[::-1], fixed.shape[::-1], strict=True)
    )
    spectrum = cv2.dft(cv2.warpAffine(fixed, np.eye(2, 3), field))
    centre, half = np.array(small.shape[::-1]) / 2, np.array(field) // 2
    best, highest = None, float(SMALLEST_PEAK)
    for degrees in TURNS:
        turn = shift(*centre) @ rotation(degrees) @ shift(*-centre)
        turned = cv2.dft(cv2.warpAffine(small, turn[:2], field))
        product = cv2.mulSpectrums(spectrum, turned, 0, conjB=True)
        scores = cv2.idft(product, flags=cv2.DFT_REAL_OUTPUT)
        # A horizon matches itself all along its length, and makes a ridge where a peak is wanted.
        scores -= cv2.blur(scores, (9, 1))
        _, peak, _, at = cv2.minMaxLoc(scores)
        if (height := peak / (cv2.meanStdDev(scores)[1].item() + 1e-9)) > highest:
            offset = (at + half) % field - half
            best, highest = resized(2) @ shift(*offset) @ turn @ resized(0.5), height
        if highest >= CLEAR_PEAK:
            break
    return best


def _halved(view: Unpacked) -> Array:
    small = cv2.resize(view.texture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    rim = round(view.rim * len(small))
    small[:rim] = small[len(small) - rim :] = 0
    return small


def tile_matches(view: Unpacked, key: Unpacked, guess: Array) -> tuple[Array, Array]:
    """Where each tile of `view` best fits `key`, near where a guess puts it."""
    back, span = np.linalg.inv(guess), TILE + 2 * REACH
    xs, ys = (
        np.arange((side - span) % TILE_STEP // 2, side - span + 1, TILE_STEP) for side in key.size
    )
    origins = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    seen = moved(back, origins[:, None] + REACH + [[0, 0], [TILE, 0], [0, TILE], [TILE, TILE]])
    origins = origins[((seen >= 0) & (seen <= view.size)).all(axis=(1, 2))]
    if not len(origins):
        return np.empty((0, 2)), np.empty((0, 2))
    tiles = _squares(cv2.warpPerspective(view.texture, guess, key.size), origins + REACH, TILE)
    around = _squares(key.texture, origins, span)
    textured = np.minimum(_contrast(tiles), _contrast(around)) > FAINTEST_TILE
    middles = origins[textured] + (span - 1) / 2
    steps = _peaks(_correlations(tiles, around)[textured]) - REACH
    return moved(back, middles), middles + steps


def _squares(plane: Array, origins: Array, side: int) -> Array:
    return sliding_window_view(plane, (side, side))[origins[:, 1], origins[:, 0]]


def _contrast(squares: Array) -> Array:
    return np.sqrt(np.einsum("nyx,nyx->n", squares, squares) / squares[0].size)


def _correlations(tiles: Array, around: Array) -> Array:
    """Of each tile with its surroundings at every shift, as dot products of flattened rows.

    `cv2.matchTemplate` is slower, and with Intel's IPP its scores can differ from run to run.
    """
    count, span, shifts = len(around), around.shape[1], 2 * REACH + 1
    tiles = np.pad(tiles, [(0, 0), (0, 0), (0, span - TILE)]).reshape(count, 1, 1, -1)
    rows = np.pad(around, [(0, 0), (0, 1), (0, 0)]).reshape(count, -1)
    windows = sliding_window_view(rows, tiles.shape[-1], axis=1)[:, : shifts * span]
    return np.vecdot(windows.reshape(count, shifts, span, -1)[:, :, :shifts], tiles)


def _peaks(scores: Array) -> Array:
    """The x and y of the highest score of each square, between pixels."""
    each = np.arange(len(scores))
    ys, xs = np.divmod(scores.reshape(-1, scores.shape[2] ** 2).argmax(axis=1), scores.shape[2])
    return np.column_stack([summit(scores[each, ys]), summit(scores[each, :, xs])])
