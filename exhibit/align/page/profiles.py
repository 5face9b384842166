"""Ink summed along rows or columns, and the features of such a curve."""

import cv2
import numpy as np

from exhibit.core.geometry import Array


def by_row(image: Array) -> Array:
    return cv2.reduce(image, 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F)[:, 0] / image.shape[1]


def by_column(image: Array) -> Array:
    return cv2.reduce(image, 0, cv2.REDUCE_SUM, dtype=cv2.CV_32F)[0] / image.shape[0]


def by_strip(image: Array, count: int) -> tuple[Array, Array]:
    """The row profile of each of so many upright strips of equal width, and the x of each."""
    width = max(1, image.shape[1] // count)
    starts = np.arange(image.shape[1] % width // 2, image.shape[1] - width + 1, width)
    return np.array([by_row(image[:, x : x + width]) for x in starts]), starts + (width - 1) / 2


def smoothed(profile: Array, sigma: float) -> Array:
    """Blurred along the last axis."""
    rows = np.atleast_2d(profile).astype(np.float32)
    size = 2 * int(3 * sigma) + 3, 1
    return cv2.GaussianBlur(rows, size, sigma, borderType=cv2.BORDER_CONSTANT).reshape(
        profile.shape
    )


def runs(flags: Array, bridge: float = 0) -> Array:
    """The start and stop of each run of true values, joined across gaps up to `bridge` long."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return edges
    apart = edges[1:, 0] - edges[:-1, 1] > bridge
    return np.column_stack([edges[np.r_[True, apart], 0], edges[np.r_[apart, True], 1]])


def peaks(profile: Array) -> Array:
    return np.flatnonzero((profile[1:-1] > profile[:-2]) & (profile[1:-1] >= profile[2:])) + 1


def summit(values: Array) -> Array:
    """Where along the last axis the greatest value lies, between samples."""
    at = values.argmax(axis=-1)[..., None]
    before, top, after = (
        np.take_along_axis(values, np.clip(at + step, 0, values.shape[-1] - 1), -1)
        for step in (-1, 0, 1)
    )
    inner = (at > 0) & (at < values.shape[-1] - 1)
    return (at + inner * (after - before) / np.maximum(4 * top - 2 * (before + after), 1e-12))[
        ..., 0
    ]


def period(profile: Array, shortest: int, longest: int) -> int | None:
    """The first lag at which a profile clearly repeats."""
    spectrum = np.fft.rfft(np.diff(profile), cv2.getOptimalDFTSize(2 * len(profile)))
    likeness = np.fft.irfft(np.abs(spectrum) ** 2)[: min(longest + 2, len(profile))]
    lags = peaks(likeness)
    lags = lags[(lags >= shortest) & (likeness[lags] > 0.12 * likeness[0])]
    if not len(lags):
        return None
    return int(lags[likeness[lags] > 0.6 * likeness[lags].max()][0])
