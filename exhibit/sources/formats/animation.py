"""The frames of an animated GIF or WebP. Each builds on the last, and Pillow keeps its place."""

import io
import threading
import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from exhibit.core.pixels import Raster
from exhibit.sources.formats.colour import conventional, foreign
from exhibit.sources.formats.reader import Header, version_of

warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning)  # ours is the limit

_last = threading.local()  # the animation that each thread has open


def decode(path: Path, header: Header, halvings: int) -> Raster:
    version, image = getattr(_last, "open", (None, None))
    if not image or version != version_of(path):
        version, image = version_of(path), Image.open(io.BytesIO(path.read_bytes()))
    _last.open = None, None  # until this frame proves whole
    image.seek(header.position)
    bands = np.array(image.convert("RGBA"))
    _last.open = version, image
    return conventional(bands, foreign(image.info.get("icc_profile")))
