"""A face: a lit relief for the skin, with eyes, brows and mouth painted over it."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.sources.samples.easel import Easel, Patch, bump, mirrored, oval, ribbon
from exhibit.sources.samples.paint import colours, noise, smoothstep, spline

LASH, WHITE, TEETH, THROAT = colours("160e0c ece2da f4ecdf 35100f")
WARM_SHADOW = np.array([0.8, 0.71, 0.68])


@dataclass(frozen=True)
class Face:
    """Colours, and measures in millimetres."""

    skin: np.ndarray
    iris: np.ndarray
    hair: np.ndarray
    cheek: float  # half widths
    jaw: float
    nose: float
    mouth: float
    chin_y: float
    nose_y: float
    lip: float  # thickness of the lower one
    eye: float  # height of the upper lid above the corners
    brow: float  # thickness
    smile: float  # from 0 to 1
    rouge: float  # from 0 to 1

    @property
    def mouth_y(self) -> float:
        return self.nose_y + 0.32 * (self.chin_y - self.nose_y)

    @property
    def outline(self) -> np.ndarray:
        cheek, jaw, chin = self.cheek, self.jaw, self.chin_y
        skull = [(20, -98), (53, -78), (cheek - 1, -38), (cheek, 8), (cheek - 4, 42)]
        jawline = [(jaw, chin - 41), (jaw * 0.64, chin - 15), (13, chin - 1)]
        ring = mirrored(skull + jawline)
        return spline(np.r_[ring[-1:], ring, ring[:2]])[6:-6]


def paint_neck(easel: Easel, face: Face) -> None:
    half = face.jaw - 7
    side = spline([(half + 3, 50), (half, 100), (half + 4, 126), (half + 30, 155), (60, 235)])
    neck = easel.shape(mirrored(side))
    x, y = easel.grid(neck)
    reach = half + (y - 122).clip(0) * 1.3
    tone = 0.5 + 0.42 * np.exp(-((x / reach - 0.25 * easel.light) ** 2) * 1.5)
    jaw_line = face.chin_y + 12 - (x + 12 * easel.light) ** 2 / 95
    tone *= 0.62 + 0.38 * smoothstep(-14, 16, y - jaw_line)
    easel.paint(neck, _lit_skin(face.skin, tone - 0.05 * bump(x, y, 0, 160, 14, 9)))


def paint_face(easel: Easel, face: Face, rng: np.random.Generator) -> None:
    for side in (-1, 1):
        rim = spline([(-4, 4), (5, -5), (11, 2), (10, 20), (4, 37), (-2, 45), (-8, 40)])
        ear = (rim + np.array([face.cheek, 0])) * (side, 1)
        easel.fill(ear, face.skin * (0.82, 0.72, 0.7) * (1 + 0.15 * side * easel.light))
        easel.glaze(ribbon(ear[5:30] - (4.5 * side, -2), 4.5), WARM_SHADOW**2, 1.3)
    _skin(easel, face, rng)
    arch = rng.uniform(0, 3)
    for side in (-1, 1):
        _eye(easel, face, side)
        brow = spline([(11, -15.5), (22, -17.5 - arch / 2), (40, -18.5 - arch), (55, -12.5)]) * (
            side,
            1,
        )
        easel.fill(ribbon(brow, face.brow, 0.45), face.hair * 0.5 * face.skin**0.4, 0.7, 1.4)
        nostril = spline([(0.25, -1.2), (0.48, -3), (0.72, -1.8)]) * (side * face.nose, 1)
        easel.glaze(ribbon(nostril + np.array([0, face.nose_y]), 3.2), (0.45, 0.32, 0.32), 0.9)
        wing = spline([(-3, -15), (0.5, -8), (0, -2.5), (-4, 0)]) + np.array(
            [face.nose, face.nose_y]
        )
        easel.glaze(ribbon(wing * (side, 1), 1.8), WARM_SHADOW**0.8, 1.2)
        fold = [(face.nose + 1, face.nose_y - 9), (face.mouth + 3, face.nose_y + 6)]
        crease = spline([*fold, (face.mouth + 7, face.mouth_y + 5)]) * (side, 1)
        easel.glaze(ribbon(crease, 3.5), WARM_SHADOW ** (0.15 + face.smile * 0.8), 2)
    _mouth(easel, face)


def _lit_skin(skin: np.ndarray, tone: np.ndarray) -> np.ndarray:
    """Red light travels furthest under skin, so its shadows are warm."""
    return np.array([c * tone**fall for c, fall in zip(skin, (0.85, 1.05, 1.12), strict=True)])


def _relief(face: Face, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """How far the skin stands out towards the camera."""
    edge_x, edge_y = (face.outline - (0, 15)).T
    angles = np.linspace(-np.pi, np.pi, 721)
    radii = np.interp(
        angles, np.arctan2(edge_y, edge_x), np.hypot(edge_x, edge_y), period=2 * np.pi
    )
    edge = radii.astype(np.float32)[((np.arctan2(y - 15, x) + np.pi) * 360 / np.pi).astype(int)]
    outwards = (np.sqrt(x * x + (y - 15) ** 2) / edge).clip(0.01, 1.02)
    depth = cv2.GaussianBlur(58 * np.sqrt(1.06 - outwards**2.6), (0, 0), 2)
    nose, mouth, smile = face.nose_y, face.mouth_y, face.smile
    for height, *place in (
        (-7.5, 28, -2, 19, 13),  # eye sockets
        (4, 32, 0, 13, 8),  # eyeballs
        (1.5, 28, -20, 24, 9),  # brow ridge
        (3.5 + 3 * smile, 41, 32 - 3 * smile, 19, 18),  # cheeks
        (5, 0, mouth - 3, 26, 17),  # over the teeth
        (-2, 0, mouth + 18, 17, 5),  # under the lip
        (6, 0, face.chin_y - 15, 21, 14),  # chin
        (-0.8, 0, mouth - 11, 3.5, 6),  # philtrum
        (4.5, 0, nose - 10, 10.5, 8),  # tip of the nose
        (4.5, face.nose - 5, nose - 6.5, 5.5, 6),  # its wings
    ):
        depth += height * bump(x, y, *place)
    bridge = smoothstep(-28, nose - 6, y) * smoothstep(nose + 4, nose - 9, y)
    return depth + 11 * bridge * bump(x, y, 0, 0, face.nose * 0.66, np.inf)


def _skin(easel: Easel, face: Face, rng: np.random.Generator) -> None:
    head = easel.shape(face.outline, 0.5)
    x, y = easel.grid(head)
    depth = _relief(face, x, y)
    slope_y, slope_x = np.gradient(depth * easel.scale)
    facing = 1 / np.sqrt(1 + slope_x**2 + slope_y**2)
    key = ((0.8 - 0.5 * easel.light * slope_x + 0.45 * slope_y) * facing).clip(0)
    hollow = (cv2.blur(depth, (21, 21)) - depth).clip(0)
    tone = 0.36 + 0.1 * facing + 0.68 * cv2.GaussianBlur(key, (0, 0), 1.8) - 0.03 * hollow
    tone *= 1 - 0.12 * bump(x + 3 * easel.light, y, 0, face.nose_y + 1, 13, 4.5)
    tone *= 1 - 0.12 * bump(x, y, 27, -3, 19, 10) + 0.012 * noise(rng, depth.shape, 0.7)
    skin = _lit_skin(face.skin, tone.clip(0.1))
    flush = bump(x, y, 42, 33, 20, 18) + 0.7 * bump(x, y, 0, face.nose_y - 10, 14, 12)
    skin[1:] *= 1 - (0.07 + 0.06 * face.rouge) * flush
    mirror = ((0.93 - 0.26 * easel.light * slope_x + 0.25 * slope_y) * facing).clip(0.5)
    easel.paint(head, skin + (0.2 - 0.18 * float(face.skin[1])) * mirror**22)


def _eye(easel: Easel, face: Face, side: int) -> None:
    rise, drop = face.eye, 4.9 - 1.4 * face.smile
    upper = spline([(17.5, 2), (23, 1.3 - rise), (31, -rise), (40, 1.2 - rise), (46, 0.6)])
    lower = spline([(17.5, 2), (24, drop - 0.6), (33, drop), (41, drop - 1), (46, 0.6)])
    upper, lower = upper * (side, 1), lower * (side, 1)
    easel.glaze(ribbon(upper - (0, 3.2), 2), WARM_SHADOW**1.3, 1)
    easel.glaze(ribbon(lower + np.array([0, 4.5]), 2), WARM_SHADOW**0.6, 1.4)
    opening = easel.shape(np.r_[upper, lower[::-1]])
    x, y = easel.grid(opening)
    x = x - side * 31.5
    radius = np.hypot(x, y + 0.8)
    white = (0.62 * WHITE + 0.3 * face.skin)[:, None, None] * (1 - (x / 21) ** 2)
    iris = face.iris[:, None, None] * (1 + y / 9) * smoothstep(7.6, 4, radius)
    ball = white + (iris * smoothstep(1.8, 2.8, radius) - white) * smoothstep(6.8, 5.9, radius)
    easel.paint(opening, ball, 0.55 + 0.45 * smoothstep(-rise, 1.5, y))
    easel.fill(ribbon(upper, 1.4 + face.rouge, 0.4), LASH, 0.9, 0.35)
    easel.glaze(ribbon(lower, 0.8), WARM_SHADOW**1.5, 0.4)
    easel.fill(oval(side * 31.5 + 1.8 * easel.light, -2.2, 0.8, 0.8), np.ones(3), 0.95)


def _mouth(easel: Easel, face: Face) -> None:
    gap = 8 * face.smile if face.smile > 0.6 else 0
    thickness = face.lip * (1 - 0.15 * face.smile)

    def contour(offsets: list[float]) -> np.ndarray:
        """From corner to corner, by offsets at the centre, the bow and two thirds out."""
        across = np.array([-1, -0.64, -0.24, 0, 0.24, 0.64, 1])
        drop = np.array([0, *offsets[:0:-1], *offsets, 0]) - (1 + 6 * face.smile) * across**2
        return spline(np.c_[across * face.mouth, face.mouth_y + drop])

    top = contour([-0.6 * thickness, -0.74 * thickness, -0.45 * thickness])
    parting, floor = contour([0.6, 0.1, 0.3]), contour([gap + 0.5, gap, gap * 0.62])
    bottom = contour([gap + thickness, gap + thickness * 0.96, (gap + thickness) * 0.62])
    red = np.array([0.92, 0.73, 0.75]) - face.rouge * np.array([0.02, 0.26, 0.2])
    easel.glaze(np.r_[top, parting[::-1]], red * 0.88, 0.6)
    easel.glaze(np.r_[floor, bottom[::-1]], red * 1.05, 0.8)
    shine = oval(3 * easel.light, face.mouth_y + gap + thickness * 0.42, 7, 0.9)
    easel.fill(shine, WHITE, 0.2, 1.3)
    if gap:
        rows, columns, cover = inside = easel.shape(np.r_[parting, floor[::-1]])
        x, y = easel.grid(inside)
        easel.paint(inside, THROAT)
        bite = smoothstep(7.2, 6, y - face.mouth_y + x * x / 130)
        tone = (1 - 0.8 * (x / face.mouth) ** 2) * (1 - 0.16 * np.cos(x * np.pi / 7.5) ** 20)
        easel.paint(Patch(rows, columns, cover * bite), TEETH, tone)
    easel.fill(ribbon(floor, 1.1, 0), THROAT, 0.4 if gap else 0.7, 0.5)
    for corner in parting[[0, -1]]:
        easel.glaze(oval(corner[0], corner[1], 2.2, 2), WARM_SHADOW**2, 1.6)
