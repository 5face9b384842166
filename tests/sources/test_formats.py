import os
import unicodedata

import cv2
import numpy as np
import pytest
import pyvips
from PIL import Image

from exhibit.core.errors import Unusable
from exhibit.core.pixels import eight_bit
from exhibit.sources.formats import is_composite, read_headers
from exhibit.sources.formats.reader import XMP_NAMESPACE
from tests import outsize
from tests.sources.stills import DEEP, EXACT, KINDS, PICTURE, error, loaded, saved
from tests.support import opened

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_gives_its_picture(tmp_path, kind):
    assert error(loaded(saved(tmp_path, kind)), PICTURE) <= (0 if kind in EXACT else 4)


@pytest.mark.parametrize("kind", ["png", "tif", "ppm", "jp2"])
def test_sixteen_bits_are_kept(tmp_path, kind):
    file = tmp_path / f"a.{kind}"
    options = [cv2.IMWRITE_JPEG2000_COMPRESSION_X1000, 1000] if kind == "jp2" else []
    cv2.imwrite(str(file), DEEP[..., ::-1], options)
    assert np.array_equal(loaded(file), DEEP)


@pytest.mark.parametrize(
    "data",
    [
        b"P5 2 1 4095\n\x0f\xff\x03\x33",
        b"P2 2 1 1000\n1000 200\n",
        b"P2 2 1 15\n15 3\n",
        b"P5\n#c\n2 1 15\n\x0f\3",
    ],
)
def test_a_pgm_is_scaled_to_its_own_white(tmp_path, data):
    (tmp_path / "a.pgm").write_bytes(data)
    assert eight_bit(loaded(tmp_path / "a.pgm")).tolist() == [[255, 51]]


def test_a_twelve_bit_jpeg_2000_is_scaled_to_white(tmp_path):
    # Samples are stored about their middle level, so a middle grey stays one at any depth.
    file = saved(tmp_path, "j2k", np.full((32, 32), 32768, np.uint16))
    data = bytearray(file.read_bytes())
    data[42] = 11
    file.write_bytes(data)
    assert eight_bit(loaded(file))[0, 0] == 128


def test_floating_point_pixels(tmp_path):
    assert eight_bit(loaded(saved(tmp_path, "tif", np.full((4, 4), 0.2, np.float32))))[0, 0] == 51
    with pytest.raises(Unusable, match="0 to 1"):
        loaded(saved(tmp_path, "tif", np.full((4, 4), 200, np.float32)))


@pytest.mark.parametrize("kind", [*EXACT, "jpg", "webp", "gif", "avif", "pdf"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 3), (3, 1)])
def test_one_pixel(tmp_path, kind, shape):
    colour = np.full((*shape, 3), [200, 100, 50], np.uint8)
    source = opened(saved(tmp_path, kind, colour))
    assert error(source.raster().pixels, colour) < 4
    assert source.view(1).pixels.shape == (1, 1, 3)


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "heic", "bmp", "pdf"])
def test_odd_names(tmp_path, kind):
    file = saved(tmp_path, kind)
    for name in [
        os.fsdecode(b"caf\xe9"),
        "a[1]",
        "a.png[page=2]",
        unicodedata.normalize("NFD", "é %d"),
    ]:
        file = file.rename(tmp_path / name)
        assert error(loaded(file), PICTURE) < 4


@pytest.mark.parametrize("kind", ["jpg", "png", "tif", "webp", "pdf"])
def test_our_own_pictures_are_known(tmp_path, kind):
    file = saved(tmp_path, kind)
    assert not is_composite(file)
    if kind == "pdf":
        saved(tmp_path, kind, keywords=XMP_NAMESPACE)
    else:
        image = pyvips.Image.new_from_array(PICTURE).copy()
        image.set_type(pyvips.GValue.blob_type, "xmp-data", f"<x a='{XMP_NAMESPACE}'/>".encode())
        image.write_to_file(str(file))
    assert is_composite(file)


@pytest.mark.parametrize("kind", ["jpeg", "png", "tiff", "bmp", "jpeg2000"])
def test_an_image_past_pillows_own_limit_is_taken(tmp_path, kind):
    (tmp_path / "a").write_bytes(outsize.image(kind, 15_000))
    assert read_headers(tmp_path / "a")[0].size == (15_000, 15_000)


@pytest.mark.parametrize("kind", ["gif", "webp"])
def test_frames_of_an_animation_in_any_order(tmp_path, kind):
    first, *others = (Image.new("RGB", (8, 8), (level,) * 3) for level in (0, 100, 200))
    file = saved(tmp_path, kind, first, save_all=True, append_images=others, duration=500)
    assert [header.seconds for header in read_headers(file)] == [0, 0.5, 1]
    assert [loaded(file, n).mean() for n in (2, 0, 1)] == pytest.approx([200, 0, 100], abs=2)
