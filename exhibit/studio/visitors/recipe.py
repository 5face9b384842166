"""Which visitors a work takes and how it divides them: all that folding must know of it."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from exhibit.combine.groupings.clusters import Clusters
from exhibit.combine.groupings.field import ByField
from exhibit.combine.moments import MOMENTS
from exhibit.combine.where import Span, Where
from exhibit.core.errors import Mistake
from exhibit.core.fields import DATE_FIELDS
from exhibit.core.options import plain
from exhibit.show.model import Show, Work
from exhibit.show.series import Series

EVERYONE = "{}"
_WHY = "which visitors' sums cannot give, as their own pictures are erased"

Refusal = tuple[tuple[str, ...], str]


@dataclass(frozen=True)
class Recipe:
    where: Where
    """What is settled on arrival."""
    today: bool
    within: float | None
    last: int | None
    by: ByField | Clusters | None

    @property
    def slides(self) -> bool:
        """Whether batches leave its groups one by one."""
        return self.within is not None or self.last is not None


@cache
def recipe(text: str) -> Recipe:
    given = json.loads(text)
    by: ByField | Clusters | None = None
    if "field" in given:
        by = ByField.model_validate(given["field"])
    elif "clusters" in given:
        by = Clusters.model_validate(given["clusters"])
    where = Where.model_validate(given.get("where", {}))
    return Recipe(where, "today" in given, given.get("within"), given.get("last"), by)


def recipes_of(show: Show, series: str) -> dict[str, str]:
    """The text of each work's recipe. Works that differ only in their look share one."""
    works = {name: work for name, work in show.works.items() if work.series == series}
    mistakes = [
        show.located(("works", name, *path), f"'{name}' {message}")
        for name, work in works.items()
        if (refusal := _refusal(work, show.series[series]))
        for path, message in [refusal]
    ]
    if mistakes:
        raise Mistake("\n".join(mistakes))
    return {name: _text(work) for name, work in works.items()}


def _text(work: Work) -> str:
    where, by, conditions = work.where, work.by, _conditions(work.where)
    today = _names_today(where) and bool(conditions.pop("date"))
    given = {"where": conditions, "today": today, "within": where.within, "last": where.last}
    if isinstance(by, ByField):
        given["field"] = {"name": by.name, "bins": by.bins}
    elif isinstance(by, Clusters):
        given["clusters"] = {"count": by.count, "likeness": by.likeness}
    return json.dumps({key: value for key, value in given.items() if value}, sort_keys=True)


def _conditions(where: Where) -> dict[str, Any]:
    conditions: dict[str, Any] = {
        name: {"from": wanted.start, "to": wanted.end} if isinstance(wanted, Span) else wanted
        for name, wanted in where.conditions.items()
    }
    return conditions | ({"not": _conditions(where.excluding)} if where.excluding else {})


def _names_today(where: Where) -> bool:
    dates = where.conditions.get("date", ())
    return not isinstance(dates, Span) and "today" in map(plain, dates)


def _moves(where: Where | None) -> bool:
    if not where:
        return False
    own = where.within is not None or where.last is not None or _names_today(where)
    return own or _moves(where.excluding)


def _refusal(work: Work, series: Series) -> Refusal | None:
    if work.method.needs_members or work.moments - MOMENTS.keys():
        return ("method",), f"uses `{work.method.keyword}`, and so needs every image, {_WHY}"
    return _refused_selection(work.where, series) or _refused_grouping(work, series)


def _refused_selection(where: Where, series: Series) -> Refusal | None:
    for path in where.fields():
        if path[-1] not in _fields(series):
            return ("where", *path), _no_field(path[-1], series)
    if _moves(where.excluding):
        return ("where", "not"), f"leaves out a moving window, {_WHY}"
    if _names_today(where) and len(_conditions(where)["date"]) > 1:
        return ("where", "date"), "joins `today` to other dates. For visitors it must stand alone"
    if where.last and where.last < series.min_group:
        return ("where", "last"), f"takes fewer visitors than min_group, {series.min_group}"
    if where.within == 0:
        return ("where", "within"), "takes the visitors of no time at all"
    return None


def _refused_grouping(work: Work, series: Series) -> Refusal | None:
    if not (by := work.by):
        return None
    if type(by) not in (ByField, Clusters):
        return ("by",), f"groups by `{by.keyword}`, {_WHY}. Use a field or `clusters`"
    if by.sample:
        return ("by", "sample"), f"takes a sample of each group, {_WHY}"
    if not isinstance(by, ByField):
        return None
    if by.name not in _fields(series):
        return ("by",), _no_field(by.name, series)
    if isinstance(by.bins, int):
        return ("by", "bins"), f"asks for equally full bins, {_WHY}. Give edges: [0, 0.5, 1]"
    if by.name in series.align.measures and by.name not in series.align.bands and not by.bins:
        return ("by",), f"would make a group of each value of '{by.name}'. Give `bins` some edges"
    return None


def _fields(series: Series) -> list[str]:
    return [*DATE_FIELDS, *series.align.measures, *series.ask]


def _no_field(name: str, series: Series) -> str:
    return f"reads '{name}', which visitors lack. They have: {', '.join(_fields(series))}"
