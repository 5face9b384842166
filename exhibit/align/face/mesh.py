"""The 478 landmarks of a face, by Attention Mesh (Grishchenko et al., 2020).

Left and right are as seen in the picture of an upright face.
"""

import math

import cv2
import numpy as np

from exhibit.align.face.detect import MESH_MARGIN
from exhibit.align.face.networks import MESH
from exhibit.align.face.window import Lens, Window, exposed
from exhibit.core.geometry import Array, moved, rotation, scale, shift

PUPILS = [468, 473]
EYE_CORNERS = [[33, 133], [362, 263]]
EYELIDS = [[159, 145], [386, 374]]
NOSE_TIP = 1
MOUTH_CORNERS = [61, 291]
INNER_LIPS = [13, 14]
CHEEKS = [234, 454]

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
_REFINED = [*_LIPS, *_LEFT_EYE, *_RIGHT_EYE, *range(468, 478)]
_LID_POINTS = 16  # each eye's list begins with its lids, whose depth the iris shares
_FACE_METERING = 0.45  # the part of the window that holds only face


def read_mesh(lens: Lens, window: Window, *, mirrored: bool = False) -> tuple[Array, float]:
    """Landmarks as x, y and depth in source pixels, and the log-odds that this is a face.

    Read in a mirror, each landmark takes the place of its twin on the other side.
    """
    square = exposed(lens.look(window, MESH.side), _FACE_METERING)
    to_source = window.to_source(MESH.side) @ shift(-0.5, -0.5)
    if mirrored:
        square, to_source = cv2.flip(square, 1), to_source @ shift(MESH.side, 0) @ scale(-1, 1)
    coarse, *fine, presence = MESH(square)
    points = np.zeros((478, 3))
    points[:468] = coarse.reshape(-1, 3)
    points[_REFINED, :2] = np.concatenate(fine).reshape(-1, 2)
    points[468:473, 2] = points[_LEFT_EYE[:_LID_POINTS], 2].mean()
    points[473:, 2] = points[_RIGHT_EYE[:_LID_POINTS], 2].mean()
    depths = points[:, 2] * window.side / MESH.side
    return np.column_stack([moved(to_source, points[:, :2]), depths]), float(presence[0])


def window_around(points: Array) -> Window:
    """The window in which these landmarks would best be read."""
    across = points[EYE_CORNERS[1][1]] - points[EYE_CORNERS[0][0]]
    tilt = math.degrees(math.atan2(across[1], across[0]))
    upright = moved(rotation(-tilt), points[:, :2])
    low, high = upright.min(axis=0), upright.max(axis=0)
    x, y = moved(rotation(tilt), (low + high) / 2)
    return Window(x, y, MESH_MARGIN * float((high - low).max()), tilt)
