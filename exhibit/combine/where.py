"""`where`: which members of a series a work takes."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, PlainValidator, field_validator, model_validator

from exhibit.combine.member import M, Member
from exhibit.core.errors import Mistake
from exhibit.core.fields import DECADE, Value, value_of
from exhibit.core.names import field_name, folded, natural
from exhibit.core.numbers import is_doubtful
from exhibit.core.options import Options, plain, refusal
from exhibit.core.units import Seconds
from exhibit.sources.dates import day_comes_first, read_date

Written = str | float

_KEYWORDS = ("within", "last", "not")
_CYCLES = ("hour", "month", "weekday")
_EXAMPLES = {
    "year": "1950",
    "decade": "1950s",
    "month": "March or 3",
    "weekday": "Monday",
    "day": "25",
    "hour": "18",
    "page": "3",
}
_RUN = re.compile(r"(\d+) ?(?:[-\N{EN DASH}]|to|\.\.) ?(\d+)")


class Span(Options):
    """Both ends are included, and whole: `to: 1950s` reaches the end of 1959."""

    start: Written | None = Field(None, alias="from", description="The lowest value that is taken.")
    end: Written | None = Field(None, alias="to", description="The highest value that is taken.")

    @property
    def ends(self) -> list[Written]:
        return [end for end in (self.start, self.end) if end is not None]

    def holds(self, field: str, value: Value) -> bool:
        if value.when:
            return self._holds_date(field, value)
        numbers = [value_of(field, end).number for end in self.ends]
        if None in numbers and (field in _EXAMPLES or field == "date"):
            return False
        if None in numbers:
            return self._holds_text(value.text)
        if value.number is None:
            return not numbers
        low, high = self.limits(field)
        above, below = value.number >= low, value.number <= high
        return above or below if low > high else above and below

    def limits(self, field: str) -> tuple[float, float]:
        low = None if self.start is None else value_of(field, self.start).number
        high = None if self.end is None else value_of(field, self.end).number
        if high is not None and DECADE.fullmatch(str(self.end)):
            high += 9
        return float("-inf") if low is None else low, float("inf") if high is None else high

    def _holds_date(self, field: str, value: Value) -> bool:
        """A date known only to its year must lie wholly within."""
        try:
            start = _period(self.start)[0] if self.start is not None else datetime.min
            end = _period(self.end)[1] if self.end is not None else datetime.max
        except ValueError as error:
            raise Mistake(f"where: {field}: {error}") from None
        own = value.when and value.when.period()
        return bool(own and start <= own[0] and own[1] <= end)

    def _holds_text(self, text: str) -> bool:
        """`to: M` takes in Miller, as the spine of an encyclopaedia does."""
        own = natural(text)
        start, end = (natural("" if each is None else str(each)) for each in (self.start, self.end))
        return start <= own and own[: len(end)] <= end


Condition = Span | tuple[Written, ...]


def _period(written: Written) -> tuple[datetime, datetime]:
    text = value_of("", written).text
    if not (period := read_date(text, day_comes_first([text])).period()):
        raise ValueError(f"'{text}' is not a date. Write dates as in 2024-02-01")
    if DECADE.fullmatch(text):
        return period[0], period[1].replace(year=period[1].year + 9)
    return period


def _condition(given: Any) -> Condition:
    if isinstance(given, dict | Span):
        return Span.model_validate(given)
    values = given if isinstance(given, list | tuple) else [given]
    if not values or not all(isinstance(value, str | int | float) for value in values):
        raise ValueError("expected a value, a list of values, or {from: ..., to: ...}")
    return tuple(str(value) if isinstance(value, bool) else value for value in values)


def _check(field: str, condition: Condition) -> None:
    """Refuses what could only ever select nothing, or the wrong thing."""
    if not isinstance(condition, Span):
        for day in condition if field == "date" else ():
            if plain(day) != "today" and re.search(r"\d", str(day)):
                _period(day)
        return
    for end in condition.ends:
        if field == "date":
            _period(end)
        elif "," in str(end) and is_doubtful(end):
            raise ValueError(f"'{end}' could be two numbers. Write it with no comma")
        elif field in _EXAMPLES and value_of(field, end).number is None:
            raise ValueError(f"'{end}' is no {field}. Write it as in {_EXAMPLES[field]}")
    if len(ends := condition.ends) == 2 and field not in _CYCLES:
        limits = (_period(ends[0])[0], _period(ends[1])[1]) if field == "date" else None
        low, high = limits or condition.limits(field)
        if low > high:  # type: ignore[operator]
            raise ValueError(f"from {ends[0]} to {ends[1]} runs backwards")


class Where(Options):
    """All conditions must hold. An image that lacks a field meets no condition on it."""

    conditions: dict[str, Annotated[Condition, PlainValidator(_condition)]] = {}
    within: Seconds | None = Field(None, description="Only images dated within this time of now.")
    last: int | None = Field(None, ge=1, description="Only the latest so many.")
    excluding: "Where | None" = Field(
        None, alias="not", description="Leaves out what these conditions select."
    )

    @model_validator(mode="before")
    @classmethod
    def _gather_conditions(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keywords = {key: value for key, value in given.items() if plain(key) in _KEYWORDS}
        conditions: dict[str, Any] = {}
        for key in (key for key in given if key not in keywords):
            if field_name(key) in conditions:
                raise ValueError(f"'{key}' is given twice")
            conditions[field_name(key)] = given[key]
        for key, value in keywords.items():
            if value is None or value == {}:
                raise ValueError(f"'{key}' has nothing after it. Is the next line indented?")
        return keywords | {"conditions": conditions}

    @field_validator("conditions")
    @classmethod
    def _can_be_met(cls, conditions: dict[str, Condition]) -> dict[str, Condition]:
        for field, condition in conditions.items():
            try:
                _check(field, condition)
            except ValueError as error:
                raise refusal((field,), str(error)) from None
        return conditions

    def fields(self) -> Iterator[tuple[str, ...]]:
        """The path to each field that it reads."""
        yield from ((name,) for name in self.conditions)
        if self.excluding:
            yield from (("not", *path) for path in self.excluding.fields())

    def values(self) -> Iterator[tuple[str, Written]]:
        """Each single value that it names, with its field."""
        for field, condition in self.conditions.items():
            if not isinstance(condition, Span):
                yield from ((field, each) for each in condition if plain(each) != "today")
        if self.excluding:
            yield from self.excluding.values()

    @property
    def is_timed(self) -> bool:
        """Whether it reads the members' dates, and so may change as time passes."""
        own = self.within is not None or self.last or "date" in self.conditions
        return bool(own or (self.excluding and self.excluding.is_timed))

    def select(self, members: Sequence[M], now: datetime) -> list[M]:
        chosen = list(members)
        for name, wanted in self.conditions.items():
            chosen = [member for member in chosen if _meets(member, name, wanted, now)]
        if self.within is not None:
            since = now - timedelta(seconds=min(self.within, (now - datetime.min).days * 86_400))
            chosen = [member for member in chosen if member.moment and member.moment >= since]
        if self.excluding:
            unwanted = {member.key for member in self.excluding.select(chosen, now)}
            chosen = [member for member in chosen if member.key not in unwanted]
        if self.last:
            chosen = sorted(chosen, key=lambda member: member.moment or datetime.min)[-self.last :]
        return chosen


def _meets(member: Member, name: str, wanted: Condition, now: datetime) -> bool:
    if not (value := member.fields.get(name)):
        return False
    if isinstance(wanted, Span):
        return wanted.holds(name, value)
    if name == "date":
        wanted = tuple(now.date().isoformat() if plain(day) == "today" else day for day in wanted)
    return any(equals(name, value, each) for each in wanted)


def equals(field: str, value: Value, written: Written) -> bool:
    """A year also equals `1950s` and `1950-1959`, and a day its month and its year."""
    wanted = value_of(field, written)
    if value.when:
        span = Span.model_construct(start=written, end=written)
        return bool(re.search(r"\d", wanted.text)) and span.holds(field, value)
    if wanted.identity == value.identity or wanted.text == value.text:
        return True
    if value.number is not None:
        if run := _RUN.fullmatch(wanted.text):
            return int(run[1]) <= value.number <= int(run[2])
        if decade := DECADE.fullmatch(wanted.text):
            return 0 <= value.number - int(decade[1]) < 10
    text = folded(wanted.text).replace("\\", "/")
    names = (value.text, *value.aliases, *([value.band.text] if value.band else []))
    return any(text == folded(name) for name in names)
