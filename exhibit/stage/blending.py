"""Mixes two frames, quickly enough for a 4K screen."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise, starmap

import cv2

from exhibit.core.geometry import Array

_THREADS = min(4, cv2.getNumberOfCPUs())  # more would only wait for memory
_WORTH_SHARING = 2_500_000  # pixels: one core blends a 1080p frame in good time
_pool = ThreadPoolExecutor(_THREADS, "blending")


def in_bands(task: Callable[[slice], object], rows: range, frame: Array) -> None:
    """Shares some rows of a large frame between cores, where OpenCV would use only one."""
    ways = _THREADS if frame.shape[0] * frame.shape[1] > _WORTH_SHARING else 1
    edges = sorted({rows.start + len(rows) * n // ways for n in range(ways + 1)})
    bands = list(starmap(slice, pairwise(edges)))
    for _ in _pool.map(task, bands) if bands[1:] else map(task, bands):
        pass


def blend(first: Array, second: Array, mix: float, into: Array) -> None:
    """`mix` is the share of `second`."""

    def band(rows: slice) -> None:
        cv2.addWeighted(first[rows], 1 - mix, second[rows], mix, 0, dst=into[rows])

    in_bands(band, range(len(into)), into)
