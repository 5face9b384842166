"""A show's health and counts."""

import os
import time
from dataclasses import dataclass, field
from itertools import islice

from exhibit.core.errors import ExhibitError
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show, Work
from exhibit.store.data import DataFolder
from exhibit.studio.studio import Studio
from exhibit.studio.supply import Supply
from exhibit.studio.workshop import Progress

STATUS_EVERY = 5  # seconds
_STALE = 60
_LISTED = 200
_CENSUS_SIZE = (32, 32)  # every image is decoded, to find the damaged ones, but barely drawn


@dataclass
class SeriesStatus:
    count: int = 0
    set_aside: int = 0
    settled: bool = False
    """True when the wall shows what `render` would write."""
    reasons: dict[str, str] = field(default_factory=dict)
    """Why each image is set aside, for the first 200."""
    problems: list[str] = field(default_factory=list)
    notes: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def of(cls, collection: Supply, problem: str | None = None) -> "SeriesStatus":
        count, reasons = collection.census()
        return cls(
            count,
            len(reasons),
            collection.is_settled and not problem,
            dict(islice(reasons.items(), _LISTED)),
            list(dict.fromkeys(filter(None, [*collection.problems(), problem]))),
            {heading: names[:_LISTED] for heading, names in collection.notes().items()},
        )


@dataclass
class Status:
    playing: bool
    series: dict[str, SeriesStatus]
    showing: tuple[str, str] | None = None
    """The work and group on the wall."""
    frames: int = 0
    """Drawn since the wall started. A count that stands still is a frozen screen."""
    fade_rate: float | None = None
    """Frames a second in recent fades."""
    visit: str | None = None
    """The step that a visit has reached, if there is one."""
    open: bool = True
    """False out of the show's hours."""
    problems: list[str] = field(default_factory=list)


def status(
    show: Show | str | os.PathLike[str],
    *,
    data: str | os.PathLike[str] | None = None,
    progress: Progress | None = None,
) -> Status:
    """Asks the player if there is one, and otherwise takes stock of the folders."""
    show = load_show(show)
    folder = DataFolder.of(show.file, data)
    if folder.is_playing():
        return _from_player(show, folder)
    check_sources(show, folder.read("places"))
    census = show.model_copy(update={"works": {name: Work(series=name) for name in show.series}})
    found = Status(False, {})
    with Studio(census, _CENSUS_SIZE, data=folder, progress=progress) as studio:
        for name in show.series:
            problem = None
            try:
                studio.settle(name)
            except ExhibitError as error:
                problem = str(error)
            found.series[name] = SeriesStatus.of(studio.collection(name), problem)
    return found


def _from_player(show: Show, folder: DataFolder) -> Status:
    note = folder.read("status")
    age = time.time() - note.pop("time", time.time())
    series = {name: SeriesStatus(**each) for name, each in note.pop("series", {}).items()}
    found = Status(True, {name: SeriesStatus() for name in show.series} | series, **note)
    if age > _STALE:
        found.problems.append(f"the player last reported {age:.0f} seconds ago")
    return found
