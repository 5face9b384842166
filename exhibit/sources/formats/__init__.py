"""Reads every supported format into the pixel convention. A file is known by its content."""

import importlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import cast

from exhibit.core.errors import ExhibitError, Unusable
from exhibit.core.pixels import Raster, Source
from exhibit.sources.formats import jpeg
from exhibit.sources.formats.reader import DAMAGED, SHORT_OF_MEMORY, Header, Reader, check_size

IMAGE_NAME = re.compile(
    r"\.(jpe?g|jpe|jfif|png|tiff?|webp|hei[cf]|hif|avif|gif|bmp|jp[2xf]|j2k|p[pgbn]m|pdf)$", re.I
)
VIDEO_NAME = re.compile(r"\.(mp4|m4v|mov|mkv|webm|avi|mpe?g|m2?ts|wmv|ogv|3gp|flv|mxf|dv)$", re.I)

_NO_MEMORY = re.compile("(insufficient|out of) memory", re.I)  # libjpeg and OpenCV; libvips
_SIGNATURES = {
    "jpeg": rb"\xff\xd8\xff",
    "png": rb"\x89PNG",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "webp": rb"RIFF....WEBP",
    "vips": rb"GIF8|....ftyp(.{4}){0,8}avi[fs]",
    "heif": rb"....ftyp(hei[cxms]|hev[cx]|mif1|msf1)",
    "opencv": rb"BM|P[1-6]\s|\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "pdf": rb".{0,1000}%PDF-",
}


def read_headers(path: Path) -> list[Header]:
    """One header for each image, page or frame in a file."""
    headers = _any_size_headers(path)
    for size in {header.stored_size for header in headers}:
        check_size(size)
    return headers


def is_composite(path: Path) -> bool:
    """Whether exhibit wrote this file, however large it is."""
    try:
        return path.is_file() and _any_size_headers(path)[0].composite
    except (OSError, Unusable):
        return False


def _any_size_headers(path: Path) -> list[Header]:
    with path.open("rb", buffering=0) as file:
        start = file.read(1024)
    if not start:
        raise Unusable("the file is empty")
    known = (name for name, sign in _SIGNATURES.items() if re.match(sign, start, re.DOTALL))
    name = next(known, "video" if VIDEO_NAME.search(path.name) else None)
    if not name:
        raise Unusable("not an image in a known format")
    with _damage_explained():
        headers = _reader(name).headers(path)
    if not headers or not all(min(header.stored_size) > 0 for header in headers):
        raise Unusable(DAMAGED)
    return headers


class ImageFile(Source):
    """One image, page or frame of a file. It keeps what it decodes, for as long as it lives."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path, self.header, self.size = path, header, header.size
        self.decoded: dict[int, Raster] = {}
        self._encoded = b""
        """Of a JPEG, which is decoded anew for each scale."""

    def shed(self, most: int) -> int:
        """Lets go of each thing that takes more bytes than this. Returns the bytes still held."""
        self.decoded = {n: each for n, each in self.decoded.items() if each.pixels.nbytes <= most}
        self._encoded = self._encoded if len(self._encoded) <= most else b""
        return len(self._encoded) + sum(each.pixels.nbytes for each in self.decoded.values())

    def halvings(self, count: int) -> Raster:
        return self._stored(count).oriented(self.header.orientation, self.header.stored_size)

    def _stored(self, count: int) -> Raster:
        """Always reached by the same steps, so that what was decoded before changes no pixel."""
        if count not in self.decoded:
            if count > _SHORTCUTS.get(self.header.reader, 0):
                self.decoded[count] = self._stored(count - 1).halved()
            else:
                self.decoded[count] = self._decode(count)
        return self.decoded[count]

    def _decode(self, halvings: int) -> Raster:
        with _damage_explained():
            if self.header.reader == "jpeg":
                self._encoded = self._encoded or self.path.read_bytes()
                return jpeg.decode(self.path, self.header, halvings, self._encoded)
            return _reader(self.header.reader).decode(self.path, self.header, halvings)


_SHORTCUTS = {"jpeg": 3, "pdf": 2}
"""How many halvings a reader can make more cheaply than by decoding the whole."""


@cache
def _reader(name: str) -> Reader:
    """Imported on first use, since each brings a large library."""
    return cast(Reader, importlib.import_module(f"{__name__}.{name}"))


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        yield
    except (ExhibitError, ImportError, MemoryError):
        raise
    except Exception as error:  # every library has errors of its own for a bad file
        raise Unusable(SHORT_OF_MEMORY if _NO_MEMORY.search(str(error)) else DAMAGED) from error
