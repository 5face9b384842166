"""What the studio needs of a series, be it a folder of files or a kiosk's visitors."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Protocol

from exhibit.combine.group import Group
from exhibit.core.units import Size
from exhibit.sources.folders import IsWhole
from exhibit.studio.catalogue.item import Member
from exhibit.studio.report import Input


@dataclass(frozen=True)
class Standing:
    """One group of a work, as it now stands."""

    name: str
    count: int
    is_complete: bool
    """False while it is still building up."""
    version: object
    """Equal for as long as its pictures would be the same."""
    size: Size
    """Of its pictures."""
    group: Callable[[], Group]
    """Safe to call from any thread, until the next step."""
    detail: float | None = None
    """The picture height at which a typical source is neither enlarged nor reduced."""
    members: Sequence[Member] = ()
    """Empty for visitors."""
    source: Callable[[str], str] = str
    """The name of a member's file, as reports give it."""


class Supply(Protocol):
    name: str
    is_settled: bool
    """True when the last step found nothing left to do."""

    @property
    def is_out_of_reach(self) -> bool: ...

    def watched(self) -> list[Path]:
        """The folders in which a change may matter."""

    def look(self, is_whole: IsWhole | None = None) -> None:
        """Notices what has changed outside. A file that is not yet whole waits for a later look."""

    def step(self, limit: int | None = None) -> bool:
        """Works on up to `limit` images. False once nothing is left to do."""

    def pass_time(self, now: datetime) -> None: ...

    def groups(self, work: str) -> list[Standing] | None:
        """In order, or None while they are not yet known."""

    def census(self) -> tuple[int, dict[str, str]]:
        """How many images have joined, and the reason for each that is set aside."""

    def inputs(self) -> Iterator[Input]:
        """A row of the report for every image met."""

    def files(self) -> list[str]:
        """The user's own files, which must never be written over."""

    def problems(self) -> list[str]: ...

    def notes(self) -> dict[str, list[str]]: ...
