"""PDF pages, drawn by PDFium."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import cv2
import pypdfium2

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array, resized
from exhibit.core.limits import MAX_PAGES
from exhibit.core.pixels import Raster, size_of
from exhibit.sources.formats.reader import (
    DAMAGED,
    Header,
    check_count,
    check_size,
    is_ours,
    version_of,
)

DPI = 300
"""A page has no pixels of its own, so its source pixels are counted at this resolution."""

_SCALE = DPI / 72
_LARGEST_SIDE = 10_000  # some scanners write a point for each pixel, making the page metres high
_TAIL = 65_536  # bytes, since some scanners pad a file to a whole block
_AFTER_END = 1024  # bytes within which readers look for the end marker
_STRIP = 32  # rows, which stay in the processor's cache
_OPENINGS = 100  # of a file, while all its pages are drawn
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


class _Shelf:
    """Keeps a long document open between pages, since opening takes time for every page in it.

    It is closed now and then, as PDFium holds on to all that it has read.
    """

    def __init__(self) -> None:
        self._document: pypdfium2.PdfDocument | None = None
        self._version: object = None
        self._pages_left = 0

    @contextmanager
    def page(self, path: Path, number: int) -> Iterator[pypdfium2.PdfPage]:
        with _one_at_a_time:
            if (version := version_of(path)) != self._version:
                self._close()
            if self._document is None:
                self._document, self._version = _open(path), version
                self._pages_left = len(self._document) // _OPENINGS
            try:
                with closing(self._document[number]) as page:
                    yield page
            finally:
                self._pages_left -= 1
                if self._pages_left < 0:
                    self._close()

    def _close(self) -> None:
        if self._document is not None:
            self._document.close()
        self._document = None


_shelf = _Shelf()


def decode(path: Path, header: Header, halvings: int) -> Raster:
    width, height = header.stored_size
    with _shelf.page(path, header.position) as page:
        for scan in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
            check_size(scan.get_px_size())  # which PDFium would leave out without a word
        scale = (width / 2**halvings - 0.01) / page.get_width()  # PDFium rounds the size up
        with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
            pixels = bitmap.to_numpy()  # the buffer is Python's, and outlives the bitmap
    if all(_is_grey(pixels[row : row + _STRIP]) for row in range(0, len(pixels), _STRIP)):
        pixels = cv2.extractChannel(pixels, 0)
    drawn = size_of(pixels)
    return Raster(pixels, None, resized(width / drawn[0], height / drawn[1]))


def _is_grey(pixels: Array) -> bool:
    red, green, blue = cv2.split(pixels)
    return not cv2.norm(red, green, cv2.NORM_INF) and not cv2.norm(red, blue, cv2.NORM_INF)


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(path)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unusable("the PDF is locked with a password") from None
        raise
