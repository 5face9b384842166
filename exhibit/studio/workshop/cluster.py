"""Workers on other machines, through a Dask scheduler. They read the files by the same paths."""

import logging
import pickle
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import cache, cached_property
from typing import Any

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from exhibit.core.errors import ExhibitError, Mistake, Vanished
from exhibit.store.cache import code_version
from exhibit.studio.workshop.workers import M, R, T, Workers

try:
    import distributed
except ModuleNotFoundError:
    raise Mistake(
        "--cluster needs Dask. Install exhibit again with its extra: pip install '.[cluster]'"
    ) from None

CONNECTING_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60  # long enough for a nanny or a batch queue to start one
FETCHING_SECONDS = 300
BRANCHES = 4  # sums that one task merges
# The scheduler keeps every task beneath a sum in case it is lost, so a tree is not left to grow.
LEAST_LEAVES = 64


class Cluster(Workers):
    batch_pixels = 2e9  # about four seconds, beside which the sums' journey is short
    longest_batch = 256

    def __init__(self, address: str) -> None:
        """It connects when it is first given work, which an unchanged show never does."""
        self._address = address
        try:
            scheme, _ = distributed.comm.parse_address(address)
            distributed.comm.registry.get_backend(scheme)
            distributed.comm.get_address_host_port(address)
        except (ValueError, TypeError):
            raise Mistake(f"'{address}' is no scheduler's address, like tcp://host:8786") from None
        self._threads, self._counted, self._seen = 1, 0.0, 0.0

    @cached_property
    def _client(self) -> Any:
        try:
            client = distributed.Client(
                self._address, timeout=CONNECTING_SECONDS, set_as_default=False
            )
        except OSError:
            raise ExhibitError(f"no Dask scheduler answers at {self._address}") from None
        self._seen = time.monotonic()
        return client

    @property
    def workers(self) -> int:  # type: ignore[override]
        """Counted again every second, as a cluster may grow or shrink."""
        if time.monotonic() - self._counted > 1:
            self._count_workers()
        return self._threads

    def submit(self, task: Callable[[T], R], job: T) -> Any:
        # As bytes, which Dask passes on without searching through them.
        parcel = pickle.dumps((task, job), pickle.HIGHEST_PROTOCOL)
        return self._task(_work, _build(), parcel)

    def result(self, future: Any) -> Any:
        while True:
            self._finish(future)
            with self._explained(), suppress(TimeoutError):
                return future.result(FETCHING_SECONDS)

    def merged(
        self,
        task: Callable[[Sequence[T]], M],
        batches: Sequence[Sequence[T]],
        advance: Callable[[int], None],
    ) -> Iterator[M]:
        """Sums are merged on the workers, and only the root of each tree comes here."""
        running: deque[tuple[Any, int]] = deque()
        roots: deque[Any] = deque()
        tree = _Tree(lambda sums: self._task(_merged, *sums))

        def finish_oldest() -> None:
            leaf, length = running.popleft()
            self._finish(leaf)
            advance(length)

        for batch in batches:
            running.append((leaf := self.submit(task, batch), len(batch)))
            tree.add(leaf)
            if tree.leaves >= max(LEAST_LEAVES, BRANCHES * self.workers):
                roots.append(tree.felled())
            while len(running) > 2 * self.workers:
                finish_oldest()
            while roots and (roots[0].done() or len(roots) > 2):
                yield self.result(roots.popleft())
        roots += [tree.felled()] if tree.leaves else []
        while running:
            finish_oldest()
        while roots:
            yield self.result(roots.popleft())

    def close(self) -> None:
        # It would log a traceback if it was still trying to reach a lost scheduler.
        with distributed.utils.silence_logging_cmgr(logging.CRITICAL):
            if client := vars(self).get("_client"):
                client.close()

    def _task(self, function: Callable[..., Any], *arguments: Any) -> Any:
        if self._client.status != "running":
            raise self._lost()
        return self._client.submit(function, *arguments, pure=False)

    def _finish(self, future: Any) -> None:
        """Dask does again whatever a lost worker held, and would wait for ever for a new one."""
        while True:
            with self._explained(), suppress(TimeoutError):
                if time.monotonic() - self._counted > 1:
                    self._count_workers()
                if error := future.exception(1):
                    raise error
                return

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except distributed.KilledWorker:
            raise ExhibitError(
                f"the same job ended several workers of {self._address}. "
                "They may be short of memory: their logs give the cause"
            ) from None
        except (CancelledError, distributed.comm.CommClosedError):
            raise self._lost() from None

    def _count_workers(self) -> None:
        if self._client.status != "running":
            raise self._lost()
        self._counted = time.monotonic()
        with self._explained():
            threads = sum(self._client.nthreads().values())
        if threads:
            self._threads, self._seen = threads, self._counted
        elif self._counted - self._seen > SECONDS_WITHOUT_WORKERS:
            raise ExhibitError(
                f"{self._address} has had no workers for {SECONDS_WITHOUT_WORKERS} seconds. "
                f"Start some with: dask worker {self._address}"
            )

    def _lost(self) -> ExhibitError:
        return ExhibitError(f"the scheduler at {self._address} has gone away")


class _Tree:
    """Merges sums as they come, so that few wait at each level."""

    def __init__(self, merge: Callable[[list[Any]], Any]) -> None:
        self._merge = merge
        self._levels: dict[int, list[Any]] = defaultdict(list)
        self.leaves = 0

    def add(self, sums: Any, level: int = 0) -> None:
        self.leaves += not level
        self._levels[level].append(sums)
        if len(self._levels[level]) == BRANCHES:
            self.add(self._merge(self._levels.pop(level)), level + 1)

    def felled(self) -> Any:
        """Its root. It then starts again."""
        loose = [sums for level in self._levels.values() for sums in level]
        self._levels.clear()
        self.leaves = 0
        return loose[0] if len(loose) == 1 else self._merge(loose)


@cache
def _build() -> str:
    """All that decides a pixel."""
    code = code_version("core", "sources", "align", "measure", "combine", "studio")
    return f"exhibit {code}, OpenCV {cv2.__version__} and NumPy {np.__version__}"


def _work(build: str, parcel: bytes) -> Any:
    """Runs on a worker."""
    worker = f"the worker at {distributed.get_worker().address}"
    if build != _build():
        raise ExhibitError(f"{worker} has {_build()}, and this machine {build}. Install the same")
    _use_one_thread()
    task, job = pickle.loads(parcel)
    try:
        return task(job)
    except Vanished as error:
        raise Vanished(f"for {worker}, {error}. Workers need the files at the same paths") from None


@cache
def _use_one_thread() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1, "blas")


def _merged(*sums: M) -> M:
    """Into a new one, as Dask may use the same sums again after losing a worker."""
    total = type(sums[0])()
    for each in sums:
        total.merge(each)
    return total
