"""BMP, JPEG 2000, PPM and PGM. OpenCV keeps their 16 bits; Pillow reads their headers."""

from pathlib import Path

import cv2
import numpy as np
from PIL import BmpImagePlugin, Jpeg2KImagePlugin, PpmImagePlugin

from exhibit.core.errors import Unusable
from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import conventional
from exhibit.sources.formats.reader import Header

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)

_BY_FIRST_BYTE = {b"B": BmpImagePlugin.BmpImageFile, b"P": PpmImagePlugin.PpmImageFile}


def headers(path: Path) -> list[Header]:
    with path.open("rb") as file:
        # Not `Image.open`, whose own size limit is below ours.
        kind = _BY_FIRST_BYTE.get(file.peek(1)[:1], Jpeg2KImagePlugin.Jpeg2KImageFile)
        return [Header("opencv", kind(file).size)]


def decode(path: Path, header: Header, halvings: int) -> Raster:
    data = path.read_bytes()
    bands = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
    if bands is None:
        raise Unusable("the file is truncated or damaged")
    if bands.ndim == 3:
        bands = cv2.cvtColor(
            bands, cv2.COLOR_BGR2RGB if bands.shape[2] == 3 else cv2.COLOR_BGRA2RGBA
        )
    if white := _netpbm_white(data):
        bands = cv2.addWeighted(bands, np.iinfo(bands.dtype).max / white, bands, 0, 0)
    return conventional(bands, None)


def _netpbm_white(data: bytes) -> int | None:
    """A binary PGM or PPM states its own white, such as 4095, and OpenCV does not scale to it."""
    if data[:2] not in (b"P5", b"P6"):
        return None
    words = b" ".join(line.partition(b"#")[0] for line in data[:2000].splitlines()).split()
    return None if (white := int(words[3])) in (255, 65535) else white
