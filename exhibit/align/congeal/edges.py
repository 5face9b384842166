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


def blurred(thumbnail: Thumbnail, zoom: float) -> Array:
    """Fit to be sampled on a grid that has so many cells to a pixel."""
    return cv2.GaussianBlur(thumbnail.grey.astype(np.float32), (0, 0), max(0.3, 0.22 / zoom))


def edges(grey: Array, to_grid: Array, size: Size) -> Array:
    """Channels over a grid: the strength of edges, and three harmonics of their direction.

    This is a histogram of gradients in Fourier form (Liu and others, 2014). Beyond the picture
    every channel is zero, so that the picture's own outline attracts nothing.
    """
    (width, height), warp = size, (resized(2) @ to_grid)[:2]
    fine = 2 * width, 2 * height
    planes = np.empty((8, *fine[::-1]), np.float32)
    strength, harmonics, inside = planes[0], planes[1:7], planes[7]
    inside[:] = cv2.warpAffine(np.ones(grey.shape, np.uint8), warp, fine, flags=cv2.INTER_NEAREST)
    warped = cv2.warpAffine(grey, warp, fine, borderMode=cv2.BORDER_REPLICATE)
    cos, sin = (cv2.Sobel(warped, -1, *order) * inside for order in ((1, 0), (0, 1)))
    length = np.sqrt(cos * cos + sin * sin) + 1e-6
    np.divide(length, cv2.blur(length, (9, 9)) + length / 2 + FAINTEST_EDGE, out=strength)
    cos, sin = cos / length, sin / length
    cos2, sin2 = cos * cos - sin * sin, 2 * cos * sin
    cos4, sin4 = FOURTH * (cos2 * cos2 - sin2 * sin2), 2 * FOURTH * cos2 * sin2
    for harmonic, wave in zip(harmonics, (cos, sin, cos2, sin2, cos4, sin4), strict=True):
        np.multiply(wave, strength, out=harmonic)
    small = cv2.resize(planes.reshape(-1, fine[0]), (width, 8 * height), None, 0, 0, cv2.INTER_AREA)
    small = small.reshape(8, height, width)
    # What holds all over a picture, such as level ground, says nothing of where its subject is.
    by_row = small @ np.ones((width, 1), np.float32)
    totals = by_row.sum(axis=1, keepdims=True)
    overall = totals[:7] / max(totals[7].item(), 1)
    level = (by_row[:7] - overall * by_row[7]) / np.maximum(by_row[7], 1)
    return small[:7] - small[7] * (overall + HORIZON * level)
