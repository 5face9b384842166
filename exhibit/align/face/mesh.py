"""The 478 landmarks of a face, by Attention Mesh (Grishchenko et al., 2020).

Left and right are as seen in the picture of an upright face.
"""

import cmath
import math

import cv2
import numpy as np

from exhibit.align.face.detect import MESH_MARGIN
from exhibit.align.face.networks import MESH
from exhibit.align.face.window import Lens, Window, exposed
from exhibit.core.geometry import Array, moved

PUPILS = [468, 473]
EYE_CORNERS = [[33, 133], [362, 263]]
EYELIDS = [[159, 145], [386, 374]]
NOSE_TIP = 1
MOUTH_CORNERS = [61, 291]
INNER_LIPS = [13, 14]
CHEEKS = [234, 454]

_IRISES, _COUNT = 468, 478  # the last ten landmarks are the irises
# The landmarks that the network's finer outputs replace, as MediaPipe's own graph lists them.
# fmt: off
_LIPS = [
    61, 146, 91, 181, 84, 17, 314, 405, 321, 375, 291, 185, 40, 39, 37, 0, 267, 269, 270, 409,
    78, 95, 88, 178, 87, 14, 317, 402, 318, 324, 308, 191, 80, 81, 82, 13, 312, 311, 310, 415,
    76, 77, 90, 180, 85, 16, 315, 404, 320, 307, 306, 184, 74, 73, 72, 11, 302, 303, 304, 408,
    62, 96, 89, 179, 86, 15, 316, 403, 319, 325, 292, 183, 42, 41, 38, 12, 268, 271, 272, 407,
]
_LEFT_EYE = [
    33, 7, 163, 144, 145, 153, 154, 155, 133, 246, 161, 160, 159, 158, 157, 173,
    130, 25, 110, 24, 23, 22, 26, 112, 243, 247, 30, 29, 27, 28, 56, 190,
    226, 31, 228, 229, 230, 231, 232, 233, 244, 113, 225, 224, 223, 222, 221, 189,
    35, 124, 46, 53, 52, 65, 143, 111, 117, 118, 119, 120, 121, 128, 245,
    156, 70, 63, 105, 66, 107, 55, 193,
]
_RIGHT_EYE = [
    263, 249, 390, 373, 374, 380, 381, 382, 362, 466, 388, 387, 386, 385, 384, 398,
    359, 255, 339, 254, 253, 252, 256, 341, 463, 467, 260, 259, 257, 258, 286, 414,
    446, 261, 448, 449, 450, 451, 452, 453, 464, 342, 445, 444, 443, 442, 441, 413,
    265, 353, 276, 283, 282, 295, 372, 340, 346, 347, 348, 349, 350, 357, 465,
    383, 300, 293, 334, 296, 336, 285, 417,
]
# fmt: on
_REFINED = np.array([*_LIPS, *_LEFT_EYE, *_RIGHT_EYE, *range(_IRISES, _COUNT)])
_SOFTNESS = 2.0  # pixels of the network's square
_FACE_METERING = 0.45  # the part of the window that holds only face


def read_mesh(
    lens: Lens, window: Window, *, soft: bool = False, mirrored: bool = False
) -> tuple[Array, float]:
    """Landmarks as x, y and depth in source pixels, and the log-odds that this is a face.

    `soft` blurs the picture first. In a mirror, each landmark takes the place of its twin.
    """
    square = exposed(lens.look(window, MESH.side), _FACE_METERING)
    square = cv2.GaussianBlur(square, (0, 0), _SOFTNESS) if soft else square
    outputs = np.fromiter(MESH(cv2.flip(square, 1) if mirrored else square), float)
    points = np.empty((_COUNT, 3))
    points[:_IRISES] = outputs[: 3 * _IRISES].reshape(-1, 3)
    points[_REFINED, :2] = outputs[3 * _IRISES : -1].reshape(-1, 2)
    points[_IRISES:, 2] = points[EYELIDS, 2].sum(axis=1).repeat(5) / 2  # each has five points
    if mirrored:
        points[:, 0] = MESH.side - points[:, 0]
    points[:, :2] = moved(window.to_source(MESH.side), points[:, :2] - 0.5)
    points[:, 2] *= window.side / MESH.side
    return points, float(outputs[-1])


def window_around(points: Array) -> Window:
    """The window in which these landmarks would best be read."""
    across = points[EYE_CORNERS[1][1]] - points[EYE_CORNERS[0][0]]
    heading = cmath.rect(1, math.atan2(across[1], across[0]))
    upright = (points[:, 0] + 1j * points[:, 1]) / heading
    low, high = (complex(end(upright.real), end(upright.imag)) for end in (np.min, np.max))
    centre, extent = (low + high) / 2 * heading, high - low
    side = MESH_MARGIN * max(extent.real, extent.imag)
    return Window(centre.real, centre.imag, side, math.degrees(cmath.phase(heading)))
