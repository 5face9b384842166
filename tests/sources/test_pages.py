import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import pyvips
from PIL import Image

from exhibit.core.errors import Unusable
from exhibit.sources.formats import ImageFile, read_headers
from tests.outsize import tiff
from tests.sources.stills import PICTURE, error, loaded, saved

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin", "ignore:Image size")


@pytest.mark.parametrize("kind", ["tif", "big.tif", "pdf"])
def test_pages(tmp_path, kind):
    pages = [PICTURE, PICTURE[::-1, :64], 255 - PICTURE]
    file = saved(tmp_path, kind, save_all=True, append_images=[*map(Image.fromarray, pages[1:])])
    assert len(read_headers(file)) == 3
    assert max(error(loaded(file, page), pages[page]) for page in range(3)) < 2
    os.truncate(file, file.stat().st_size // 2)
    with pytest.raises(Unusable, match="truncated"):
        read_headers(file)


def test_the_previews_in_a_tiff_are_not_pages(tmp_path):
    pyvips.Image.new_from_array(PICTURE).tiffsave(
        str(tmp_path / "a.tif"), pyramid=True, tile=True, tile_width=16, tile_height=16
    )
    assert [header.size for header in read_headers(tmp_path / "a.tif")] == [(128, 96)]


@pytest.mark.parametrize("kind", ["tif", "pdf"])
def test_every_page_of_a_long_document_in_any_order(tmp_path, kind):
    first, *others = (Image.new("L", (8, 8), level) for level in range(210))
    file = saved(tmp_path, kind, first, save_all=True, append_images=others)
    headers = read_headers(file)
    for page in [0, 1, 2, 3, 4, 209, 100, 99]:
        assert ImageFile(file, headers[page]).raster().pixels[4, 4] == pytest.approx(page, abs=1)
    saved(tmp_path, kind, others[-1])  # what was held open must not outlive the file
    assert loaded(file)[4, 4] == pytest.approx(209, abs=1)


def test_a_page_of_a_tiff_is_reached_without_walking_the_others(tmp_path):
    (file := tmp_path / "a.tif").write_bytes(data := tiff(pages=50))
    headers = read_headers(file)
    start, end = headers[0].position, headers[-1].position
    file.write_bytes(data[:start] + bytes(end - start) + data[end:])
    assert ImageFile(file, headers[-1]).raster().pixels.tolist() == [[128]]


def test_pages_of_a_big_endian_tiff(tmp_path):
    pages = [Image.frombytes("I;16B", (1, 1), bytes([level, 1])) for level in (1, 2)]
    file = saved(tmp_path, "tif", pages[0], save_all=True, append_images=pages[1:])
    assert file.read_bytes().startswith(b"MM")
    assert [loaded(file, page).item() for page in (0, 1)] == [257, 513]


def test_pages_of_several_pdfs_on_several_threads(tmp_path):
    pages = []
    for start in (0, 120):
        first, *others = (Image.new("L", (8, 8), start + page) for page in range(120))
        file = saved(tmp_path, f"{start}.pdf", first, save_all=True, append_images=others)
        pages += [ImageFile(file, header) for header in read_headers(file)[::4]]
    with ThreadPoolExecutor(4) as pool:
        levels = list(pool.map(lambda page: page.raster().pixels[4, 4], pages))
    assert levels == pytest.approx(list(range(0, 240, 4)), abs=1)
