"""A gallery's opening hours, as its door gives them."""

import re
from datetime import datetime, time
from typing import Annotated, Any

from pydantic import Field, model_validator

from exhibit.core.fields import value_of
from exhibit.core.options import ONE_OR_MANY, Options, plain

_DASH = "\N{EN DASH}-"
_TO = rf" *(?:[{_DASH}]| to ) *"
_LONGEST = 100  # characters


class Hours(Options):
    """When the show is open. It may close after midnight."""

    start: time = Field(alias="from", description="The time at which it opens.")
    end: time = Field(
        alias="to", description="The time at which it closes, which may be after midnight."
    )
    days: Annotated[tuple[int, ...], ONE_OR_MANY] = Field(
        (1, 2, 3, 4, 5, 6, 7), description="Such as `Tue-Sun`, or a list."
    )

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, given: Any) -> Any:
        if isinstance(given, str):
            parts = len(given) < _LONGEST and re.fullmatch(
                rf"(?:([a-z][a-z ,{_DASH}]*?):? +)?(\d.*?){_TO}(\d.*)", given, re.I
            )
            if not parts:
                raise ValueError(f"'{given}' is not like 10:00-18:00, or Tue-Sun 10:00-18:00")
            given = {"days": parts[1], "from": parts[2], "to": parts[3]}
        if not isinstance(given, dict):
            return given
        readers = {"from": _clock, "to": _clock, "days": _days}
        return {key: value and readers.get(plain(key), str)(value) for key, value in given.items()}

    def hold(self, now: datetime) -> bool:
        today, clock = now.isoweekday(), now.time()
        if self.start < self.end:
            return today in self.days and self.start <= clock < self.end
        return (
            today in self.days
            if clock >= self.start
            else (clock < self.end and (today - 2) % 7 + 1 in self.days)
        )


def _clock(written: Any) -> time:
    parts = re.fullmatch(r"(\d\d?)(?:[:.h](\d\d)?)? ?([ap]m)?", str(written).strip().lower())
    if not parts or int(parts[1]) > (12 if parts[3] else 24) or int(parts[2] or 0) > 59:
        raise ValueError(f"'{written}' is not a time of day, such as 18:00")
    hour = int(parts[1]) % 12 + 12 * (parts[3] == "pm") if parts[3] else int(parts[1]) % 24
    return time(hour, int(parts[2] or 0))


def _days(written: Any) -> list[int]:
    days = []
    for run in written if isinstance(written, list | tuple) else str(written).split(","):
        ends = [value_of("weekday", name).number for name in re.split(_TO, str(run).strip())]
        if not all(end and 1 <= end <= 7 for end in ends):
            raise ValueError(f"'{run}' is not a weekday or a run of them, such as Tue-Sun")
        first, last = int(ends[0] or 0), int(ends[-1] or 0)
        days += [(first - 1 + step) % 7 + 1 for step in range((last - first) % 7 + 1)]
    return days
