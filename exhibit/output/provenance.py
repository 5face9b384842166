"""What a picture says of itself: its mark and count, and for a print its recipe and sources."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from html import escape
from typing import Any

import yaml

from exhibit.core.fields import BUILT_IN_FIELDS
from exhibit.core.options import plain
from exhibit.core.units import hex_code
from exhibit.show.model import Show
from exhibit.show.printing import Print
from exhibit.sources.formats.reader import XMP_NAMESPACE
from exhibit.studio.darkroom import Composite

RECIPE_MARK = "# The recipe of a print made by exhibit."
SOURCES_MARK = "\N{BYTE ORDER MARK}series,source,index,"  # by that mark a spreadsheet knows UTF-8

_LONGEST_XMP = 60_000  # bytes: it must fit one segment of a JPEG
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def xmp(count: int, recipe: str = "") -> bytes:
    """The recipe is the description, which photo editors show under File Info."""
    text = escape(_NOT_XML.sub("?", recipe), quote=False)
    description = (
        f'<dc:description><rdf:Alt><rdf:li xml:lang="x-default">{text}</rdf:li></rdf:Alt>'
        "</dc:description>"
    )
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/" '
        f'xmlns:exhibit="{XMP_NAMESPACE}" exhibit:count="{count}">'
        f"{description if 0 < len(text.encode()) < _LONGEST_XMP else ''}"
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def recipe(show: Show, composite: Composite, settings: Print) -> str:
    """A show file that makes this print again: the user's own, less all that it does not need."""
    from importlib.metadata import version

    written = _by_key(json.loads(json.dumps(show.written, default=str)))
    names = [composite.work, *show.parts_of(composite.work)]
    works = {name: _without(written.get("works", {}).get(name), {"print"}) for name in names}
    series = {name: _private(written["series"][name]) for name in show.series_of(composite.work)}
    printing = settings.model_dump(mode="json", exclude_defaults=True) | {"dpi": settings.dpi}
    if "paper" in printing:
        printing["paper"] = hex_code(settings.paper)
    kept = _without(written, {"playlist", "series", "works", "print"})
    heading = {
        "version": version("exhibit-composites"),
        "work": composite.work,
        "group": composite.group,
        "label": composite.label,
        "count": composite.count,
        "paths": f"as seen from {show.file.name if show.file else 'where it was run'}",
    }
    comments = (
        f"# {key}: {' '.join(str(value).split())}" for key, value in heading.items() if value
    )
    content = kept | {"series": series, "works": works, "print": printing}
    return "\n".join([RECIPE_MARK, *comments, yaml.safe_dump(content, sort_keys=False)])


def _by_key(written: dict[str, Any]) -> dict[str, Any]:
    return {plain(key): value for key, value in written.items() if value is not None}


def _without(written: Any, keys: Collection[str]) -> Any:
    if not isinstance(written, dict):
        return written or {}
    return {key: value for key, value in _by_key(written).items() if key not in keys}


def _private(series: Any) -> Any:
    """A camera's address may hold a password, and a print leaves the building."""
    if isinstance(series, dict) and "camera" in _by_key(series):
        return _by_key(series) | {"camera": 0}
    return series


def sources(show: Show, composite: Composite) -> str:
    """CSV: a row for each image, with its row of the metadata. Visitors are only counted."""
    rows = list({tuple(row.items()): row for row in _rows(show, composite)}.values())
    columns = dict.fromkeys(["series", "source", "index", "hash"])
    for row in rows:
        columns |= dict.fromkeys(row)
    text = io.StringIO()
    table = csv.writer(text)
    table.writerow(map(inert, columns))
    table.writerows([inert(row.get(column, "")) for column in columns] for row in rows)
    return "\N{BYTE ORDER MARK}" + text.getvalue()


def _rows(show: Show, composite: Composite) -> Iterator[dict[str, str]]:
    for name, group in composite.origins:
        series = show.series[name]
        if series.has_visitors:
            yield {"series": name, "source": f"{group.count} visitors, who are not named"}
            continue
        for member in group.members:
            derived = {*BUILT_IN_FIELDS, *(member.placed.placement.fields or ())} - {"date", "year"}
            own = {
                "series": name,
                "source": group.source(member.item.file),
                "index": str(member.item.index or member.part or ""),
                "hash": member.item.record.digest,
            }
            yield own | {
                f"{field} (metadata)" if field in own else field: value.text
                for field, value in member.fields.items()
                if field not in derived
            }


def inert(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if cell.lstrip().startswith(tuple("=+-@")) else cell
