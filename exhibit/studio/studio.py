"""The one evaluator: from a show's works to their pictures, for stills, the wall and programs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from exhibit.core.errors import ExhibitError, Mistake, Vanished, suggestion
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, dithered
from exhibit.core.units import Size
from exhibit.show.captions import filled
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.opening import open_supply
from exhibit.studio.report import Report
from exhibit.studio.supply import Standing, Supply
from exhibit.studio.workshop import Guard, Progress, Workshop

_ATTEMPTS = 4  # at a folder whose files keep changing


@dataclass(frozen=True)
class Composite:
    """One finished picture of a work."""

    work: str
    group: str
    label: str
    count: int
    caption: str
    picture: Picture
    size: Size

    def draw(self) -> Patch:
        return self.picture.draw(Region.whole(self.size))

    def pixels(self) -> Array:
        """8-bit RGB, dithered."""
        return dithered(self.draw().colour, Region.whole(self.size))


@dataclass(frozen=True)
class Subject:
    """A group whose pictures can be developed, as its sums now stand."""

    work: str
    group: str
    count: int
    is_complete: bool
    version: object
    """Equal for as long as the pictures would be the same."""
    develop: Callable[[], list[Composite]]


class Studio:
    def __init__(
        self,
        show: Show,
        box: Size | None = None,
        *,
        works: Sequence[str] = (),
        data: DataFolder | None = None,
        live: bool = False,
        progress: Progress | None = None,
        guard: Guard | None = None,
    ) -> None:
        """Pictures fit within `box`, or without one take the size that suits their sources."""
        for name in works:
            if name not in show.works:
                raise Mistake(f"there is no work '{name}'. {suggestion(name, show.works)}")
        chosen = {name: show.works[name] for name in works or show.works}
        self.show = show.model_copy(update={"works": chosen})
        self.workshop = Workshop(progress, guard)
        self._box, self._live, self._data = box, live, data or DataFolder.of(show.file)
        self._collections: dict[str, Supply] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.workshop.close()

    def collection(self, series: str) -> Supply:
        if series not in self._collections:
            self._collections[series] = open_supply(
                self.show, series, self._box, self._live, self._data, self.workshop
            )
        return self._collections[series]

    def settle(self, series: str) -> Supply:
        """Brings a series wholly up to date with its folders."""
        collection = self.collection(series)
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                collection.look()
                if collection.is_out_of_reach:
                    raise ExhibitError(collection.problems()[0])
                while collection.step():
                    pass
                break
            except Vanished:
                if not attempts_left:
                    raise
        return collection

    def composites(self) -> Iterator[Composite]:
        """Every picture of every work, series by series."""
        for series in dict.fromkeys(str(work.series) for work in self.show.works.values()):
            self.settle(series)
            works = [name for name, work in self.show.works.items() if work.series == series]
            subjects = [subject for name in works for subject in self.subjects(name) or ()]
            for composites in self.workshop.run(lambda subject: subject.develop(), subjects):
                yield from composites

    def subjects(self, work: str) -> list[Subject] | None:
        """A work's groups in order, or None while they are not yet known."""
        groups = self.collection(str(self.show.works[work].series)).groups(work)
        if groups is None:
            return None
        return [
            Subject(
                work,
                each.name,
                each.count,
                each.is_complete,
                each.version,
                partial(self._develop, work, each),
            )
            for each in groups
        ]

    def _develop(self, name: str, group: Standing) -> list[Composite]:
        work = self.show.works[name]
        words = {"count": group.count, "group": group.name, "work": name, "series": work.series}
        composites = []
        for label, picture in work.method.pictures(group.group()).items():
            for finish in work.finish:
                (picture,) = finish.apply([picture])
            caption = filled(work.caption, words | {"label": label, "title": self.show.title})
            composites.append(
                Composite(name, group.name, label, group.count, caption, picture, group.size)
            )
        return composites

    def report(self) -> Report:
        report = Report()
        for name, collection in self._collections.items():
            report.inputs += collection.inputs()
            report.notes |= {
                f"{name}: {title}": names for title, names in collection.notes().items()
            }
        return report
