"""PDF pages, drawn by PDFium."""

import threading
from contextlib import closing
from pathlib import Path

import cv2
import pypdfium2

from exhibit.core.errors import Unusable
from exhibit.core.geometry import resized
from exhibit.core.pixels import Raster, as_grey, size_of
from exhibit.sources.formats.reader import DAMAGED, MAX_PAGES, Header, check_count, is_ours

DPI = 300
"""A page has no pixels of its own, so its source pixels are counted at this resolution."""

_SCALE = DPI / 72
_LARGEST_SIDE = 10_000  # some scanners write a point for each pixel, making the page metres high
_TAIL = 65_536  # bytes, since some scanners pad a file to a whole block
_AFTER_END = 1024  # bytes within which readers look for the end marker
_one_at_a_time = threading.Lock()  # PDFium is not thread-safe, even across documents


def headers(path: Path) -> list[Header]:
    _check_whole(path)
    with _one_at_a_time, closing(_open(path)) as document:
        check_count(len(document), MAX_PAGES, "pages")
        ours = is_ours(document.get_metadata_value("Keywords"))
        found = []
        for page in range(len(document)):
            width, height = document.get_page_size(page)
            scale = min(_SCALE, _LARGEST_SIDE / max(width, height))
            size = max(1, round(width * scale)), max(1, round(height * scale))
            found.append(Header("pdf", size, position=page, composite=ours))
        return found


def _check_whole(path: Path) -> None:
    """PDFium mends a file that is cut short, and draws what is lost as blank paper."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - _TAIL))
        if b"%%EOF" not in file.read().rstrip(b"\0 \r\n")[-_AFTER_END:]:
            raise Unusable(DAMAGED)


def decode(path: Path, header: Header, halvings: int) -> Raster:
    width, height = header.stored_size
    with _one_at_a_time, closing(_open(path)) as document:
        page = document[header.position]
        scale = (width / 2**halvings - 0.01) / page.get_width()  # PDFium rounds the size up
        with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
            pixels = bitmap.to_numpy()[..., :3].copy()
    red, green, blue = cv2.split(pixels)
    if not cv2.norm(red, green, cv2.NORM_INF) and not cv2.norm(red, blue, cv2.NORM_INF):
        pixels = as_grey(pixels)
    drawn = size_of(pixels)
    return Raster(pixels, None, resized(width / drawn[0], height / drawn[1]))


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unusable("the PDF is locked with a password") from None
        raise
