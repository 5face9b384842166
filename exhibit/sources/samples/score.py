"""Scans of an invented piano sonata."""

from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from exhibit.sources.samples.engraving import SPACE, Staff
from exhibit.sources.samples.press import scan, slug, stamp

COUNT, PAGES_PER_MOVEMENT = 24, 8
SHEET = (3100, 2400)  # engraved at twice the size of the scan
LEFT, RIGHT = 10.0, 110.0  # this and other lengths are in staff spaces
FIRST_STAFF, HAND_GAP, SYSTEM_PITCH, SYSTEMS = 17.0, 11.0, 22.0, 6
DYNAMICS = ("p", "pp", "f", "ff", "mf", "sf", "fp", "cresc.", "dim.", "dolce")


class Movement(NamedTuple):
    tempo: str
    flats: int
    beats: int
    bars: tuple[int, ...]  # how many may share a system
    right_hand: tuple[int, ...]  # how many notes may share a beat
    left_hand: tuple[int, ...]


MOVEMENTS = (
    Movement("Allegro con brio", 3, 4, (3, 3, 4), (1, 2, 2, 4, 4), (1, 2, 2)),
    Movement("Adagio cantabile", 4, 3, (4, 5), (1, 1, 1, 2), (1, 3, 3)),
    Movement("Presto", 3, 2, (5, 6), (4, 4, 4, 2), (1, 2, 4)),
)


def draw(index: int, rng: np.random.Generator) -> tuple[np.ndarray, dict[str, str]]:
    number, page = divmod(index, PAGES_PER_MOVEMENT)
    movement = MOVEMENTS[number]
    sheet = np.zeros(SHEET, np.uint8)
    stamp(sheet, slug(str(index + 1), 40), (LEFT if index % 2 else RIGHT) * SPACE, 8 * SPACE, 0.5)
    stamp(sheet, slug("S O N A T A", 36), (LEFT + RIGHT) / 2 * SPACE, 8 * SPACE, 0.5)
    if page == 0:
        stamp(sheet, slug(movement.tempo, 50, "Bold"), (LEFT + 8) * SPACE, 12.5 * SPACE)
    for system in range(SYSTEMS):
        _system(sheet, FIRST_STAFF + system * SYSTEM_PITCH, movement, rng)
    sheet = cv2.resize(sheet, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return scan(sheet, rng), {"movement": movement.tempo}


def _system(sheet: np.ndarray, top: float, movement: Movement, rng: np.random.Generator) -> None:
    treble, bass = Staff(sheet, top), Staff(sheet, top + HAND_GAP)
    treble.begin(LEFT, RIGHT, movement.flats, bass=False)
    bass.begin(LEFT, RIGHT, movement.flats, bass=True)
    treble.brace(LEFT, HAND_GAP + 4)
    widths = rng.uniform(0.88, 1.12, rng.choice(movement.bars))
    start = LEFT + 5.5 + movement.flats
    bar_lines = start + np.cumsum([0, *widths]) / widths.sum() * (RIGHT - start)
    for x in (LEFT, *bar_lines[1:]):
        treble.rule(x, 0, x, HAND_GAP + 4, 0.18)
    for left, right in pairwise(bar_lines):
        beats = np.linspace(left + 2, right - 0.3, movement.beats + 1)
        _bar(treble, beats, movement.right_hand, rng)
        _bar(bass, beats, movement.left_hand, rng)
        if rng.random() < 0.4:
            mark = str(rng.choice(DYNAMICS))
            ink = slug(mark, 48, "BlackIt") if len(mark) < 3 else slug(mark, 42, "It")
            stamp(sheet, ink, beats[0] * SPACE, (top + HAND_GAP / 2 + 2.5) * SPACE)


def _bar(
    staff: Staff, beats: np.ndarray, rhythms: tuple[int, ...], rng: np.random.Generator
) -> None:
    """One hand's bar: a wandering line of runs, broken chords and held chords."""
    height = rng.integers(0, 8) / 2
    for left, right in pairwise(beats):
        count = rhythms[rng.integers(len(rhythms))]
        stride = (0.5 if rng.random() < 0.67 else 1) * (1 if rng.normal(2, 1.5) > height else -1)
        heights = (height + stride * np.sign(rng.random(count) - 0.25).cumsum()).clip(-1.5, 5)
        xs = np.linspace(left, right, count, endpoint=False)
        voices = int(rng.integers(1, max(2, 5 - count)))
        staff.notes(xs, heights, voices, slurred=count > 1 and rng.random() < 0.45)
        if count < 3 and rng.random() < 0.15:
            staff.flat(left - 1.7, heights[0])
        height = heights[-1]
