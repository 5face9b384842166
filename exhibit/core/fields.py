"""The values of fields, which compare as numbers where they can and as text otherwise."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache

from exhibit.core.table import folded, number

DATE_FIELDS = ("date", "year", "decade", "month", "weekday", "day", "hour")
BUILT_IN_FIELDS = ("file", "folder", "page", *DATE_FIELDS)

# Not from `calendar`, whose names follow the machine's locale.
_NAMES = {
    "month": (
        *("January", "February", "March", "April", "May", "June"),
        *("July", "August", "September", "October", "November", "December"),
    ),
    "weekday": ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
}


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    number: float | None = None
    band: "Value | None" = None
    """The named range that a measured number lies in, such as `smiling`."""

    @property
    def identity(self) -> float | str:
        """Equal for `7` and `07.0`, and for `Senate` and `senate`."""
        return folded(self.text) if self.number is None else self.number


Fields = Mapping[str, Value]


@lru_cache(maxsize=4096)
def value_of(field: str, written: str | float) -> Value:
    text = written.strip() if isinstance(written, str) else f"{written:.10g}"
    amount = number(text)
    for position, name in enumerate(_NAMES.get(field, ()), 1):
        if amount == position or (len(text) > 2 and name.lower().startswith(text.lower())):
            return Value(name, position)
    if re.fullmatch(r"\d{3}0['\N{RIGHT SINGLE QUOTATION MARK}]?s", text, re.IGNORECASE):
        return Value(text, int(text[:4]))
    if field == "date" and re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return Value(text, int(text.replace("-", "")))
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

    def fields(self) -> dict[str, Value]:
        known: dict[str, str | float | None] = {
            "year": self.year,
            "decade": self.year and f"{self.year // 10 * 10}s",
            "month": self.month,
            "day": self.day,
            "hour": self.hour,
        }
        if self.year and self.month and self.day and self.moment():
            day = date(self.year, self.month, self.day)
            known |= {"date": day.isoformat(), "weekday": day.isoweekday()}
        return {name: value_of(name, part) for name, part in known.items() if part is not None}
