"""A face's offset from one mean, scaled and set on another."""

import cv2
import numpy as np

from exhibit.combine.facespace.space import Look
from exhibit.core.geometry import Array
from exhibit.core.pixels import as_rgb
from exhibit.core.placement import Spline
from exhibit.core.units import fitted

COLOUR_BEYOND = 0.2
"""Past the face itself, colour grows at this fraction of shape's pace, as it soon runs out."""

_MASK_SIDE = 384
_WIDEST_GAP = 8  # between the landmarks of one face, over their usual gap


def displaced(
    base: Look, face: Look, mean: Look, amount: float, beyond: float, inside: Array | None
) -> Look:
    """`base + amount * (face - mean)`, but past 1 and -1 colour grows only at the pace `beyond`.

    So it does below 0 wherever `inside` is 0: the opposite of one hairstyle is only its negative.
    """
    colours = [look.colour for look in (base, face, mean)]
    least = np.float32(-1) if inside is None else -inside
    within = np.maximum(least, min(amount, 1))
    gain = within + beyond * (amount - within)
    if any(colour.ndim == 3 for colour in colours):
        colours, gain = [as_rgb(each) for each in colours], gain[..., None]
    colour = colours[0] + gain * (colours[1] - colours[2])
    if base.shape is None or face.shape is None or mean.shape is None:
        return Look(colour, base.shape)
    return Look(colour, base.shape + amount * (face.shape - mean.shape))


def face_mask(reference: Spline) -> Array:
    """A small map of the canvas: 1 among the landmarks, fading to 0 around each face."""
    width, height = fitted(reference.aspect, (_MASK_SIDE, _MASK_SIDE))
    points = reference.anchors * [width, height] - 0.5
    gaps = np.linalg.norm(points[:, None] - points, axis=-1)
    nearest = np.sort(gaps, axis=1)[:, 1]
    reach = _WIDEST_GAP * np.median(nearest)
    mask = np.zeros((height, width), np.float32)
    for near in gaps[nearest < reach] < 2 * reach:  # a lone anchor only pins the background
        hull = cv2.convexHull(np.rint(points[near & (nearest < reach)]).astype(np.int32))
        cv2.fillConvexPoly(mask, hull, 1)
    return cv2.GaussianBlur(mask, (0, 0), reach / 10)
