from datetime import datetime

import numpy as np
import pytest
from PIL import Image, ImageOps

from exhibit.core.geometry import moved
from exhibit.sources.formats import read_headers
from tests.sources.stills import PICTURE, error, loaded, saved
from tests.support import opened

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")


def exif(orientation=1, taken=None):
    tags = Image.Exif()
    tags[0x112] = orientation
    if taken:
        tags.get_ifd(0x8769)[0x9003] = taken
    return tags.tobytes()


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "avif", "heic"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_turns(tmp_path, kind, orientation):
    stored = Image.fromarray(PICTURE[::2, ::2])
    stored.getexif()[0x112] = orientation
    upright = np.asarray(ImageOps.exif_transpose(stored))
    source = opened(saved(tmp_path, kind, PICTURE[::2, ::2], exif=exif(orientation)))
    assert source.size == upright.shape[1::-1]
    assert error(source.raster().pixels, upright) < 4
    half = source.halvings(1)
    assert moved(half.to_source, [5, 7]) == pytest.approx([10.5, 14.5])
    assert half.pixels[7, 5].tolist() == pytest.approx(
        upright[14:16, 10:12].mean(axis=(0, 1)), abs=8
    )


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "avif", "heic"])
def test_the_moment_of_capture(tmp_path, kind):
    file = saved(tmp_path, kind, exif=exif(taken="2021:03:04 05:06:07"))
    assert read_headers(file)[0].taken == datetime(2021, 3, 4, 5, 6, 7)


@pytest.mark.parametrize("block", [exif(0, "0000:00:00 00:00:00"), b"Exif\0\0rubbish", exif()[:16]])
def test_broken_exif_leaves_the_picture_usable(tmp_path, block):
    file = saved(tmp_path, "jpg", exif=block)
    assert read_headers(file)[0].taken is None
    assert error(loaded(file), PICTURE) < 2
