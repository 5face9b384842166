"""Dates as people type them in a spreadsheet."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from exhibit.core.fields import When

_NUMERIC = re.compile(r"(\d{1,2})([/.-]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
# A catalogue's "ca. 1650", "[1650?]", "1650s" or "1650-55".
_ROUGH_YEAR = re.compile(
    r"\[?(?:(?:ca?|circa|about|before|after)\.? ?)?(\d{4})"
    r"(?:s|\?| ?[-/] ?(?:\d{4}|1[3-9]|[2-9]\d)| ?\N{EN DASH} ?\d+)?\]?",
    re.IGNORECASE,
)
_SERIAL_EPOCH = datetime(1899, 12, 30)  # spreadsheets count days from here
_PARTS = ("year", "month", "day", "hour", "minute", "second")


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What a column shows of its order: `25/12/2020` settles `01/02/2020`. None if nothing does."""
    orders = set()
    for match in filter(None, map(_NUMERIC.match, column)):
        if int(match[1]) > 12 or match[2] == ".":
            orders.add(True)
        elif int(match[3]) > 12:
            orders.add(False)
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, day_first: bool | None) -> When:
    """Raises ValueError, with advice, where the text could be two dates or is none."""
    remedy = "Write dates as in 2024-02-01"
    if numeric := _NUMERIC.match(text):
        first, second = int(numeric[1]), int(numeric[3])
        if day_first is None and first != second and max(first, second) <= 12:
            raise ValueError(f"'{text}' could be day first or month first. {remedy}")
        if len(numeric[4]) == 2:
            raise ValueError(f"'{text}' does not say its century. {remedy}")
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        moment = _SERIAL_EPOCH + timedelta(seconds=round(float(text) * 86_400))
        return When.of(moment) if "." in text else When(moment.year, moment.month, moment.day)
    if not re.search(r"\d", text):
        return When()  # "unknown", "n.d."
    if year := _ROUGH_YEAR.fullmatch(text):
        return When(int(year[1]))

    from dateutil import parser

    text = re.sub(r"^(\d{4}):(\d\d):", r"\1-\2-", text)  # as EXIF writes it
    try:
        # A part that follows the default, in two readings, was not in the text.
        one, other = (
            parser.parse(text, default=default, dayfirst=bool(numeric and day_first), ignoretz=True)
            for default in (datetime(4, 1, 1, 1, 1, 1), datetime(8, 3, 2, 2, 2, 2))
        )
    except (ValueError, OverflowError):
        raise ValueError(f"'{text}' is not a date. {remedy}") from None
    if one.year == other.year and str(one.year) not in text:
        raise ValueError(f"'{text}' does not say its century. {remedy}")
    return When(
        *(getattr(one, p) if getattr(one, p) == getattr(other, p) else None for p in _PARTS)
    )
