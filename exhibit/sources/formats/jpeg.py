"""JPEG, the format that most collections are in, by the quickest way that is strict."""

import io
import re
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import simplejpeg

from exhibit.core.errors import Unusable
from exhibit.core.geometry import resized
from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import foreign, to_srgb
from exhibit.sources.formats.exif import read_exif
from exhibit.sources.formats.reader import DAMAGED, Header, is_ours

# libjpeg's words for lost data. Its other warnings, such as stray padding, leave the picture whole.
_LOST_DATA = re.compile(r"premature end|bad huffman|bad arithmetic|instead of RST", re.IGNORECASE)

# Markers, from ITU-T T.81, table B.1.
_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_SCAN, _APP1, _APP2 = 0xDA, 0xE1, 0xE2
_EXIF, _PROFILE = b"Exif\0\0", b"ICC_PROFILE\0"
_MOST_SEGMENTS = 10_000


def headers(path: Path) -> list[Header]:
    """Not through Pillow, whose import and parsing are much of a job on small images."""
    with path.open("rb") as file:
        segments = list(_segments(file))
    frame = next((content for marker, content in segments if marker in _FRAMES), None)
    if not frame or segments[-1][0] != _SCAN:
        from exhibit.sources.formats import vips

        return vips.headers(path)
    bits, height, width, channels = struct.unpack_from(">BHHB", frame)
    notes = [content for marker, content in segments if marker == _APP1]
    orientation, taken = read_exif(next((each for each in notes if each.startswith(_EXIF)), None))
    is_usual = bits == 8 and channels in (1, 3)
    header = Header(
        "jpeg" if is_usual else "vips",
        (width, height),
        orientation,
        taken=taken,
        composite=any(map(is_ours, notes)),
    )
    return [header]


def _segments(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """The marker and content of each, up to the first scan or to anything that is out of place."""
    file.seek(2)
    for _ in range(_MOST_SEGMENTS):
        escape, marker, length = struct.unpack(">BBH", file.read(4).ljust(4, b"\0"))
        if escape != 0xFF or marker in (0, 0xFF) or length < 2:
            return
        yield marker, file.read(length - 2)
        if marker == _SCAN:
            return


def _profile(data: bytes) -> bytes:
    """It is stored in pieces, each after its number and their count (ICC.1, annex B.4)."""
    pieces = sorted(
        content.removeprefix(_PROFILE)
        for marker, content in _segments(io.BytesIO(data))
        if marker == _APP2 and content.startswith(_PROFILE)
    )
    return b"".join(piece[2:] for piece in pieces)


def decode(path: Path, header: Header, halvings: int, data: bytes) -> Raster:
    """`data` is the file's content."""
    step = 2**halvings
    width, height = (-(-side // step) for side in header.stored_size)
    try:
        grey = simplejpeg.decode_jpeg_header(data)[2] == "Gray"
        pixels = simplejpeg.decode_jpeg(
            data, "GRAY" if grey else "RGB", min_width=width, min_height=height
        )
    except ValueError as error:
        if _LOST_DATA.search(str(error)):
            raise Unusable(DAMAGED) from None
        return _leniently(path, header, halvings)
    profile = foreign(_profile(data))
    return Raster(to_srgb(pixels[..., 0] if grey else pixels, profile), None, resized(step))


def _leniently(path: Path, header: Header, halvings: int) -> Raster:
    from exhibit.sources.formats import vips

    raster = vips.decode(path, header, 0)
    for _ in range(halvings):
        raster = raster.halved()
    return raster
