"""The workers and the cache that every series of a studio shares."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import TypeVar

import cv2
from threadpoolctl import threadpool_limits

from exhibit.core.units import Size
from exhibit.store.cache import Cache
from exhibit.studio.scratch import Scratch

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and out of how much."""

MAX_WORKERS = 12  # beyond this the threads wait for the interpreter lock
_TASK_COST = 250e6  # pixels: about half a second, so that Ctrl-C is prompt
_TASK_LENGTH = 64
_PIXELS_AHEAD = 40_000_000


class Guard:
    """Surrounds all work on a file. A playing show uses it to learn which file crashed a worker."""

    one_at_a_time = False

    def around(self, file: str) -> AbstractContextManager[object]:
        return nullcontext()


class Workshop:
    def __init__(self, progress: Progress | None = None, guard: Guard | None = None) -> None:
        self.guard = guard or Guard()
        # Whole images run side by side, which wastes less than threads within each.
        self._opencv_threads, self._blas_limit = cv2.getNumThreads(), threadpool_limits(1, "blas")
        cv2.setNumThreads(1)
        self.workers = 1 if self.guard.one_at_a_time else min(MAX_WORKERS, cv2.getNumberOfCPUs())
        self.cache, self.scratch = Cache(), Scratch()
        self.progress: Progress = progress or (lambda what, done, total: None)
        self._pool = ThreadPoolExecutor(self.workers, "studio")
        self._aside = ThreadPoolExecutor(1, "aside")
        self._closing = threading.Event()

    def run(
        self, task: Callable[[T], R], jobs: Iterable[T], ahead: int | None = None
    ) -> Iterator[R]:
        """Results in order. Few jobs run ahead of the reader, so memory stays flat."""
        running: deque[Future[R]] = deque()
        try:
            for job in jobs:
                running.append(self._pool.submit(task, job))
                if len(running) > (ahead or 2 * self.workers):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()

    def ahead(self, canvas: Size) -> int:
        """How many jobs may run ahead, when each holds a layer of this size."""
        return max(1, min(2 * self.workers, _PIXELS_AHEAD // (canvas[0] * canvas[1])))

    def aside(self, task: Callable[[], R]) -> Future[R]:
        """Starts a long task that takes no worker. It should call `check_open` often."""
        return self._aside.submit(task)

    def check_open(self) -> None:
        if self._closing.is_set():
            raise CancelledError

    def batches(self, things: Sequence[T], cost: Callable[[T], float]) -> Iterator[Sequence[T]]:
        """Consecutive runs, shrinking towards the end so that the workers finish together."""
        start = 0
        while start < len(things):
            longest = min(_TASK_LENGTH, -(-(len(things) - start) // (2 * self.workers)))
            length = max(1, min(longest, int(_TASK_COST / cost(things[start]))))
            yield things[start : start + length]
            start += length

    def each(
        self, task: Callable[[T], R], things: Sequence[T], cost: Callable[[T], float]
    ) -> Iterator[tuple[T, R]]:
        """Each thing with its result, in order."""
        batches = self.batches(things, cost)
        for results in self.run(lambda batch: [(thing, task(thing)) for thing in batch], batches):
            yield from results

    def close(self) -> None:
        self._closing.set()
        self._aside.shutdown(cancel_futures=True)
        self._pool.shutdown(cancel_futures=True)
        self.cache.close()
        self._blas_limit.restore_original_limits()
        cv2.setNumThreads(self._opencv_threads)
