"""The boxes that HEIC and AVIF are made of (ISO/IEC 14496-12)."""

import re
import struct
from pathlib import Path

from exhibit.core.errors import Unusable
from exhibit.sources.formats.colour import CodePoints
from exhibit.sources.formats.reader import DAMAGED

_DESCRIPTION = 16_384  # bytes at the start, among which the colour is described
_UNWRITTEN = 65_536  # zero bytes, which no coded picture ends in
_BOXES_BEFORE_DATA = 100


def check_whole(path: Path) -> None:
    """A phone's picture is a grid of tiles, and libheif leaves those that are lost blank."""
    end, length = 0, path.stat().st_size
    with path.open("rb") as file:
        for _ in range(_BOXES_BEFORE_DATA):
            file.seek(end)
            size, kind, long_size = struct.unpack(">I4sQ", file.read(16).ljust(16, b"\0"))
            end = end + (long_size if size == 1 else size) if size else length
            if kind == b"mdat":
                file.seek(max(0, min(end, length) - _UNWRITTEN))
                if end > length or file.read(_UNWRITTEN) == bytes(_UNWRITTEN):
                    raise Unusable(DAMAGED)
            if end >= length:
                return


def code_points(path: Path) -> CodePoints | None:
    """From the `nclx` box, which libvips neither applies nor passes on."""
    with path.open("rb") as file:
        box = re.search(rb"colrnclx\0(.)\0(.)", file.read(_DESCRIPTION), re.DOTALL)
    return (ord(box[1]), ord(box[2])) if box else None
