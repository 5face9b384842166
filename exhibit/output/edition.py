"""Freezes a show: a dated folder of its stills, with the visitors' sums that they are made from."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from exhibit.core.options import plain
from exhibit.output.rendering import NothingToShow, Pathlike, render
from exhibit.show.loading import load_show
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.visitors.vault import Vault
from exhibit.studio.report import Report
from exhibit.studio.visitors.keeping import backup, restore
from exhibit.studio.workshop import Progress

SHOW_FILE = "edition.yaml"


@dataclass(frozen=True)
class Edition:
    folder: Path
    report: Report


def freeze(
    show: Pathlike,
    output: Pathlike | None = None,
    *,
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> Edition:
    """Makes a new folder in `output`, whose `edition.yaml` renders the visitors' works again."""
    loaded, file = load_show(show), Path(show)
    parent = Path(output) if output else file.with_suffix(".editions")
    draft = parent / f".draft-{os.urandom(4).hex()}"
    draft.mkdir(parents=True)
    try:
        report = _fill(draft, loaded, data, progress)
        stamp = f"{file.stem}-{datetime.now():%Y-%m-%d-%H%M}"
        places = (parent / (f"{stamp}-{n}" if n > 1 else stamp) for n in count(1))
        return Edition(draft.rename(next(each for each in places if not each.exists())), report)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _fill(folder: Path, show: Show, data: Pathlike | None, progress: Progress | None) -> Report:
    series = [name for name, each in show.series.items() if each.has_visitors]
    works = [name for name in show.works if set(show.series_of(name)) <= set(series)]
    others = [name for name in show.works if name not in works]
    frozen, report, failure = DataFolder.of(folder / SHOW_FILE), Report(), None
    if works:
        sums = folder / "sums.zip"
        copied = backup(show, sums, data=data)
        restore(show, sums, data=frozen.path)
        sums.unlink()
        for name in series:
            with Vault(frozen, name).writing() as register:
                register.set_note("frozen", time.time())
        _write_show(folder, show, series, works)
        if left_out := [group for each in copied.values() for group in each.left_out]:
            report.notes["too near another group to be frozen"] = left_out
    for chosen, source in [(works, frozen.path), (others, data)]:
        try:
            if chosen:
                made = render(show, folder, chosen, format="tif", data=source, progress=progress)
                report.pictures += made.pictures
                report.inputs += made.inputs
                report.notes |= made.notes
        except NothingToShow as error:
            failure = error
            report.notes.setdefault("works with no picture", []).append(str(error))
    if failure and not report.pictures:
        raise failure
    report.save(folder / "report.json")
    return report


def _write_show(folder: Path, show: Show, series: list[str], works: list[str]) -> None:
    """The part of the show that is about visitors, with the font and profiles that it names."""

    def carried(given: Any, key: str = "") -> Any:
        if isinstance(given, dict):
            return {name: carried(value, plain(name)) for name, value in given.items()}
        if key in ("font", "profile") and isinstance(given, str):
            with suppress(OSError):
                (folder / "assets").mkdir(exist_ok=True)
                return f"assets/{Path(shutil.copy(show.path(Path(given)), folder / 'assets')).name}"
        return given

    written = {plain(key): value for key, value in show.written.items() if plain(key) != "playlist"}
    written["series"] = {name: written["series"][name] for name in series}
    if written.get("works"):
        written["works"] = {name: written["works"][name] for name in works}
    text = yaml.safe_dump(carried(written), allow_unicode=True, sort_keys=False)
    heading = f"# To render it again: exhibit render {SHOW_FILE} -o DIR --size WxH\n"
    (folder / SHOW_FILE).write_text(heading + text, encoding="utf-8")
