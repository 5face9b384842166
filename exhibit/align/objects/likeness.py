"""Describes a small picture by the run of its edges, whatever their colour and contrast."""

from dataclasses import dataclass

import cv2
import numpy as np

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, resized, shift
from exhibit.core.pixels import Source, as_grey
from exhibit.core.units import Size

THUMBNAIL_SIDE = 160
FLAT = 6  # grey levels that a plain border may vary by
FAINTEST_EDGE = 12  # in Sobel's units, 8 to a grey level a pixel; fainter edges are not boosted
FOURTH = 0.7  # the weight of the highest harmonic, which is the noisiest
HORIZON = 0.7  # how much is discounted of what runs right across a picture


@dataclass(frozen=True, slots=True, eq=False)
class Thumbnail:
    """The picture inside any plain border."""

    source_size: Size
    grey: Array
    to_source: Array


def thumbnail_of(source: Source) -> Thumbnail:
    view = source.view(THUMBNAIL_SIDE)
    grey = as_grey(view.pixels)
    if np.ptp(grey) <= FLAT:
        raise Unusable("blank, with no shape to align")
    left, right = _border(grey.T), _border(grey.T[::-1])
    grey = grey[:, left : grey.shape[1] - right]
    top, bottom = _border(grey), _border(grey[::-1])
    grey = grey[top : len(grey) - bottom]
    return Thumbnail(source.size, grey.copy(), view.to_source @ shift(left, top))


def _border(rows: Array) -> int:
    """How many rows are a plain border. Its straight edge tells it from a plain backdrop."""
    differs = (np.abs(rows - np.median(rows[0])) > FLAT).mean(axis=1)
    plain = int(np.argmax(differs > 0.25))
    blended = plain + 2  # reducing and JPEG both smear the edge
    straight = plain and blended < len(rows) * 0.4 and differs[blended] > 0.6
    return blended if straight else 0


def edges(thumbnail: Thumbnail, to_grid: Array, size: Size) -> Array:
    """Channels over a grid: the strength of edges, and three harmonics of their direction.

    This is a histogram of gradients in Fourier form (Liu and others, 2014). Beyond the picture
    every channel is zero, so that the picture's own outline attracts nothing.
    """
    grey = thumbnail.grey
    zoom = np.sqrt(abs(np.linalg.det(to_grid)))
    fine = size[0] * 2, size[1] * 2
    warp = (resized(2) @ to_grid)[:2]
    inside = cv2.warpAffine(np.ones_like(grey), warp, fine, flags=cv2.INTER_NEAREST)
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), max(0.3, 0.22 / zoom))
    warped = cv2.warpAffine(smooth, warp, fine, borderMode=cv2.BORDER_REPLICATE)
    dx, dy = (cv2.Sobel(warped, -1, *order) * inside for order in ((1, 0), (0, 1)))
    length = np.sqrt(dx * dx + dy * dy) + 1e-6
    strength = length / (cv2.blur(length, (9, 9)) + length / 2 + FAINTEST_EDGE)
    cos, sin = dx / length, dy / length
    cos2, sin2 = cos * cos - sin * sin, 2 * cos * sin
    harmonics = cos, sin, cos2, sin2, FOURTH * (cos2 * cos2 - sin2 * sin2), FOURTH * 2 * cos2 * sin2
    planes = [strength, *(strength * harmonic for harmonic in harmonics)]
    channels = np.array([cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in planes])
    # What holds all over a picture, such as level ground, says nothing of where its subject is.
    covered = cv2.resize(inside.astype(np.float32), size, interpolation=cv2.INTER_AREA)
    channels -= covered * channels.sum(axis=(1, 2), keepdims=True) / max(covered.sum(), 1)
    rows = channels.sum(axis=2, keepdims=True) / np.maximum(covered.sum(axis=1, keepdims=True), 1)
    return channels - HORIZON * covered * rows
