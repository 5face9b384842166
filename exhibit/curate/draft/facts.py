"""Finds what is known of a folder's images: a table, dates in their names, and ways to group."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.fields import DATE_FIELDS, Value
from exhibit.core.names import natural
from exhibit.core.table import Table, read_table
from exhibit.core.workbook import WORKBOOKS
from exhibit.sources.metadata import Metadata
from exhibit.sources.name_pattern import NamePattern

_TABLES = (".csv", ".tsv", *WORKBOOKS)
_MOST_TABLES = 10
_MOST_GROUPS = 16
_LEAST_OF_MANY, _MANY = 10, 200  # images in a group, and in a collection that can spare them
_DATE = re.compile(
    r"(?<!\d)(?:1[89]|20)\d\d([-_. ]?)(?:0[1-9]|1[0-2])\1(?:0[1-9]|[12]\d|3[01])"
    r"(?:([-_. T]?)(?:[01]\d|2[0-3])([-_.:]?)[0-5]\d(?:\3[0-5]\d)?)?(?!\d)"
)
# A list of what is allowed, since no list could hold every word for sex, race or creed.
_TIMES = "decade|era|period|century|year|season|month|hour"
_SORTS = (
    "chamber|department|team|collection|category|genre|medium|style|artist|place|location|site"
    "|chapter|movement|volume|light|weather"
)
_HARMLESS = re.compile(rf"(?:\w+_)?(?:{_TIMES})|{_SORTS}")
_PERSONAL = re.compile(
    r"(?<![a-z])(?:(?:fe)?males?|(?:wo)?m[ae]n|boys?|girls?|[mf]|sex|gender|race|ethnic\w*|black"
    r"|white|asian|african|caucasian|latin[aox]|hispanic|muslim|jewish|christian)(?![a-z])",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Division:
    """A field that parts the images into groups worth showing."""

    field: str
    groups: int
    min_count: int
    bins: int | None = None
    names: Mapping[str, str] | None = None
    """Spellings fit for a caption, of those groups that need one."""


def find_table(folder: Path, files: Sequence[Path]) -> tuple[Table | None, list[str]]:
    """The table in or beside the folder that describes most files, and why others are unread."""
    beside = (folder.with_name(folder.name + suffix) for suffix in _TABLES if folder.name)
    within = sorted(folder.iterdir(), key=lambda path: natural(path.name))
    paths = [
        path
        for path in [*within, *beside]
        if path.suffix.lower() in _TABLES and path.name[0] not in ".~" and path.is_file()
    ]
    best, most, unread = None, len(files) / 2, []
    for path in paths[:_MOST_TABLES]:
        try:
            table = read_table(path)
            described = sum(map(Metadata(table, None, list(files), ()).describes, files))
        except Mistake as mistake:
            unread.append(str(mistake))
            continue
        if described > most:
            best, most = table, described
    return best, [] if best else unread


def find_date_pattern(files: Sequence[Path]) -> str | None:
    """A `from_name` pattern that reads the date in nearly every name."""
    patterns = Counter(filter(None, (_pattern_of(file.stem) for file in files)))
    nearly_all = 0.9 * len(files)
    for pattern, _ in patterns.most_common(3) if patterns.total() >= nearly_all else ():
        for tried in (pattern, re.sub(r"^[^{]*([-_. ])\{", r"{prefix}\1{", pattern)):
            with suppress(ValueError):
                if sum(map(bool, map(NamePattern(tried).read, files))) >= nearly_all:
                    return tried
    return None


def _pattern_of(stem: str) -> str | None:
    if not (found := _DATE.search(stem)):
        return None
    pattern = stem[: found.start()] + found[1].join(["{year}", "{month}", "{day}"])
    if found[2] is None:
        after = stem[found.end() :]
        return pattern + (f"{after[0]}{{rest}}" if after[1:] else after)
    return f"{pattern}{found[2]}{{hour}}{found[3]}{{rest}}"


def fields_of(
    table: Table | None, pattern: str | None, taken: Mapping[Path, datetime | None]
) -> list[dict[str, Value]]:
    """For each file. Dates that could be read two ways are left out."""
    names, files = NamePattern(pattern) if pattern else None, list(taken)
    try:
        metadata = Metadata(table, names, files)
        return [metadata.about(file, None, taken[file])[0] for file in files]
    except Mistake:
        metadata = Metadata(table, names, files, ())
        rows = (metadata.about(file, None, None)[0] for file in files)
        return [{name: row[name] for name in row if name not in DATE_FIELDS} for row in rows]


def divisions(rows: Sequence[Mapping[str, Value]], least: int) -> Iterator[Division]:
    """The fields that are safe to group by unasked: one of time at most, and that one first."""
    names = dict.fromkeys(name for row in rows for name in row if _HARMLESS.fullmatch(name))
    times = [name for time in _TIMES.split("|") for name in names if name.endswith(time)]

    def usable(names: Iterable[str]) -> Iterator[Division]:
        for name in names:
            values = [row[name] for row in rows if name in row]
            if 2 * len(values) > len(rows) and not are_personal(each.text for each in values):
                yield from filter(None, [_division(name, values, least)])

    timed = list(usable(times))
    # New Year's Eve gives two years, and still the months are the story.
    yield from ([each for each in timed if each.groups > 2] or timed)[:1]
    yield from usable(name for name in names if name not in times)


def _division(name: str, values: Sequence[Value], least: int) -> Division | None:
    least = max(least, _LEAST_OF_MANY if len(values) >= _MANY and least > 2 else 0)
    counts = Counter(value.identity for value in values)
    held = [count for count in counts.values() if count >= least]
    most = 24 if name == "hour" else _MOST_GROUPS
    if 2 <= len(held) <= most and 2 * sum(held) > len(values):
        return Division(name, len(held), least if len(held) < len(counts) else 1)
    bins = min(6, len(values) // (2 * least))
    if bins > 1 and len(counts) > most and all(each.number is not None for each in values):
        return Division(name, bins, 1, bins)
    return None


def are_personal(words: Iterable[str]) -> bool:
    return any(_PERSONAL.search(word) for word in set(words))
