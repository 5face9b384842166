"""Finds the five-line staves of a level score."""

import cv2
import numpy as np

from exhibit.align.profiles import by_row, peaks, period, runs, summit
from exhibit.core.geometry import Array

LINES = np.arange(-2, 3)  # in spaces from the middle line
FAINTEST_LINE = 6  # grey levels above the spaces beside it
RULED = 16  # the grey level at which a thin line is still there
APART = 6  # spaces, at least, from the middle of one stave to the next


def find_staves(ink: Array, page_side: int) -> tuple[Array, float] | None:
    """The middle of each stave, from the top down, and the space between its lines."""
    width = ink.shape[1]
    middle = ink[:, width // 3 : width - width // 3]  # where a curved stave strays least
    profile = by_row(cv2.erode(middle, np.ones((1, max(3, page_side // 120)), np.uint8)))
    if not (lag := period(profile, 3, page_side // 70)):
        return None
    heights = np.arange(len(profile))
    sides = np.interp(heights + np.array([[-0.5], [0.5]]) * lag, heights, profile).mean(axis=0)
    relief = profile - sides

    def ridges(ys: Array) -> Array:
        return np.interp(ys, heights, relief, 0, 0)

    spaces = lag + np.linspace(-0.8, 0.8, 17)
    lines = peaks(relief)
    lines = lines - 1 + summit(relief[lines[:, None] + [-1, 0, 1]])
    combs = ridges(lines + np.multiply.outer(spaces, LINES)[..., None])  # [space, line, middle]
    best = summit((np.maximum(combs.sum(axis=1), 0) ** 4).sum(axis=1))
    space = float(np.interp(best, np.arange(len(spaces)), spaces))
    comb = np.sort(ridges(lines + space * LINES[:, None]), axis=0)
    fits = comb[0] + comb[1] + 0.1 * comb[2]  # beams lift the strongest lines, and may hide one
    fits[fits < max(FAINTEST_LINE, 0.1 * fits.max(initial=0))] = 0
    middles = []
    while fits.any():
        middles.append(lines[fits.argmax()])
        fits[np.abs(lines - middles[-1]) < APART * space] = 0
    if not middles:
        return None

    ys = np.sort(middles)
    # Ruled paper and small type go on past five lines.
    beyond = ridges(ys + space * np.array([[-3], [3]])).max(axis=0)
    if np.median(beyond / ridges(ys + space * LINES[:, None]).mean(axis=0)) > 0.35:
        return None
    nudges = np.linspace(-1, 1, 9)
    fit = ridges(ys[:, None, None] + nudges[:, None] + space * LINES).sum(axis=2)
    return ys + np.interp(summit(fit), np.arange(len(nudges)), nudges), space


def stave_ends(ink: Array, stations: Array, courses: Array, space: float) -> Array:
    """The left and right x of each stave, whose middle line has these heights at the stations."""
    xs = np.arange(ink.shape[1], dtype=np.float32)
    middles = np.array([np.interp(xs, stations, course) for course in courses], np.float32)
    columns = np.tile(xs, (len(courses), 1))
    ruled = np.add.reduce(
        [
            cv2.remap(ink, columns, middles + step, cv2.INTER_LINEAR) > RULED
            for step in (space * LINES).tolist()
        ]
    )
    return np.array([_longest(count >= len(LINES) - 1, 3 * space) for count in ruled]) - 0.5


def _longest(flags: Array, bridge: float) -> Array:
    spans = runs(flags, bridge)
    return spans[(spans[:, 1] - spans[:, 0]).argmax()] if len(spans) else np.array([0, len(flags)])
