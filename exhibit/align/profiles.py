"""An image summed along rows or columns, and the features of such a curve."""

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
    count = image.shape[1] // width
    left = image.shape[1] % width // 2
    strips = np.ascontiguousarray(image[:, left : left + count * width]).reshape(-1, width)
    return by_row(strips).reshape(-1, count).T, left + (np.arange(count) + 0.5) * width - 0.5


def smoothed(profile: Array, sigma: float) -> Array:
    """Blurred along the last axis."""
    rows = np.atleast_2d(profile).astype(np.float32)
    size = 2 * int(3 * sigma) + 3, 1
    return cv2.GaussianBlur(rows, size, sigma, borderType=cv2.BORDER_CONSTANT).reshape(
        profile.shape
    )


def runs(flags: Array, bridge: float = 0) -> Array:
    """The start and stop of each run of true values, joined across gaps up to `bridge` long."""
    places = flags.nonzero()[0]
    breaks = (places[1:] - places[:-1] > bridge + 1).nonzero()[0]
    starts = np.concatenate([places[:1], places[breaks + 1]])
    return np.array([starts, np.concatenate([places[breaks], places[-1:]]) + 1]).T


def peaks(profile: Array) -> Array:
    return np.flatnonzero((profile[1:-1] > profile[:-2]) & (profile[1:-1] >= profile[2:])) + 1


def summit(values: Array) -> Array:
    """Where along the last axis the greatest value lies, between samples."""
    count = values.shape[-1]
    curves = values.reshape(-1, count)
    at = curves.argmax(axis=1)
    before, top, after = curves[np.arange(len(at)), (at + np.arange(-1, 2)[:, None]) % count]
    step = (after - before) / np.maximum(4 * top - 2 * (before + after), 1e-12)
    return (at + step * (at > 0) * (at < count - 1)).reshape(values.shape[:-1])


def period(profile: Array, shortest: int, longest: int) -> int | None:
    """The first lag at which a profile clearly repeats."""
    spectrum = np.fft.rfft(np.diff(profile), cv2.getOptimalDFTSize(2 * len(profile)))
    likeness = np.fft.irfft(np.abs(spectrum) ** 2)[: min(longest + 2, len(profile))]
    lags = peaks(likeness)
    lags = lags[(lags >= shortest) & (likeness[lags] > 0.12 * likeness[0])]
    if not len(lags):
        return None
    return int(lags[likeness[lags] > 0.35 * likeness[lags].max()][0])
