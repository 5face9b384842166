"""A known picture, saved in every format and read back."""

import numpy as np
import pillow_heif
from PIL import Image

from exhibit.core.pixels import as_rgb, eight_bit
from tests.support import opened

pillow_heif.register_heif_opener()

Y, X = np.mgrid[:96, :128]
PICTURE = np.dstack([X * 1.5 + 20, Y * 2 + 30, 220 - X - Y // 2]).astype(np.uint8)
NOISE = np.random.default_rng(0).integers(0, 256, PICTURE.shape, np.uint8)
DEEP = np.random.default_rng(1).integers(0, 65536, PICTURE.shape, np.uint16)
EXACT = ["png", "tif", "bmp", "ppm", "jp2", "j2k"]
KINDS = {
    **{kind: {} for kind in [*EXACT, "jpg", "webp", "gif", "avif", "heic", "pdf"]},
    "progressive.jpg": {"progressive": True},
    "lzw.tif": {"compression": "tiff_lzw"},
    "big.tif": {"big_tiff": True},
}


def saved(folder, kind, pixels=PICTURE, **options):
    file = folder / f"a.{kind}"
    image = pixels if isinstance(pixels, Image.Image) else Image.fromarray(pixels)
    resolution = {"resolution": 300} if kind == "pdf" else {}
    image.save(file, **resolution | KINDS.get(kind, {}) | options)
    return file


def loaded(file, page=0):
    return opened(file, page).raster().pixels


def error(pixels, expected):
    assert as_rgb(pixels).shape == expected.shape
    return np.abs(as_rgb(eight_bit(pixels)) - expected.astype(float)).mean()
