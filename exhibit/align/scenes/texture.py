"""Correlates the texture of two views, which sums evidence too faint for any one keypoint."""

import cv2
import numpy as np

from exhibit.align.scenes.view import THUMBNAIL_SIDE, Unpacked
from exhibit.core.geometry import Array, moved, resized, rotation, shift

TURNS = np.linspace(-9, 9, 13)  # degrees; a step moves the edge of a halved thumbnail by 2 pixels
FIELD = THUMBNAIL_SIDE * 16 // 27  # a halved thumbnail and some room to shift, quick to transform
SMALLEST_PEAK = 5  # standard deviations; the highest of so many chance peaks is about 4.5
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
    return best


def _halved(view: Unpacked) -> Array:
    small = cv2.resize(view.texture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    rim = round(view.rim * len(small))
    small[:rim] = small[len(small) - rim :] = 0
    return small


def tile_matches(view: Unpacked, key: Unpacked, guess: Array) -> tuple[Array, Array]:
    """Where each tile of `view` best fits `key`, near where a guess puts it."""
    warped = cv2.warpPerspective(view.texture, guess, key.size)
    back, span = np.linalg.inv(guess), TILE + 2 * REACH
    xs, ys = (
        np.arange((side - span) % TILE_STEP // 2, side - span + 1, TILE_STEP) for side in key.size
    )
    origins = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
    seen = moved(back, origins[:, None] + REACH + [[0, 0], [TILE, 0], [0, TILE], [TILE, TILE]])
    centres, steps = [], []
    for x, y in origins[((seen >= 0) & (seen <= view.size)).all(axis=(1, 2))]:
        tile = warped[y + REACH : y + REACH + TILE, x + REACH : x + REACH + TILE]
        around = key.texture[y : y + span, x : x + span]
        if min(cv2.meanStdDev(each)[1].item() for each in (tile, around)) > FAINTEST_TILE:
            centres.append((x, y))
            steps.append(_peak(cv2.matchTemplate(around, tile, cv2.TM_CCORR)) - REACH)
    middles = np.reshape(centres, (-1, 2)) + (span - 1) / 2
    return moved(back, middles), middles + np.reshape(steps, (-1, 2))


def _peak(scores: Array) -> Array:
    """The position of the highest score, between pixels."""
    x, y = cv2.minMaxLoc(scores)[3]

    def between(line: Array, at: int) -> float:
        if not 0 < at < len(line) - 1:
            return at
        before, top, after = line[at - 1 : at + 2].tolist()
        return float(at + (after - before) / (2 * (2 * top - before - after) + 1e-9))

    return np.array([between(scores[y], x), between(scores[:, x], y)])
