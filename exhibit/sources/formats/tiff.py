"""TIFF, of any number of pages. libvips passes over lost data in it, so it is checked here."""

import io
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Literal

import pyvips
from PIL import Image
from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory
from PIL.TiffImagePlugin import TiffImageFile

from exhibit.core.errors import Unusable
from exhibit.core.limits import MAX_CHANNELS, MAX_PAGES
from exhibit.core.pixels import Raster
from exhibit.sources.formats import vips
from exhibit.sources.formats.exif import exif_date, exif_orientation
from exhibit.sources.formats.reader import DAMAGED, Header, check_count, is_ours

_PREVIEW_OR_MASK = 0b101  # of NewSubfileType: scanners and editors store these as further pages
_ALPHAS = (1, 2)  # of ExtraSamples: any other channel is a saved selection, or infrared
_UNCOMPRESSED = 1


def headers(path: Path) -> list[Header]:
    pages: list[Header] = []
    previews: list[Header] = []
    with path.open("rb") as file:
        for count, tags in enumerate(_directories(file), 1):
            check_count(count, MAX_PAGES, "pages")
            check_count(tags.get(Tag.SamplesPerPixel, 1), MAX_CHANNELS, "channels")
            header = Header(
                "tiff",
                (int(tags[Tag.ImageWidth]), int(tags[Tag.ImageLength])),
                exif_orientation(tags.get(Tag.Orientation)),
                0 if count == 1 and not tags.next else tags.offset or 0,
                _taken(file, tags),
                composite=is_ours(tags.get(Tag.XMLPacket)),
                extra_band=_many(tags.get(Tag.ExtraSamples, _ALPHAS))[0] not in _ALPHAS,
            )
            _check_whole(file, tags)
            reduced = tags.get(Tag.NewSubfileType, 0) & _PREVIEW_OR_MASK
            (previews if reduced else pages).append(header)
    return pages or previews[:1]


def _directories(file: BinaryIO) -> Iterator[Directory]:
    offset, seen = _empty_directory(file).next, set()
    while offset and offset not in seen:
        seen.add(offset)
        tags = _directory(file, offset)
        if tags.next is None:
            raise Unusable(DAMAGED)
        yield tags
        offset = tags.next


def _empty_directory(file: BinaryIO) -> Directory:
    file.seek(0)
    start = file.read(16)
    if start.startswith(b"MM\0+"):  # Pillow tells a BigTIFF only by the little-endian signature
        return Directory(b"II+\0" + start[4:], prefix=b"MM")
    return Directory(start if start.startswith(b"II+") else start[:8])


def _directory(file: BinaryIO, offset: int) -> Directory:
    """Its `next` is None if it could not be read to its end."""
    tags = _empty_directory(file)
    tags.next = None
    file.seek(offset)
    tags.load(file)
    return tags


def _taken(file: BinaryIO, tags: Directory) -> datetime | None:
    offset = tags.get(Tag.ExifOffset)
    notes = _directory(file, offset) if isinstance(offset, int) and offset else tags
    return exif_date(notes.get(Tag.DateTimeOriginal))


def _check_whole(file: BinaryIO, tags: Directory) -> None:
    starts = _many(tags.get(Tag.TileOffsets) or tags[Tag.StripOffsets])
    lengths = _many(tags.get(Tag.TileByteCounts) or tags.get(Tag.StripByteCounts, 0))
    if max(map(sum, zip(starts, lengths, strict=False))) > os.fstat(file.fileno()).st_size:
        raise Unusable(DAMAGED)


def _many(value: Any) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)


class _Page(io.FileIO):
    """A TIFF that reads as if one of its pages were its only one.

    libvips and Pillow walk every page to reach one, which would take time as their number squared.
    """

    def __init__(self, path: Path, directory: int) -> None:
        super().__init__(path)
        start = self.read(4)
        order: Literal["little", "big"] = "little" if start.startswith(b"II") else "big"
        # Bytes in an offset, in a directory's count of tags, and in a tag: BigTIFF's, or TIFF 6's.
        offset, count, tag = (8, 8, 20) if b"+" in start else (4, 2, 12)
        self.seek(directory)
        link = directory + count + tag * int.from_bytes(self.read(count), order)
        self._patches = {offset: directory.to_bytes(offset, order), link: bytes(offset)}
        self.seek(0)

    def readinto(self, buffer: Any) -> int:
        start, length = self.tell(), super().readinto(buffer) or 0
        for at, patch in self._patches.items():
            for place in range(max(at, start), min(at + len(patch), start + length)):
                buffer[place - start] = patch[place - at]
        return length


def decode(path: Path, header: Header, halvings: int) -> Raster:
    try:
        return _decoded(path, header, "warning")
    except pyvips.Error:  # libvips warns alike of lost pixels and of a scanner's private tag
        _check_pixels(path, header)
        return _decoded(path, header, "error")


def _decoded(path: Path, header: Header, fail_on: str) -> Raster:
    with _opened(path, header) as page:
        if header.position:
            source = pyvips.SourceCustom()
            source.on_read(page.read)
            source.on_seek(page.seek)
        else:  # libvips reads a file more quickly by itself
            source = pyvips.Source.new_from_file(os.fsencode(path))
        image = pyvips.Image.tiffload_source(source, access="sequential", fail_on=fail_on)
        if header.extra_band:
            image = image[: {"b-w": 1, "grey16": 1, "cmyk": 4}.get(image.interpretation, 3)]
        return vips.raster_of(image)


def _opened(path: Path, header: Header) -> BinaryIO:
    return io.BufferedReader(_Page(path, header.position)) if header.position else path.open("rb")


def _check_pixels(path: Path, header: Header) -> None:
    """Pillow raises for lost pixels only, in those kinds and sizes that it reads."""
    width, height = header.stored_size
    if width * height > (Image.MAX_IMAGE_PIXELS or 0):
        return
    with _opened(path, header) as page:
        try:
            image = TiffImageFile(page)
        except SyntaxError:
            return
        if image.tag_v2.get(Tag.Compression, _UNCOMPRESSED) != _UNCOMPRESSED:
            image.load()
