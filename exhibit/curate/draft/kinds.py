"""Tells faces from pages, and one view from mixed scenes, by trying the aligners on a sample."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from exhibit.align.aligner import Hints
from exhibit.align.face.find import find_faces
from exhibit.align.features.chain import largest_chain
from exhibit.align.features.view import Unpacked, view_of
from exhibit.align.page import Page
from exhibit.core.errors import Unusable
from exhibit.core.pixels import Loaded, Source
from exhibit.sources.formats import ImageFile
from exhibit.sources.formats.reader import Header

T = TypeVar("T")
Kind = Literal["faces", "pairs", "crowds", "pages", "view", "scenes"]
Image = tuple[Path, Header]

PEOPLE = ("faces", "pairs", "crowds")

_LEAST_LINES = 4
_LEAST_FACE = 1 / 25  # of the image's longer side: anyone smaller is a passer-by
_COMPANION = 0.6  # of the largest face's width
_LOOKED_AT = 800  # pixels, at which the least face is 32 wide
_VIEWS = 10
_ONE_VIEW = 0.6  # the share of views that must register
_CAPTION_RIM = 0.12


@dataclass(frozen=True)
class Glance:
    header: Header
    kind: Kind
    """Never `view`, which no single image can show."""
    is_score: bool = False


def spread(things: Sequence[T], count: int) -> list[T]:
    """Up to so many, evenly spaced and in order."""
    count = min(count, len(things))
    return [things[(2 * step + 1) * len(things) // (2 * count)] for step in range(count)]


def glance(file: Path, header: Header) -> Glance | None:
    """None for an image that is damaged."""
    source = ImageFile(file, header)
    try:
        leaf = Page().locate(source, Hints())[0]
        if leaf.kind == "score" or (leaf.kind == "text" and len(leaf.rows or ()) >= _LEAST_LINES):
            return Glance(header, "pages", leaf.kind == "score")
        return Glance(header, _company(source))
    except Unusable:
        return None


def _company(source: Source) -> Kind:
    pixels = source.view(_LOOKED_AT).pixels
    widths = [face.size for face in find_faces(Loaded(pixels), 1)]  # with its rivals in size
    if not widths or max(widths) < _LEAST_FACE * max(pixels.shape):
        return "scenes"
    sitters = sum(width >= _COMPANION * max(widths) for width in widths)
    return "faces" if sitters == 1 else "pairs" if sitters == 2 else "crowds"


def family(glances: Sequence[Glance]) -> tuple[Kind, float]:
    """Faces, pages or scenes: the one that half of them show, with its share."""
    counts = Counter[Kind]("faces" if each.kind in PEOPLE else each.kind for each in glances)
    kinds: tuple[Kind, ...] = "pages", "faces"
    for kind in kinds:
        if 2 * counts[kind] >= len(glances):
            return kind, counts[kind] / len(glances)
    return "scenes", counts["scenes"] / len(glances)


def kind_of(glances: Sequence[Glance], images: Sequence[Image]) -> Kind:
    kind, _ = family(glances)
    if kind == "faces":
        people = Counter(each.kind for each in glances if each.kind in PEOPLE)
        if 2 * people["faces"] >= people.total():
            return "faces"
        return "pairs" if people["pairs"] >= 0.7 * people.total() else "crowds"
    return "view" if kind == "scenes" and _is_one_view(spread(images, _VIEWS)) else kind


def _is_one_view(images: Sequence[Image]) -> bool:
    views = []
    for image in images:
        try:
            views.append(Unpacked(view_of(ImageFile(*image)), _CAPTION_RIM))
        except Unusable:
            continue
    if len(views) < 2:
        return False
    return len(largest_chain(views, "auto").matrices) >= max(2, _ONE_VIEW * len(images))
