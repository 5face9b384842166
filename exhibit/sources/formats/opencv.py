"""BMP, JPEG 2000, PPM and PGM. OpenCV keeps their 16 bits; Pillow reads their headers."""

import re
from pathlib import Path

import cv2
import numpy as np
from PIL import BmpImagePlugin, Jpeg2KImagePlugin, PpmImagePlugin

from exhibit.core.errors import Unusable
from exhibit.core.geometry import Array
from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import conventional, foreign
from exhibit.sources.formats.reader import DAMAGED, Header

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_CODESTREAM, _DEPTH_AT = b"\xff\x4f\xff\x51", 42  # ITU-T T.800, A.5.1
_BOXES = 4096  # bytes among which a JP2 describes its colour
_BY_FIRST_BYTE = {b"B": BmpImagePlugin.BmpImageFile, b"P": PpmImagePlugin.PpmImageFile}


def headers(path: Path) -> list[Header]:
    with path.open("rb") as file:
        # Not `Image.open`, whose own size limit is below ours.
        kind = _BY_FIRST_BYTE.get(file.peek(1)[:1], Jpeg2KImagePlugin.Jpeg2KImageFile)
        return [Header("opencv", kind(file).size)]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    data = path.read_bytes()
    bands = bands_of(data)
    if white := _netpbm_white(data) or _jpeg2000_white(data):
        bands = cv2.addWeighted(bands, np.iinfo(bands.dtype).max / white, bands, 0, 0)
    return conventional(bands, foreign(_jpeg2000_profile(data)))


def bands_of(data: bytes) -> Array:
    """Grey, RGB or RGBA, as stored: `IMREAD_UNCHANGED` follows no EXIF turn."""
    bands = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if bands is None:
        raise Unusable(DAMAGED)
    if data[:2] == b"BM" and bands.shape[2:] == (4,) and not bands[..., 3].any():
        bands = bands[..., :3]  # most 32-bit bitmaps leave their fourth byte unused
    if bands.ndim == 2:
        return bands
    return cv2.cvtColor(bands, cv2.COLOR_BGR2RGB if bands.shape[2] == 3 else cv2.COLOR_BGRA2RGBA)


def _jpeg2000_white(data: bytes) -> int | None:
    """Archives and cinema keep 10 or 12 bits, which OpenCV leaves as they are."""
    start = data.find(_CODESTREAM) if data[0] in (0, 0xFF) else -1
    bits = (data[start + _DEPTH_AT] & 0x7F) + 1 if start >= 0 else 8
    return None if bits in (8, 16) else 2**bits - 1


def _jpeg2000_profile(data: bytes) -> bytes | None:
    box = data[0] == 0 and re.search(rb"(....)colr[\2\3]..", data[:_BOXES], re.DOTALL)
    return data[box.end() : box.start() + int.from_bytes(box[1])] if box else None


def _netpbm_white(data: bytes) -> int | None:
    """A PGM or PPM states its own white, such as 4095. OpenCV scales only 8-bit text to it."""
    if data[:2] not in (b"P2", b"P3", b"P5", b"P6"):
        return None
    words = b" ".join(line.partition(b"#")[0] for line in data[:2000].splitlines()).split()
    white = int(words[3])
    return None if white in (255, 65535) or (white < 255 and data[1:2] in b"23") else white
