import os

import numpy as np
import pytest

from exhibit.core.errors import Unusable
from exhibit.sources.formats import is_composite, read_headers
from tests.sources.stills import KINDS, NOISE, PICTURE, error, loaded, saved
from tests.support import opened

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("share", [0.01, 0.3, 0.6, 0.95])
def test_a_truncated_file_is_set_aside(tmp_path, capfd, kind, share):
    file = saved(tmp_path, kind, NOISE)
    os.truncate(file, int(file.stat().st_size * share))
    for halvings in (0, 2):
        with pytest.raises(Unusable, match=r"truncated|known format"):
            opened(file).halvings(halvings)
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("kind", ["jpg", "png", "lzw.tif", "pdf"])
def test_a_download_that_stopped_in_a_file_of_full_length_is_set_aside(tmp_path, kind):
    file = saved(tmp_path, kind, NOISE)
    size = file.stat().st_size
    os.truncate(file, size // 2)
    os.truncate(file, size)
    with pytest.raises(Unusable):
        loaded(file)


@pytest.mark.parametrize("private", [{}, {65000: "a scanner's own"}])
def test_a_tiff_is_set_aside_for_lost_pixels_and_not_for_an_odd_tag(tmp_path, private):
    file = saved(tmp_path, "tif", NOISE, compression="tiff_adobe_deflate", tiffinfo=private)
    assert error(loaded(file), NOISE) == 0
    data = file.read_bytes()
    file.write_bytes(data[:9000] + bytes(9000) + data[18_000:])
    with pytest.raises(Unusable):
        loaded(file)


def test_a_heic_of_tiles_is_never_used_in_part(tmp_path):
    file = saved(tmp_path, "heic", np.tile(NOISE, (4, 4, 1)), tile_size=256, quality=90)
    size = file.stat().st_size
    assert b"grid" in file.read_bytes()[:2000]
    assert loaded(file).shape == (384, 512, 3)
    for length in (size // 2, size):
        os.truncate(file, length)
        with pytest.raises(Unusable, match="truncated"):
            loaded(file)


def test_a_jpeg_with_stray_padding_is_whole(tmp_path):
    file = saved(tmp_path, "jpg")
    file.write_bytes(file.read_bytes().replace(b"\xff\xdb", b"\0\0\xff\xdb", 1))
    assert error(loaded(file), PICTURE) < 2
    os.truncate(file, file.stat().st_size - 300)
    with pytest.raises(Unusable):
        loaded(file)


def test_a_locked_pdf(tmp_path):
    file = saved(tmp_path, "pdf")
    lock = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O (%s) /U (%s) >>" % (
        b"o" * 32,
        b"u" * 32,
    )
    file.write_bytes(file.read_bytes().replace(b"trailer\n<<", b"trailer\n<< " + lock))
    with pytest.raises(Unusable, match="password"):
        read_headers(file)


@pytest.mark.parametrize(("data", "reason"), [(b"", "empty"), (b"<html>", "known format")])
def test_what_is_no_image(tmp_path, data, reason):
    (tmp_path / "a.jpg").write_bytes(data)
    with pytest.raises(Unusable, match=reason):
        read_headers(tmp_path / "a.jpg")
    assert not is_composite(tmp_path / "a.jpg")
