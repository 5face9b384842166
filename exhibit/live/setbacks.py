"""Work that has failed: told once, and tried again after a pause, while the rest goes on."""

from collections.abc import Container, Hashable

from exhibit.live.process import log

_PAUSE = 5  # seconds


class Setbacks:
    def __init__(self) -> None:
        self._failed: dict[Hashable, tuple[float, str]] = {}

    @property
    def problems(self) -> list[str]:
        return list(dict.fromkeys(problem for _, problem in self._failed.values()))

    def note(self, task: Hashable, problem: str, now: float) -> None:
        if problem not in self.problems:
            log.warning("%s", problem)
        self._failed[task] = now + _PAUSE, problem

    def may_try(self, task: Hashable, now: float) -> bool:
        return task not in self._failed or now >= self._failed[task][0]

    def keep_only(self, unfinished: Container[Hashable]) -> None:
        self._failed = {task: each for task, each in self._failed.items() if task in unfinished}
