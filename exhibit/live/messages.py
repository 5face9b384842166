"""What the supervisor, the wall and the engine tell each other."""

from dataclasses import dataclass, field

from exhibit.core.errors import ExhibitError
from exhibit.show.model import Show


@dataclass(frozen=True)
class Opened:
    """The wall has its window."""


@dataclass(frozen=True)
class Ended:
    """The wall was told to quit, or cannot go on."""

    error: ExhibitError | None = None


@dataclass(frozen=True)
class Revised:
    """The show file was saved, and this is now the show."""

    show: Show


@dataclass(frozen=True)
class Look:
    """A series has just changed."""

    series: str


@dataclass(frozen=True)
class WallNews:
    """The wall's part of the status."""

    showing: tuple[str, str] | None = None
    frames: int = 0
    fade_rate: float | None = None
    visit: str | None = None
    open: bool = True
    problems: list[str] = field(default_factory=list)
