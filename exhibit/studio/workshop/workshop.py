"""The workers, the cache and the scratch space that every series of a studio shares."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import cv2
from threadpoolctl import threadpool_limits

from exhibit.core.units import Size
from exhibit.show.series import Series
from exhibit.store.cache import Cache
from exhibit.studio.workshop.scratch import Scratch
from exhibit.studio.workshop.workers import Workers

if TYPE_CHECKING:
    from exhibit.studio.workshop.cluster import Cluster

T = TypeVar("T")
R = TypeVar("R")

Progress = Callable[[str, int, int], None]
"""Told what is being done, how much of it is done, and out of how much."""

MAX_WORKERS = 12  # beyond this the threads wait for the interpreter lock
_PIXELS_AHEAD = 40_000_000


class Guard:
    """Surrounds all work on a file. A playing show uses it to learn which file crashed a worker."""

    one_at_a_time = False

    def around(self, file: str) -> AbstractContextManager[object]:
        return nullcontext()


class Workshop(Workers):
    def __init__(
        self,
        progress: Progress | None = None,
        guard: Guard | None = None,
        cluster: str | None = None,
    ) -> None:
        """`cluster` is the address of a Dask scheduler."""
        self._address = cluster
        self._cluster: Cluster | None = None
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

    def submit(self, task: Callable[[T], R], job: T) -> Future[R]:
        return self._pool.submit(task, job)

    def workers_for(self, series: Series) -> Workers:
        """Nothing from a camera leaves this machine, and the sample sets lie in its own cache."""
        is_shared = not series.camera and all(isinstance(each, Path) for each in series.images)
        if self._address is None or not is_shared:
            return self
        from exhibit.studio.workshop.cluster import Cluster

        self._cluster = self._cluster or Cluster(self._address)
        return self._cluster

    def ahead(self, canvas: Size) -> int:
        """How many jobs may run ahead, when each holds a layer of this size."""
        return max(1, min(2 * self.workers, _PIXELS_AHEAD // (canvas[0] * canvas[1])))

    def aside(self, task: Callable[[], R]) -> Future[R]:
        """Starts a long task that takes no worker. It should call `check_open` often."""
        return self._aside.submit(task)

    def check_open(self) -> None:
        if self._closing.is_set():
            raise CancelledError

    def close(self) -> None:
        self._closing.set()
        self._aside.shutdown(cancel_futures=True)
        self._pool.shutdown(cancel_futures=True)
        self.cache.close()
        self._blas_limit.restore_original_limits()
        cv2.setNumThreads(self._opencv_threads)
        if self._cluster:
            self._cluster.close()
