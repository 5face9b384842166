"""Finds every mistake in a show at once, by reading it and then trying it on small pictures."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from exhibit.align import ALIGNERS
from exhibit.core.errors import ExhibitError
from exhibit.core.files import missing
from exhibit.curate.salvage import salvage
from exhibit.curate.trial import Remark, tried
from exhibit.output.rendering import Pathlike
from exhibit.output.stills import check_print
from exhibit.show.document import load_document
from exhibit.show.loading import check_sources, fields_read, paths_named
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.studio.workshop import Progress

_GIVE_FIELDS = {"*", "metadata", "fields", "ask", "camera"}


@dataclass
class Findings:
    mistakes: list[str] = field(default_factory=list)
    """What must be put right, each after its file and line."""
    warnings: list[str] = field(default_factory=list)
    """What works, but may not be what was meant."""
    notes: list[str] = field(default_factory=list)
    """What each series holds, and what its visitors will fix."""

    @contextmanager
    def noting(self, where: str = "") -> Iterator[None]:
        """Turns a failure into a mistake. `where` goes before one that names no line."""
        try:
            yield
        except ExhibitError as error:
            for line in str(error).splitlines():
                self.mistakes.append(line if re.search(r":\d+: ", line) else where + line)

    def add(self, remark: Remark) -> None:
        getattr(self, remark.kind).append(remark.text)


def check(
    show: Pathlike, *, data: Pathlike | None = None, progress: Progress | None = None
) -> Findings:
    """Reads a show file and tries each work. It writes nothing but the cache."""
    file, findings = Path(show), Findings()
    with findings.noting():
        found = salvage(load_document(file), file)
        findings.mistakes += found.mistakes
        if found.show:
            _check_prints(found.show, findings)
            _check_series(found.show, found.lost, DataFolder.of(file, data), findings, progress)
            _note_unplayed(found.show, findings)
    findings.mistakes = _in_order(findings.mistakes, file)
    findings.warnings = _in_order(findings.warnings, file)
    return findings


def _check_prints(show: Show, findings: Findings) -> None:
    for name, work in show.works.items():
        with findings.noting(
            show.located(("works", name, "print") if work.print else ("print",), "")
        ):
            check_print(show.print.overridden(work.print), show.folder)


def _check_series(
    show: Show,
    lost: dict[str, set[str]],
    data: DataFolder,
    findings: Findings,
    progress: Progress | None,
) -> None:
    absent = [(at, path) for at, path in paths_named(show) if not os.path.exists(path)]
    findings.mistakes += [show.located(at, missing(path)) for at, path in absent]
    if show.display.font and all(at[0] != "display" for at, _ in absent):
        with findings.noting(show.located(("display", "font"), "")):
            show.lettering.ems("A")
    away = {str(path) for _, path in absent}
    untried = {*lost, *(at[1] for at, _ in absent if at[0] == "series")}
    # An `align` that could not be read may have measured any of these.
    measures = {measure for aligner in ALIGNERS for measure in aligner.measures} if lost else set()
    sound = {}
    for name, work in show.works.items():
        unread = lost.get(str(work.series), set())
        if work.panels or unread & _GIVE_FIELDS:
            continue
        if unread and measures & {read for _, read in fields_read(work)}:
            continue
        series = str(work.series)
        alone = show.model_copy(
            update={"series": {series: show.series[series]}, "works": {name: work}}
        )
        with findings.noting(show.located(("series", series, "metadata"), "")):
            check_sources(alone, away)
            sound[name] = work
    if any(at[0] == "display" for at, _ in absent):
        show = show.model_copy(update={"display": show.display.model_copy(update={"font": None})})

    for series in (name for name in show.series if name not in untried):
        works = {name: work for name, work in sound.items() if work.series == series}
        where = show.located(("series", series), "")
        # Together the images are read once. Only after a failure is each work tried alone.
        for chosen in [works, *({name: works[name]} for name in works if len(works) > 1)]:
            before = len(findings.mistakes)
            with findings.noting(where):
                part = show.model_copy(update={"works": chosen})
                remarks = list(tried(part, series, data, progress))
            if len(findings.mistakes) == before:
                for remark in remarks:
                    findings.add(remark)
                if chosen is works:
                    break
    findings.notes = list(dict.fromkeys(findings.notes))


def _note_unplayed(show: Show, findings: Findings) -> None:
    if not findings.mistakes:
        played = {
            part for entry in show.playlist for part in (entry.work, *show.parts_of(entry.work))
        }
        if idle := [name for name in show.works if name not in played]:
            findings.notes.append(f"not in the playlist: {', '.join(idle)}")


def _in_order(messages: list[str], file: Path) -> list[str]:
    def line(message: str) -> float:
        found = re.match(rf"{re.escape(str(file))}:(\d+):", message)
        return int(found[1]) if found else float("inf")

    return sorted(dict.fromkeys(messages), key=line)
