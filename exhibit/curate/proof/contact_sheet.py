"""The contact sheet of a series, as plain values for the page's script."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from exhibit.align.aligner import Reference
from exhibit.align.face.framing import Frame
from exhibit.align.face.landmarks import Landmarks, mean_face
from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, moved, to_canvas
from exhibit.core.names import FileNames, index_in
from exhibit.core.units import fitted
from exhibit.curate.proof.cards import Card, address, flattened
from exhibit.show.model import Show
from exhibit.sources.formats import ImageFile, read_headers
from exhibit.studio.catalogue import LEFT_OUT
from exhibit.studio.workshop import Workshop

_VIEW_SIDE = 720
_VIEW_PIXELS = 40_000_000  # in all of a series' views of its sources
_IN_BROWSERS = (".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".bmp")
_MARKED = ("face", "pair", "page", "box", "points")  # aligners that clicks can correct
_CANVAS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


def contact_sheet(
    show: Show,
    series: str,
    ranked: Sequence[Card],
    aside: Sequence[Card],
    reference: Reference | None,
    folder: Path,
    workshop: Workshop,
) -> dict[str, Any]:
    """Sources are embedded for the images likeliest to need correcting, and linked for the rest."""
    aligner, guides = show.series[series].align.keyword, None
    if reference and reference.shape:
        guides = reference.shape.anchors
    elif aligner == "face" and isinstance(reference, Frame):
        guides = moved(reference.to_canvas, Landmarks(mean_face()).marks)
    # What waits for approval came from the public, and is no more shown than a visitor is.
    showable = [card for card in aside if card.item or card.reason == LEFT_OUT]
    wanted = [*_affordable(showable, _VIEW_PIXELS / 2), *(ranked if aligner in _MARKED else ())]
    viewed = set(_affordable(wanted, _VIEW_PIXELS))

    def entry(card: Card) -> dict[str, Any]:
        found: dict[str, Any] = {"name": card.name, "file": card.file_name}
        if card.reason:
            found["reason"] = card.reason
        if card.layer:
            found["aligned"] = address(flattened(card.layer))
        if card.item:
            found |= {
                "size": card.item.header.size,
                "part": bool(card.index and not card.item.index),
            }
            if link := _link(card, folder):
                found["link"] = link
        if card in viewed:
            found |= _view(card)
        return found | _marks(card, guides if card in viewed else None)

    cards = [*ranked, *aside]
    return {
        "series": series,
        "aligner": aligner,
        "guides": None if guides is None else _rounded(guides),
        "overrides": _overrides(show, series, cards),
        "cards": [found for _, found in workshop.each(entry, cards, Card.cost)],
    }


def _affordable(cards: Sequence[Card], pixels: float) -> list[Card]:
    taken = []
    for card in cards:
        width, height = card.item.header.size if card.item else (_VIEW_SIDE, _VIEW_SIDE)
        width, height = fitted(width / height, (min(width, _VIEW_SIDE), _VIEW_SIDE))
        if (pixels := pixels - width * height) < 0:
            break
        taken.append(card)
    return taken


def _view(card: Card) -> dict[str, Any]:
    """Upright and before any `turn`, as an override's positions are."""
    with suppress(Unusable, OSError, IndexError):
        path = Path(card.file)
        header = card.item.header if card.item else read_headers(path)[(card.index or 1) - 1]
        pixels = ImageFile(path, header).view(_VIEW_SIDE).pixels
        return {"source": address(pixels, 65), "size": header.size}
    return {}


def _link(card: Card, folder: Path) -> str | None:
    if card.file.lower().endswith(_IN_BROWSERS) and card.item and not card.item.index:
        with suppress(ValueError):  # on another drive
            return quote(os.fsencode(os.path.relpath(card.file, folder).replace(os.sep, "/")))
    return None


def _marks(card: Card, guides: Array | None) -> dict[str, Any]:
    """The landmarks and the outline, as fractions of the source."""
    if not card.member or not card.item:
        return {}
    placement = card.member.placed.placement
    to_shown = to_canvas(card.item.header.size) @ np.linalg.inv(card.item.to_turned)
    from_canvas = to_shown @ np.linalg.inv(placement.matrix)
    if placement.outline is None:
        marks = {"outline": _rounded(moved(from_canvas, _CANVAS))}
    else:
        marks = {"outline": _rounded(moved(to_shown, placement.outline))}
    if guides is not None:
        points = guides if placement.shape is None else placement.shape
        marks["points"] = _rounded(moved(from_canvas, points))
    return marks


def _rounded(points: Array) -> list[list[float]]:
    return np.nan_to_num(np.asarray(points, float)).clip(-9, 9).round(3).tolist()


def _overrides(show: Show, series: str, cards: Sequence[Card]) -> list[tuple[str, Any]]:
    """Those that the show already has, under the cards' names, so that pasting loses none."""
    given = show.series[series].overrides
    names = {Path(card.file): card.file_name for card in cards} if given else {}
    files, kept = FileNames(names), []
    for written, override in given.items():
        name = written
        if found := files.find(written, show.folder):
            index = index_in(written, found[0])
            name = names[found[0]] + (f"#{index}" if index else "")
        kept.append((name, override.model_dump(mode="json", exclude_unset=True)))
    return kept
