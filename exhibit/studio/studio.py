"""The one evaluator: from a show's works to their pictures, for stills, the wall and programs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from exhibit.combine.methods.method import Group
from exhibit.core.errors import ExhibitError, Mistake, Vanished, suggestion
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, dithered
from exhibit.core.units import Size
from exhibit.show.captions import filled
from exhibit.show.model import Show
from exhibit.studio.collection import Collection
from exhibit.studio.report import Report
from exhibit.studio.tallies import Tally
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
        self._box, self._live = box, live
        self._collections: dict[str, Collection] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.workshop.close()

    def collection(self, series: str) -> Collection:
        if series not in self._collections:
            collection = Collection(self.show, series, self._box, self._live, self.workshop)
            self._collections[series] = collection
        return self._collections[series]

    def settle(self, series: str) -> Collection:
        """Brings a series wholly up to date with its folders."""
        collection = self.collection(series)
        for attempts_left in reversed(range(_ATTEMPTS)):
            try:
                collection.catalogue.look()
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
        collection = self.collection(str(self.show.works[work].series))
        layering = collection.layering
        if not layering.frame or not layering.tallies or work not in layering.groups:
            return [] if collection.is_settled else None
        subjects = []
        for group in layering.groups[work]:
            tally = layering.tallies.by_group[work, group]
            version = layering.frame.key, layering.tallies.region, hash(tally.wanted), tally.count
            complete = tally.is_complete and not collection.is_loading
            develop = partial(self._develop, work, group, tally, collection)
            subjects.append(Subject(work, group, tally.count, complete, version, develop))
        return subjects

    def _develop(
        self, name: str, group: str, tally: Tally, collection: Collection
    ) -> list[Composite]:
        work, layering = self.show.works[name], collection.layering
        assert layering.frame
        labelled = work.method.pictures(Group(tally.sums(), layering.frame.reference.shape))
        words = {"count": tally.count, "group": group, "work": name, "series": work.series}
        composites = []
        for label, picture in labelled.items():
            for finish in work.finish:
                (picture,) = finish.apply([picture])
            caption = filled(work.caption, words | {"label": label, "title": self.show.title})
            composites.append(
                Composite(name, group, label, tally.count, caption, picture, layering.size)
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
