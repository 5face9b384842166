"""Jackets, shirts, jumpers and spectacles."""

import numpy as np

from exhibit.sources.samples.easel import Easel, bump, mirrored, oval, ribbon
from exhibit.sources.samples.face import Face
from exhibit.sources.samples.paint import colours, noise, spline

SHIRTS = colours("f0eee8 e9e9ec d3deea ece3cf")
TIES = colours("6e1c24 1c2848 2b2b2e 6b5526 28463c")
FRAMES = colours("17120f 3d2417 8a7549")
HEM_Y = 520  # below the edge of every picture


def paint_clothes(
    easel: Easel, face: Face, cloth: np.ndarray, rng: np.random.Generator, *, jacket: bool
) -> None:
    neck = face.jaw - 5
    span = neck * rng.uniform(3.5, 4.1)
    slope = [(neck - 3, 121), (neck + 30, 141), (span - 30, 172)]
    shoulder = spline([*slope, (span + 6, 218), (span + 24, 340)])
    depth = 160 if jacket else rng.uniform(158, 205)
    opening = neck - 3 if jacket else neck + 6 + (depth - 158) * 0.3
    shoulder = shoulder[shoulder[:, 0] >= opening]
    neckline = spline(
        [(0, depth), (opening * 0.4, depth - 4), (opening * 0.8, depth - 17), shoulder[0]]
    )
    body = easel.shape(mirrored([*neckline, *shoulder, (span + 24, HEM_Y)]))
    x, y = easel.grid(body)
    tone = 0.5 + 0.62 * bump(x - 60 * easel.light, y, 0, 205, 185, 190)
    tone += 0.05 * noise(rng, body.cover.shape, 2.2) - 0.2 * bump(x, y, span - 38, 340, 8, 85)
    easel.paint(body, cloth, tone)
    if jacket:
        _shirt_and_lapels(easel, neck, cloth, rng)
        return
    collar = np.r_[neckline[::-1] * (-1, 1), neckline[1:]]
    easel.glaze(ribbon(collar, 6, 0.1), 0.72, 1.2)
    if rng.random() < 0.22:
        for angle in np.linspace(-1.35, 1.35, 19):
            at = (neck + 2) * np.sin(angle), 116 + (depth - 124) * np.cos(angle)
            easel.fill(oval(*at, 2.9, 2.9), SHIRTS[0] * (0.55 + 0.4 * np.cos(angle)))


def _shirt_and_lapels(
    easel: Easel, neck: float, cloth: np.ndarray, rng: np.random.Generator
) -> None:
    shirt = rng.choice(SHIRTS)
    front = easel.shape(mirrored([(0, 150), (neck + 3, 118), (neck - 2, 190), (0, 315)]))
    easel.paint(front, shirt, 0.62 + 0.3 * bump(*easel.grid(front), 0, 200, 55, 110))
    if rng.random() < 0.75:
        tie = rng.choice(TIES)
        easel.fill(mirrored([(11, 150), (6, 173), (17, 255), (0, 315)]), tie)
        easel.glaze(oval(0, 175, 7, 2), 0.6, 1.5)
    point, lapel = rng.uniform(172, 190), rng.uniform(25, 48)
    for side in (-1, 1):
        lit = 1 + 0.1 * side * easel.light
        wing = np.array([(neck, 108), (neck * 0.6, 134), (0, 151), (32, point), (neck + 7, 128)])
        easel.glaze((wing + np.array([0, 4])) * (side, 1), 0.7, 2)
        easel.fill(wing * (side, 1), shirt * 0.92 * lit)
        notch = [(neck + lapel, 176), (neck + lapel - 13, 186), (neck + lapel, 197)]
        edge = [(neck - 6, 190), (neck + 4, 119), (neck + 18, 131), *notch, (-6, 375), (-3, 312)]
        easel.glaze(np.add(edge, (1, 3)) * (side, 1), 0.62, 2.5)
        easel.fill(np.multiply(edge, (side, 1)), cloth * lit * 1.05)


def paint_glasses(easel: Easel, face: Face, rng: np.random.Generator) -> None:
    colour, width, height = rng.choice(FRAMES), rng.uniform(1, 2.6), rng.uniform(15, 20)
    lens = oval(0, 0, 1, 1)
    lens = np.sign(lens) * abs(lens) ** rng.uniform(0.6, 0.95) * (24, height) + (33, 3)
    bridge, arm = spline([(0, -5), (5, -4.5), (10, -2)]), spline([(56, -4), (face.cheek + 2, -6)])
    for side in (-1, 1):
        easel.glaze(ribbon(lens * (side, 1) + (0, 4), width, 0), 0.8, 1.5)
        easel.fill(lens * (side, 1), SHIRTS[2], 0.06)
        for wire in (lens, bridge, arm):
            easel.fill(ribbon(wire * (side, 1), width, 0), colour, 0.92)
