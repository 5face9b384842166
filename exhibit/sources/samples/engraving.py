"""Musical notation. Lengths are in staff spaces, and y runs down from a staff's top line."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from exhibit.sources.samples.paint import spline

SPACE = 20  # pixels
KEY_FLATS = (2, 0.5, 2.5, 1)  # B, E, A and D on a treble staff

# Strokes of a broad pen, as rows of x, y and width.
# fmt: off
TREBLE_CLEF = [
    (1.2, 3.6, .1), (.85, 3.05, .2), (1.45, 2.45, .42), (2.25, 3.05, .3), (1.55, 3.95, .12),
    (.4, 3.6, .16), (.15, 2.5, .36), (.9, 1.4, .48), (1.75, .3, .28), (1.9, -.7, .16),
    (1.6, -1.3, .34), (1.1, -.5, .18), (1.2, 1, .13), (1.6, 3.4, .13), (1.75, 4.9, .14),
    (1.2, 5.5, .13), (.6, 5.1, .2),
]
BASS_CLEF = [
    (.2, 1, .2), (.45, .25, .14), (1.2, .05, .16), (1.95, .9, .55), (1.5, 2.3, .34), (0, 3.4, .06),
]
FLAT_BOWL = [(0, -.15, .08), (.45, -.4, .2), (.62, -.05, .28), (0, .6, .08)]
HALF_BRACE = [(-.4, 1, .05), (-1.15, .84, .45), (-.9, .45, .7), (-.9, .15, .35), (-1.8, 0, .05)]
# fmt: on


@dataclass(frozen=True)
class Staff:
    sheet: np.ndarray
    top: float

    def begin(self, left: float, right: float, flats: int, *, bass: bool) -> None:
        """Five lines, a clef and a key signature."""
        for line in range(5):
            self.rule(left, line, right, line, 0.12)
        self.stroke(np.add(BASS_CLEF if bass else TREBLE_CLEF, (left + 1, 0, 0)))
        dots = [(1.55, 1, 0.42), (3.7, 0.5, 0.2), (3.7, 1.5, 0.2)] if bass else [(1.85, 4.9, 0.4)]
        for x, y, radius in dots:
            self.oval(left + x, y, radius, radius)
        for order, y in enumerate(KEY_FLATS[:flats]):
            self.flat(left + 4.8 + order, y + bass)

    def brace(self, x: float, height: float) -> None:
        for reach in (-height / 2, height / 2):
            self.stroke(np.multiply(HALF_BRACE, (1, reach, 1)) + np.array([x, height / 2, 0]))

    def flat(self, x: float, y: float) -> None:
        self.rule(x, y - 1.7, x, y + 0.6, 0.12)
        self.stroke(np.add(FLAT_BOWL, (x, y, 0)))

    def notes(self, xs: np.ndarray, ys: np.ndarray, voices: int, *, slurred: bool) -> None:
        """One beat of notes, or of chords in thirds, beamed if there are several."""
        way = -1 if ys.mean() > 2 else 1  # of the stems
        stems = xs - 0.56 * way
        slope = np.clip(ys[-1] - ys[0], -1, 1) * np.linspace(0, 0.7, len(xs))
        tips = slope + way * ((way * (ys - slope)).max() + 2.2 + voices)
        for x, y, stem, tip in zip(xs, ys, stems, tips, strict=True):
            self.rule(stem, y, stem, tip, 0.12)
            for voice in range(voices):
                self.oval(x, y + way * voice, 0.64, 0.44)
            for ledger in (*range(-1, int(y) - 1, -1), *range(5, int(y) + 1)):
                self.rule(x - 0.95, ledger, x + 0.95, ledger, 0.14)
        for beam in range(len(xs) // 2):
            near, far = tips[[0, -1]] - way * 0.78 * beam
            edge = np.array([(stems[0], near), (stems[-1], far)])
            self.fill([*edge, *(edge[::-1] - (0, way * 0.48))])
        if slurred:
            along = np.linspace(0, 1, 7)
            arch = 4 * along * (1 - along)
            line = np.interp(along, (0, 1), ys[[0, -1]]) - way * (1 + arch * (0.3 + len(xs) / 5))
            self.stroke(np.c_[np.interp(along, (0, 1), xs[[0, -1]]), line, 0.04 + 0.16 * arch])

    def stroke(self, knots: np.ndarray) -> None:
        curve = spline(knots, 4)
        tangent = np.gradient(curve[:, :2], axis=0)
        side = tangent[:, ::-1] * (0.5, -0.5) * curve[:, 2:] / np.hypot(*tangent.T)[:, None]
        one, other = self.pixels(curve[:, :2] + side), self.pixels(curve[:, :2] - side)
        # One polygon would leave a hole wherever the stroke crosses itself.
        for piece in np.stack([one[:-1], one[1:], other[1:], other[:-1]], axis=1):
            cv2.fillConvexPoly(self.sheet, piece, 255)

    def rule(self, left: float, top: float, right: float, bottom: float, width: float) -> None:
        x0, x1 = round((left - width / 2) * SPACE), round((right + width / 2) * SPACE)
        y0, y1 = sorted(round((self.top + y) * SPACE) for y in (top, bottom))
        half = round(width * SPACE / 2)
        self.sheet[y0 - half : y1 + half + 1, x0 : x1 + 1] = 255

    def oval(self, x: float, y: float, long: float, short: float) -> None:
        axes = round(long * SPACE), round(short * SPACE)
        cv2.ellipse(self.sheet, self.pixels((x, y)).tolist(), axes, -22, 0, 360, 255, cv2.FILLED)

    def fill(self, corners: ArrayLike) -> None:
        cv2.fillConvexPoly(self.sheet, self.pixels(corners), 255)

    def pixels(self, points: ArrayLike) -> np.ndarray:
        return (np.add(points, (0, self.top)) * SPACE).round().astype(np.int32)
