"""WebP. libvips reads its header, and OpenCV decodes a still in less than half libvips' time."""

from dataclasses import replace
from pathlib import Path

from exhibit.core.pixels import Raster
from exhibit.sources.formats import opencv, vips
from exhibit.sources.formats.colour import conventional, foreign
from exhibit.sources.formats.reader import Header, check_size

# Where things lie in an extended file, whose first chunk is VP8X and whose second any profile.
_KIND, _FLAGS, _WIDTH, _HEIGHT = slice(12, 16), 20, slice(24, 27), slice(27, 30)
_SECOND_KIND, _SECOND_LENGTH = slice(30, 34), slice(34, 38)
_ANIMATED = 0b10


def headers(path: Path) -> list[Header]:
    with path.open("rb") as file:
        start = file.read(_HEIGHT.stop)
    if start[_KIND] == b"VP8X":  # libvips refuses a huge canvas without saying why
        check_size((_number(start[_WIDTH]) + 1, _number(start[_HEIGHT]) + 1))
        if start[_FLAGS] & _ANIMATED:
            return vips.headers(path)
    return [replace(vips.headers(path)[0], reader="webp")]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    data, profile = path.read_bytes(), None
    if (data[_KIND], data[_SECOND_KIND]) == (b"VP8X", b"ICCP"):
        profile = data[_SECOND_LENGTH.stop :][: _number(data[_SECOND_LENGTH])]
    return conventional(opencv.bands_of(data), foreign(profile))


def _number(stored: bytes) -> int:
    return int.from_bytes(stored, "little")
