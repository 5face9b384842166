"""Tells a child's parent which files are in hand, and refuses those that have been blamed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from exhibit.core.errors import Unusable
from exhibit.live.process import Link
from exhibit.live.suspects import Handling
from exhibit.studio.workshop import Guard


class ReportingGuard(Guard):
    def __init__(self, link: Link) -> None:
        self._link = link
        self.one_at_a_time = bool(link.suspects.suspected)  # so that no bystander is blamed

    @contextmanager
    def around(self, file: str) -> Iterator[None]:
        try:
            modified = Path(file).stat().st_mtime_ns
        except OSError:
            modified = 0
        if self._link.suspects.blamed.get(file) == modified:
            raise Unusable("reading it crashed the program, twice")
        self._link.send(Handling(file, modified))
        self._link.flush()
        try:
            yield
        finally:
            self._link.send(Handling(file, None))
