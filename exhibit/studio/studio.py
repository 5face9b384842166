"""The one evaluator: from a show's works to their pictures, for stills, the wall and programs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

from exhibit.core.errors import ExhibitError, Mistake, Vanished, suggestion
from exhibit.core.units import Size
from exhibit.finish.layouts import Layout
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.collection import Collection
from exhibit.studio.darkroom import Composite, Darkroom
from exhibit.studio.opening import open_supply
from exhibit.studio.report import Report
from exhibit.studio.supply import Standing, Supply
from exhibit.studio.workshop import Guard, Progress, Workshop

_ATTEMPTS = 4  # at a folder whose files keep changing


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
        cluster: str | None = None,
    ) -> None:
        """Pictures fit within `box`, or without one take the size that suits their sources.

        `cluster` is the address of a Dask scheduler, whose workers then read the images.
        """
        for name in works:
            if name not in show.works:
                raise Mistake(f"there is no work '{name}'. {suggestion(name, show.works)}")
        self.works = list(dict.fromkeys(works or show.works))
        """Those asked for. Its `show` also holds the works that are their panels."""
        needed = (part for name in self.works for part in (name, *show.parts_of(name)))
        chosen = {name: show.works[name] for name in needed}
        self.show = show.model_copy(update={"works": chosen})
        self.workshop = Workshop(progress, guard, cluster)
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

    def carry_over(self, earlier: "Studio") -> None:
        """Takes the workers of a studio whose show was revised, and its work that still holds."""
        self.workshop.close()
        self.workshop = earlier.workshop
        for name, supply in earlier._collections.items() if self._box == earlier._box else ():
            if repr(self.show.series.get(name)) != repr(earlier.show.series[name]):
                continue
            if self._summing(name) == earlier._summing(name):
                self._collections[name] = supply
            elif isinstance(supply, Collection) and isinstance(
                new := self.collection(name), Collection
            ):
                new.inherit(supply)

    def _summing(self, series: str) -> dict[str, str]:
        """All that a supply knows of its works."""
        return {
            name: repr((work.where, work.by, work.method, sorted(work.moments)))
            for name, work in self.show.works.items()
            if work.series == series
        }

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

    def series_of(self, work: str) -> list[str]:
        return self.show.series_of(work)

    def composites(self) -> Iterator[Composite]:
        """Every picture of every work, series by series."""
        settled: set[str] = set()
        waiting = self.works
        for series in dict.fromkeys(each for work in self.works for each in self.series_of(work)):
            self.settle(series)
            settled.add(series)
            ready = [work for work in waiting if settled.issuperset(self.series_of(work))]
            waiting = [work for work in waiting if work not in ready]
            subjects = [subject for work in ready for subject in self.subjects(work) or ()]
            for composites in self.workshop.run(lambda subject: subject.develop(), subjects):
                yield from composites

    def subjects(self, work: str) -> list[Subject] | None:
        """A work's groups in order, or None while they are not yet known.

        A layout or panels is a single subject, whose group is the empty string.
        """
        if (groups := self._groups(work)) is None:
            return None
        darkroom, recipe = Darkroom(self.show, self._box), self.show.works[work]
        if not recipe.layout and not recipe.panels:
            return [
                Subject(
                    work,
                    each.name,
                    each.count,
                    each.is_complete,
                    each.version,
                    partial(darkroom.pictures, work, each),
                )
                for each in groups[work]
            ]
        if not (held := [each for part in groups.values() for each in part]):
            return []
        return [
            Subject(
                work,
                "",
                sum(each.count for each in held),
                all(each.is_complete for each in held),
                tuple((each.name, each.version) for each in held),
                partial(darkroom.laid_out, work, groups),
            )
        ]

    def laid_out(self, work: str, layout: Layout) -> list[Composite]:
        """A settled work, as it would be with that layout."""
        works = self.show.works | {
            work: self.show.works[work].model_copy(update={"layout": layout})
        }
        darkroom = Darkroom(self.show.model_copy(update={"works": works}), self._box)
        return darkroom.laid_out(work, self._groups(work) or {work: []})

    def _groups(self, work: str) -> dict[str, list[Standing]] | None:
        groups = {}
        for part in self.show.parts_of(work):
            if (known := self.collection(str(self.show.works[part].series)).groups(part)) is None:
                return None
            groups[part] = known
        return groups

    def report(self) -> Report:
        report = Report()
        for name, collection in self._collections.items():
            report.inputs += collection.inputs()
            report.notes |= {
                f"{name}: {title}": names for title, names in collection.notes().items()
            }
        return report
