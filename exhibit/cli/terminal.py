"""Progress bars and summaries."""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from exhibit.studio.report import Report
    from exhibit.studio.workshop import Progress

_LISTED = 5


def say(message: str, to: TextIO | None = None) -> None:
    """Prints to standard error, keeping a file's name from steering the terminal."""
    stream = to or sys.stderr
    text = re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", message)
    encoding = stream.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), file=stream)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@contextmanager
def progress_bars() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(what: str, done: int, total: int) -> None:
            if what not in tasks:
                tasks[what] = bars.add_task(what)
            bars.update(tasks[what], completed=done, total=total)

        yield show


@contextmanager
def reporting(file: Path | None) -> Iterator[list["Report"]]:
    """Sums up and saves the report put in the list, or that of a run which made nothing."""
    from exhibit.output.rendering import NothingToShow

    reports: list[Report] = []
    try:
        yield reports
    except NothingToShow as error:
        if file:
            error.report.save(file)
        raise
    for report in reports:
        aside = [f"{row.name}: {row.reason}" for row in report.set_aside]
        for heading, names in ({"set aside": aside} | report.notes).items():
            say_list(heading, names, "" if file else "; --report FILE lists all")
        if file:
            report.save(file)


def say_list(heading: str, names: Sequence[str], hint: str = "", to: TextIO | None = None) -> None:
    if names:
        more = [f"and {len(names) - _LISTED:,} more{hint}"] if len(names) > _LISTED else []
        say("\n  ".join([f"{heading} ({len(names):,}):", *names[:_LISTED], *more]), to)
