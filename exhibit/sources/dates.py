"""Dates as people type them in a spreadsheet."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import lru_cache

from exhibit.core.fields import TIME_PARTS, When

_NUMERIC = re.compile(r"(?:[^\W\d]+,? )?(\d{1,2})([/._ -]) ?(\d{1,2})\2 ?(\d{4}|\d\d)(?!\d)")
_ISO = re.compile(r"(\d{4})[-:/._](\d\d?)[-:/._](\d\d?)(?:[ T_](\d\d?):(\d\d)(?::(\d\d))?)?")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_SPELT = re.compile(
    rf"(?:[a-z]+,? )?(?:\d\d?(?:st|nd|rd|th|\.)?[ /-]?{_MONTH}|{_MONTH} \d\d?(?:st|nd|rd|th)?)"
    r",?[ /-]?\d{2,4}\b",
    re.IGNORECASE,
)
# A catalogue's "ca. 1650", "[1650?]", "1650s" or "1650-55", and a spreadsheet's "1650.0".
_ROUGH_YEAR = re.compile(
    r"\[?(?:(?:ca?|circa|about|before|after|early|mid|late)[.-]? ?)?([1-9]\d{2,3})"
    r"(?:'?s|\?|[.,]0+| ?[-/] ?(?:\d{4}|1[3-9]|[2-9]\d)| ?\N{EN DASH} ?\d+)?\]?",
    re.IGNORECASE,
)
SERIAL = re.compile(r"\d{5}([.,]\d+)?")
_SERIAL_EPOCH = datetime(1899, 12, 30)  # spreadsheets count days from here
_LONGEST = 80  # characters
_REMEDY = "Write dates as in 2024-02-01"


def looks_like_a_day(text: str) -> bool:
    """True for a day, month and year in any order, whether or not they can be told apart."""
    numeric = _NUMERIC.match(text)
    dotted_code = numeric and numeric[2] in ". _" and len(numeric[4]) == 2  # such as 1.2.10
    return bool((numeric and not dotted_code) or _ISO.match(text) or _SPELT.match(text))


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What a column shows of its order: `25/12/2020` settles `01/02/2020`. None if nothing does."""
    matches = list(filter(None, map(_NUMERIC.match, column)))
    orders = {int(each[1]) > 12 for each in matches if max(int(each[1]), int(each[3])) > 12}
    if not orders and matches and all(each[2] == "." for each in matches):
        return True  # no country puts the month first between full stops
    return orders.pop() if len(orders) == 1 else None


def rough_year(text: str) -> int | None:
    year = _ROUGH_YEAR.fullmatch(text)
    return int(year[1]) if year else None


@lru_cache(maxsize=4096)
def read_date(text: str, day_first: bool | None) -> When:
    """Raises ValueError, with advice, where the text could be two dates or is none."""
    text = " ".join(text.split())
    if numeric := _NUMERIC.match(text):
        first, second = int(numeric[1]), int(numeric[3])
        if day_first is None and first != second and max(first, second) <= 12:
            raise ValueError(f"'{text}' could be day first or month first. {_REMEDY}")
        if len(numeric[4]) == 2:
            raise ValueError(f"'{text}' does not say its century. {_REMEDY}")
    if SERIAL.fullmatch(text):
        days = float(text.replace(",", "."))
        moment = _SERIAL_EPOCH + timedelta(seconds=round(days * 86_400))
        return When.of(moment) if days % 1 else When(moment.year, moment.month, moment.day)
    if not re.search(r"[1-9]", text):
        return When()  # "unknown", "n.d.", "0000-00-00"
    if year := rough_year(text):
        return When(year)
    if iso := _ISO.fullmatch(text):
        when = When(*(part and int(part) for part in iso.groups()))  # type: ignore[arg-type]
    else:
        when = _parsed(text, bool(numeric and day_first))
    if not when.moment() or 0 in (when.month, when.day):
        raise ValueError(f"'{text[:_LONGEST]}' is not a date. {_REMEDY}")
    if str(when.year) not in text:
        raise ValueError(f"'{text}' does not say its century. {_REMEDY}")
    return when


def _parsed(text: str, day_first: bool) -> When:
    from dateutil import parser

    text = re.sub(r"^(\d{4})[:.](\d\d)(?::|$)", r"\1-\2-", text).rstrip("-").replace("_", " ")
    try:
        # A part that follows the default, in two readings, was not in the text.
        one, other = (
            parser.parse(text[:_LONGEST], default=default, dayfirst=day_first, ignoretz=True)
            for default in (datetime(4, 1, 1, 1, 1, 1), datetime(8, 3, 2, 2, 2, 2))
        )
    except (ValueError, ArithmeticError):
        return When()
    return When(
        *(getattr(one, p) if getattr(one, p) == getattr(other, p) else None for p in TIME_PARTS)
    )
