"""`where`: which members of a series a work takes."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field, PlainValidator, model_validator

from exhibit.combine.member import M, Member
from exhibit.core.fields import Value, value_of
from exhibit.core.options import Options, plain
from exhibit.core.table import field_name
from exhibit.core.units import Seconds

_KEYWORDS = ("within", "last", "not")


class Span(Options):
    """Both ends are included."""

    start: str | float | None = Field(None, alias="from")
    end: str | float | None = Field(None, alias="to")

    def holds(self, field: str, value: Value) -> bool:
        low, high = (
            None if end is None else value_of(field, end).identity for end in (self.start, self.end)
        )
        if field == "date":  # a bare year stands for the whole of it
            low = low * 10_000 if isinstance(low, float) and low < 10_000 else low
            high = high * 10_000 + 1231 if isinstance(high, float) and high < 10_000 else high
        own: Any = value.identity
        if any(
            isinstance(end, str) != isinstance(own, str) for end in (low, high) if end is not None
        ):
            return False
        above, below = low is None or own >= low, high is None or own <= high
        wraps = field in ("hour", "month", "weekday") and None not in (low, high) and low > high  # type: ignore[operator]
        return above or below if wraps else above and below


def _condition(given: Any) -> Span | tuple[str | float, ...]:
    if isinstance(given, dict | Span):
        return Span.model_validate(given)
    values = given if isinstance(given, list | tuple) else [given]
    if not values or not all(isinstance(value, str | int | float) for value in values):
        raise ValueError("expected a value, a list of values, or {from: ..., to: ...}")
    return tuple(values)


class Where(Options):
    """All conditions must hold. An image that lacks a field meets no condition on it."""

    conditions: dict[
        str, Annotated[Span | tuple[str | float, ...], PlainValidator(_condition)]
    ] = {}
    within: Seconds | None = None
    last: int | None = Field(None, ge=1)
    excluding: "Where | None" = Field(None, alias="not")

    @model_validator(mode="before")
    @classmethod
    def _gather_conditions(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        keywords = {key: value for key, value in given.items() if plain(key) in _KEYWORDS}
        rest = {field_name(key): value for key, value in given.items() if key not in keywords}
        return keywords | {"conditions": rest}

    def fields(self) -> Iterator[tuple[str, ...]]:
        """The path to each field that it reads."""
        yield from ((name,) for name in self.conditions)
        if self.excluding:
            yield from (("not", *path) for path in self.excluding.fields())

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


def _meets(
    member: Member, name: str, wanted: Span | tuple[str | float, ...], now: datetime
) -> bool:
    if not (value := member.fields.get(name)):
        return False
    if isinstance(wanted, Span):
        return wanted.holds(name, value)
    if name == "date":
        wanted = tuple(now.date().isoformat() if plain(day) == "today" else day for day in wanted)
    own = {value.identity, value.band and value.band.text}
    return any(value_of(name, each).identity in own for each in wanted)
