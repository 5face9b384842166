"""Hair, as strands that run between a hairline and a silhouette."""

from typing import NamedTuple

import cv2
import numpy as np

from exhibit.sources.samples.easel import SUBPIXEL_BITS, Easel, Patch, bump, mirrored, ribbon
from exhibit.sources.samples.face import WARM_SHADOW, Face
from exhibit.sources.samples.paint import noise, spline

STRANDS, COILS, SHADES = 210, 1500, 6


class Cut(NamedTuple):
    """Measures in millimetres."""

    height: float  # above the skull
    fullness: float  # at the sides
    end_y: float
    wave: float = 0
    fringe: float = 0
    coiled: bool = False

    def varied(self, rng: np.random.Generator) -> "Cut":
        """The same style on another head."""
        height, fullness, end_y = rng.uniform(0.7, 1.3, 3) * self[:3]
        return self._replace(height=height, fullness=fullness, end_y=end_y)


CUTS = {
    "cropped": Cut(5, 6, 8, coiled=True),
    "short": Cut(14, 7, 10, 0.6),
    "quiff": Cut(21, 8, 8, 1),
    "curls": Cut(22, 18, 15, coiled=True),
    "halo": Cut(36, 36, 30, coiled=True),
    "set": Cut(18, 25, 72, 4.5),
    "shag": Cut(16, 20, 70, 2, 22),
    "bob": Cut(14, 20, 105, 0.6, 16),
    "long": Cut(10, 17, 185, 1.5),
    "waves": Cut(20, 32, 170, 4.5, 8),
}


def paint_back_hair(easel: Easel, face: Face, cut: Cut) -> None:
    """The shaded mass that shows between the neck and longer hair."""
    if cut.end_y > face.nose_y:
        half, end = face.cheek + cut.fullness * 0.6, min(cut.end_y, 165)
        mass = mirrored([(half, 0), (half, end * 0.6), (half - 20, end - 6), (0, end)])
        easel.fill(mass, face.hair * 0.35, blur=2)


def paint_hair(easel: Easel, face: Face, cut: Cut, rng: np.random.Generator) -> None:
    parting, brow = rng.choice([-28, -20, 0, 20, 28]), rng.normal(-70, 4)
    locks = [_lock(face, cut, side, 0 if cut.coiled else parting, brow) for side in (-1, 1)]
    for hairline, _ in locks:
        easel.glaze(ribbon(hairline[:38], 11, 0.2), WARM_SHADOW, 4.5)
    (left_in, left_out), (right_in, right_out) = locks
    mass = easel.shape(np.r_[left_out, left_in[::-1], right_in, right_out[::-1]], 2.2)
    frame = easel.shape(np.r_[left_out, right_out] * 1.2)
    strands = np.concatenate([_strands(*lock, cut, rng) for lock in locks])
    points = strands * easel.scale + easel.origin - (frame.columns.start, frame.rows.start)
    points = (points * 2**SUBPIXEL_BITS).astype(np.int32)
    # Each strand is drawn twice: once for its shade and once for its cover.
    ink = np.zeros((*frame.cover.shape, 2), np.uint8)
    for shade, bundle in enumerate(np.array_split(rng.permutation(points), SHADES * 3)):
        value = (40 + 40 * (shade % SHADES), 255)
        cv2.polylines(ink, bundle, False, value, 1, cv2.LINE_8, SUBPIXEL_BITS)
    shades, cover = cv2.split(cv2.GaussianBlur(ink * np.float32(1 / 255), (0, 0), 0.75))
    shades /= cover + 0.01
    x, y = easel.grid(frame)
    clumps = noise(rng, cover.shape, 1.0)
    crown = np.sqrt(x * x + (y + 15) ** 2) - (74 + cut.height / 2) + 3 * clumps
    lit = 0.3 + bump(x - 50 * easel.light, y, 0, -70, 85, 150)
    sheen = np.exp(-np.minimum((crown / 10) ** 2, 30)) * lit * shades * (0.3 if cut.coiled else 1)
    tone = (0.5 + 0.65 * shades + 0.05 * clumps) * (0.3 + 0.58 * lit)
    easel.paint(mass, face.hair * 0.55)
    colour = face.hair[:, None, None] * (tone + 0.35 * sheen) + 0.12 * sheen
    easel.paint(Patch(frame.rows, frame.columns, cover * 0.85), colour)


def _lock(
    face: Face, cut: Cut, side: int, parting: float, brow: float
) -> tuple[np.ndarray, np.ndarray]:
    """The hairline and the silhouette of one side, each from the parting to the ends."""
    cheek, end, root = face.cheek, cut.end_y, parting * side
    sweep = cut.fringe * (0.7 - root / 70)
    inner = [(root - 1, brow), (root / 2 + 20, brow + 5 + sweep), (cheek - 18, -51 + sweep)]
    tall, wide = 78 + cut.height, cheek + cut.fullness
    angles = np.linspace(np.arcsin((root - 1) / wide), 1.4, 4)
    outer = list(zip(wide * np.sin(angles), -22 - tall * np.cos(angles), strict=True))
    if end < face.nose_y:
        inner += [(cheek - 7, -30), (cheek - 3, -10), (cheek - 2, end)]
        outer += [(wide - cut.fullness * 0.1, end * 0.6 - 14), (cheek + 1, end)]
    else:
        flare = end / 14
        inner += [(cheek - 4, -16), (cheek - 3, end * 0.45), (cheek - 12 - flare, end)]
        outer += [(wide + flare * 0.6, end * 0.4), (wide + flare * 2 - 24, end - 8)]
    return spline(inner, 8) * (side, 1), spline(outer, 8) * (side, 1)


def _strands(
    hairline: np.ndarray, silhouette: np.ndarray, cut: Cut, rng: np.random.Generator
) -> np.ndarray:
    if cut.coiled:
        along = rng.uniform(0, len(hairline) - 1, COILS)
        inner, outer = (
            np.column_stack([np.interp(along, np.arange(len(edge)), axis) for axis in edge.T])
            for edge in (hairline, silhouette)
        )
        centres = inner + (outer - inner) * rng.random((COILS, 1))
        turn = rng.uniform(0, 7, (COILS, 1)) + np.linspace(0, 4, 5)
        return centres[:, None] + (1 + cut.height / 20) * np.dstack([np.cos(turn), np.sin(turn)])
    along = np.linspace(0, 1, len(hairline))[:, None]
    layer = rng.random((STRANDS, 1, 1))
    drift = layer + rng.normal(0, 0.06, layer.shape) + rng.normal(0, 0.09, layer.shape) * along
    phase = (
        along * (14 + cut.end_y / 14) + layer * 5 + rng.normal(rng.uniform(0, 7), 0.4, layer.shape)
    )
    strands = hairline + (silhouette - hairline) * drift + cut.wave * np.sin(phase) * along**0.5
    strands[..., 1:] += rng.normal(0, cut.end_y / 16, layer.shape) * along**4
    return strands
