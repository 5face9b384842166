"""Gathers what the proof shows, and writes the page and the table of members."""

import base64
import csv
import io
import os
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from pathlib import Path
from typing import Any

from exhibit.core.errors import Mistake
from exhibit.curate.proof.audit import Audit, audit
from exhibit.curate.proof.cards import Card, cards_of
from exhibit.curate.proof.contact_sheet import contact_sheet
from exhibit.curate.proof.plates import credits, plate, recipe
from exhibit.output.provenance import inert
from exhibit.output.rendering import NothingToShow, Pathlike, note_empty_works
from exhibit.show.loading import check_sources, load_show, paths_named
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.files import replacing
from exhibit.studio.collection import Collection
from exhibit.studio.report import Report, Written
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Progress

PAGE, TABLE = "index.html", "members.csv"

_BOX = (1400, 1400)
_COLUMNS = ["series", "source", "index", "used", "reason", "rank"]
_MARKS = {
    PAGE: "<!doctype html><!-- A proof made by exhibit. -->",
    TABLE: "\N{BYTE ORDER MARK}" + ",".join(_COLUMNS),  # by that mark a spreadsheet knows UTF-8
}


@dataclass
class Section:
    """One series. Of visitors it holds only their count."""

    name: str
    count: int
    notes: dict[str, list[str]]
    cards: list[Card] = field(default_factory=list)
    audit: Audit | None = None
    sheet: dict[str, Any] | None = None


def proof(
    show: Show | Pathlike,
    output: Pathlike,
    works: Sequence[str] = (),
    *,
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> Report:
    """Writes `index.html`, which needs no other file and no network, and `members.csv`."""
    show, folder = load_show(show), Path(output).absolute()
    _check_free(folder, show)
    kept = DataFolder.of(show.file, data)
    with Studio(show, _BOX, works=works, data=kept, progress=progress) as studio:
        check_sources(studio.show)
        composites = sorted(studio.composites(), key=lambda each: studio.works.index(each.work))
        used = {name for work in studio.works for name in studio.series_of(work)}
        sections = [_section(studio, name, folder) for name in show.series if name in used]
        cards = {
            (section.name, card.member.key): card
            for section in sections
            for card in section.cards
            if card.member
        }
        among = Counter(each.work for each in composites)
        plates = list(
            studio.workshop.run(lambda each: plate(show, each, among[each.work], cards), composites)
        )
        report = studio.report()
    report.pictures = [
        Written(each.work, each.group or None, each.label or None, PAGE, each.count)
        for each in composites
    ]
    try:
        note_empty_works(report, show, studio.works, set(among))
        empty = report.notes.get("works with no picture", [])
    except NothingToShow as error:  # and then the page is most needed, to see why
        empty = str(error).splitlines()
    page = _page(
        title=show.title or (show.file.stem if show.file else "Proof"),
        works={name: [each for each in plates if each.composite.work == name] for name in among},
        recipes={
            each.work: recipe(show, each) for each in {c.work: c for c in composites}.values()
        },
        empty=empty,
        sections=sections,
        credits={section.name: credits(section.cards) for section in sections},
        sheets=[section.sheet for section in sections if section.sheet],
    )
    for name, text in {TABLE: _table(sections), PAGE: page}.items():
        with replacing(folder / name) as draft:
            draft.write_bytes(text.encode(errors="replace"))
    return report


def _check_free(folder: Path, show: Show) -> None:
    if folder.is_file():
        raise Mistake(f"{folder} is a file. Give a folder for the proof")
    named = {path.resolve() for _, path in paths_named(show)}
    for name, mark in _MARKS.items():
        if os.path.lexists(file := folder / name):
            is_ours = file.is_file() and file.resolve() not in named
            if not is_ours or not _starts_with(file, mark.encode()):
                raise Mistake(f"{file} is not an earlier proof's, so it will not be written over")


def _starts_with(file: Path, mark: bytes) -> bool:
    with file.open("rb") as content:
        return content.read(len(mark)) == mark


def _section(studio: Studio, name: str, folder: Path) -> Section:
    supply, workshop = studio.collection(name), studio.workshop
    if not isinstance(supply, Collection):
        return Section(name, supply.census()[0], {})
    cards = cards_of(supply, workshop)
    found = audit(cards, studio.show.series[name].align.measures, workshop)
    aside = [card for card in cards if card.reason]
    reference = supply.layering.frame.reference if supply.layering.frame else None
    contact = contact_sheet(studio.show, name, found.ranked, aside, reference, folder, workshop)
    places = {card: place for place, card in enumerate(found.ranked)}
    contact["outliers"] = [places[card] for card in found.outliers]
    contact["twins"] = [[places[card] for card in pair] for pair in found.twins]
    return Section(name, len(found.ranked), supply.notes(), [*found.ranked, *aside], found, contact)


def _page(**values: Any) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("exhibit.curate", "proof"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"thousands": "{:,}".format, "percent": _percent}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    font = files("font_source_serif_pro").joinpath("files/SourceSerifPro-Regular.otf").read_bytes()
    template = environment.get_template("page.html.j2")
    return _MARKS[PAGE] + template.render(values, font=base64.b64encode(font).decode())


def _percent(part: int, whole: int) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    share = round(100 * part / max(whole, 1))
    return "<1%" if part and not share else ">99%" if share == 100 and part < whole else f"{share}%"


def _table(sections: Sequence[Section]) -> str:
    """A row for every image. `rank` counts from the least typical."""
    rows: list[Mapping[str, object]] = []
    for section in sections:
        for rank, card in enumerate(section.cards, 1):
            used = ("yes", "", rank) if card.member else ("no", card.reason, "")
            own = zip(
                _COLUMNS, (section.name, card.file_name, card.index or "", *used), strict=True
            )
            fields = {
                f"{name} (metadata)" if name in _COLUMNS else name: value.text
                for name, value in card.fields.items()
                if name not in ("file", "page")
            }
            rows.append(dict(own) | fields)
    columns = list(dict.fromkeys([*_COLUMNS, *(name for row in rows for name in row)]))
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(inert, columns))
    table.writerows([inert(str(row.get(column, ""))) for column in columns] for row in rows)
    return "\N{BYTE ORDER MARK}" + text.getvalue()
