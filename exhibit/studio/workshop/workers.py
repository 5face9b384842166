"""Shares a long job among workers, be they this machine's threads or a cluster."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import chain
from typing import Protocol, Self, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Mergeable(Protocol):
    def merge(self, other: Self) -> None:
        """Adds the other in, and leaves it as it was."""


M = TypeVar("M", bound=Mergeable)


class Workers(ABC):
    batch_pixels = 250e6  # about half a second, so that Ctrl-C is prompt
    longest_batch = 64

    workers: int
    """How many jobs run at once."""

    @abstractmethod
    def submit(self, task: Callable[[T], R], job: T) -> Future[R]: ...

    def result(self, future: Future[R]) -> R:
        return future.result()

    def run(
        self, task: Callable[[T], R], jobs: Iterable[T], ahead: int | None = None
    ) -> Iterator[R]:
        """Results in order. Few jobs run ahead of the reader, so memory stays flat."""
        running: deque[Future[R]] = deque()
        try:
            for job in jobs:
                running.append(self.submit(task, job))
                if len(running) > (ahead or 2 * self.workers):
                    yield self.result(running.popleft())
            while running:
                yield self.result(running.popleft())
        finally:
            for future in running:
                future.cancel()

    def batches(self, things: Sequence[T], cost: Callable[[T], float]) -> Iterator[Sequence[T]]:
        """Consecutive runs, shrinking towards the end so that the workers finish together.

        A cost is the number of pixels that could be decoded in the same time.
        """
        start = 0
        while start < len(things):
            longest = min(self.longest_batch, -(-(len(things) - start) // self.workers))
            length = max(1, min(longest, int(self.batch_pixels / cost(things[start]))))
            yield things[start : start + length]
            start += length

    def each(
        self, task: Callable[[T], R], things: Sequence[T], cost: Callable[[T], float]
    ) -> Iterator[tuple[T, R]]:
        """Each thing with its result, in order."""
        results = self.run(partial(for_each, task), self.batches(things, cost))
        return zip(things, chain.from_iterable(results), strict=True)

    def merged(
        self,
        task: Callable[[Sequence[T]], M],
        batches: Sequence[Sequence[T]],
        advance: Callable[[int], None],
    ) -> Iterator[M]:
        """Results that together cover the batches. `advance` is told of each batch's length."""
        for batch, result in zip(batches, self.run(task, batches), strict=True):
            advance(len(batch))
            yield result


def for_each(task: Callable[[T], R], batch: Iterable[T]) -> list[R]:
    return [task(thing) for thing in batch]
