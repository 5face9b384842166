"""The values of fields, which compare as numbers where they can and as text otherwise."""

import re
from calendar import monthrange
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache

from exhibit.core.names import folded
from exhibit.core.numbers import number

DATE_FIELDS = ("date", "year", "decade", "month", "weekday", "day", "hour")
TIME_PARTS = ("year", "month", "day", "hour", "minute", "second")
BUILT_IN_FIELDS = ("file", "folder", "page", *DATE_FIELDS)

# Not from `calendar`, whose names follow the machine's locale.
_NAMES = {
    "month": (
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    ),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}
_SYNONYMS = {"true": "yes", "false": "no"}  # a spreadsheet saves a tick as TRUE
DECADE = re.compile(r"(\d{3}0)['\N{RIGHT SINGLE QUOTATION MARK}]?s", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    number: float | None = None
    band: "Value | None" = None
    """The named range that a measured number lies in, such as `smiling`."""
    aliases: tuple[str, ...] = ()
    """Other ways in which `where` may name it."""
    when: "When | None" = None
    """For a date."""

    @property
    def identity(self) -> float | str:
        """Equal for `7` and `07.0`, and for `Senate` and `senate`."""
        if self.number is not None:
            return self.number
        text = folded(self.text)
        return _SYNONYMS.get(text, text)


Fields = Mapping[str, Value]


@lru_cache(maxsize=4096)
def value_of(field: str, written: str | float) -> Value:
    if isinstance(written, str):
        text, amount = written.strip(), number(written)
    else:
        text, amount = f"{written:.10g}", float(f"{written:.10g}")
    start = text.lower().rstrip(".")
    for position, name in enumerate(_NAMES.get(field, ()), 1):
        if amount == position or (len(start) > 2 and name.lower().startswith(start)):
            return Value(name, position)
    if decade := DECADE.fullmatch(text):
        return Value(text, int(decade[1]))
    if field == "date" and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return When(*map(int, text.split("-"))).value() or Value(text)
    return Value(text, amount)


def measured(
    amounts: Mapping[str, float | str] | None, bands: Mapping[str, Mapping[str, float]]
) -> dict[str, Value]:
    """What an aligner measured, as fields."""
    values = {}
    for field, amount in (amounts or {}).items():
        value = value_of(field, amount)
        for name, edge in bands.get(field, {}).items():
            if value.number is not None and value.number >= edge:
                value = Value(value.text, value.number, Value(name, edge))
        values[field] = value
    return values


@dataclass(frozen=True, slots=True)
class When:
    """A moment, known only as finely as it was written."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    hour: int | None = None
    minute: int | None = None
    second: int | None = None

    @classmethod
    def of(cls, moment: datetime) -> "When":
        return cls(*moment.timetuple()[:6])

    def moment(self) -> datetime | None:
        try:
            day = (self.year or 0, self.month or 1, self.day or 1)
            return datetime(*day, self.hour or 0, self.minute or 0, self.second or 0)
        except (ValueError, OverflowError):
            return None

    def period(self) -> tuple[datetime, datetime] | None:
        """Its first and last second: 1650 lasts all year."""
        if not (first := self.moment()):
            return None
        if not self.month:
            return first, datetime(first.year, 12, 31, 23, 59, 59)
        lengths = [
            (self.day, monthrange(first.year, first.month)[1] * 86_400),
            (self.hour, 86_400),
            (self.minute, 3600),
            (self.second, 60),
        ]
        seconds = next((length for part, length in lengths if part is None), 1)
        return first, first + timedelta(seconds=seconds - 1)

    def value(self) -> Value | None:
        """The date as a field: `2024-02-01`, or as much of that as is known."""
        if not self.year or not self.moment():
            return None
        month, day = self.month or 0, (self.month and self.day) or 0
        text = "-".join(f"{part:02}" for part in (self.year, month, day) if part)
        return Value(text, self.year * 10_000 + month * 100 + day, when=self)

    def fields(self) -> dict[str, Value]:
        known: dict[str, str | float | None] = {
            "year": self.year,
            "decade": self.year and f"{self.year // 10 * 10}s",
            "month": self.month,
            "day": self.day,
            "hour": self.hour,
        }
        if self.year and self.month and self.day and self.moment():
            known["weekday"] = date(self.year, self.month, self.day).isoweekday()
        values = {name: value_of(name, part) for name, part in known.items() if part is not None}
        return values | ({"date": day} if (day := self.value()) else {})
