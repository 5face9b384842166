"""Finds the file that crashes or hangs the engine, so that the show goes on without it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from exhibit.core.errors import Unusable
from exhibit.live.process import Link
from exhibit.studio.workshop import Guard


@dataclass(frozen=True)
class Handling:
    file: str
    modified: int | None
    """None when the work on it is over."""


@dataclass
class Suspects:
    """Kept by the wall, which outlives the engine. A file is blamed on its second crash."""

    in_hand: dict[str, int] = field(default_factory=dict)
    suspected: dict[str, int] = field(default_factory=dict)
    blamed: dict[str, int] = field(default_factory=dict)

    def note(self, news: Handling) -> None:
        if news.modified is None:
            self.in_hand.pop(news.file, None)
        else:
            self.in_hand[news.file] = news.modified

    def after_crash(self) -> "Suspects":
        again = dict(self.in_hand.items() & self.suspected.items())
        self.blamed |= again
        self.suspected, self.in_hand = {} if again else self.in_hand, {}
        return Suspects({}, dict(self.suspected), dict(self.blamed))


class ReportingGuard(Guard):
    def __init__(self, link: Link, suspects: Suspects) -> None:
        self._link, self._blamed = link, suspects.blamed
        self.one_at_a_time = bool(suspects.suspected)  # so that no bystander is blamed

    @contextmanager
    def around(self, file: str) -> Iterator[None]:
        try:
            modified = Path(file).stat().st_mtime_ns
        except OSError:
            modified = 0
        if self._blamed.get(file) == modified:
            raise Unusable("reading it crashed the program, twice")
        self._link.send(Handling(file, modified))
        self._link.flush()
        try:
            yield
        finally:
            self._link.send(Handling(file, None))
