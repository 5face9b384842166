import numpy as np
import pillow_heif
import pytest
import pyvips
from PIL import Image

from tests.sources.stills import PICTURE, X, Y, error, loaded, saved
from tests.support import opened


@pytest.mark.parametrize("kind", ["png", "tif", "webp", "avif", "heic", "jp2"])
def test_transparency_is_coverage(tmp_path, kind):
    alpha = np.where(X < 64, 255, np.where(Y < 48, 128, 0)).astype(np.uint8)
    raster = opened(saved(tmp_path, kind, np.dstack([PICTURE, alpha]))).raster()
    assert np.abs(raster.alpha - alpha.astype(int)).mean() < 1
    assert error(raster.pixels[:48], PICTURE[:48]) < 4


def test_hidden_colour_does_not_bleed_into_the_edge(tmp_path):
    bands = np.where((X < 63)[..., None], [255, 0, 0, 255], [0, 255, 0, 0]).astype(np.uint8)
    assert (opened(saved(tmp_path, "png", bands)).halvings(2).pixels == [255, 0, 0]).all()


def test_premultiplied_alpha_is_undone(tmp_path):
    bands = np.dstack([PICTURE, np.full_like(X, 128)]).astype(np.uint8)
    pyvips.Image.new_from_array(bands, interpretation="srgb").tiffsave(
        str(tmp_path / "a.tif"), premultiply=True
    )
    dimmed = np.dstack([PICTURE // 2, bands[..., 3]])
    pillow_heif.from_bytes("RGBa", (128, 96), dimmed.tobytes()).save(
        tmp_path / "a.heic", quality=95
    )
    assert error(loaded(tmp_path / "a.tif"), PICTURE) < 2
    assert error(loaded(tmp_path / "a.heic"), PICTURE) < 4


@pytest.mark.parametrize("kind", ["tif", "bmp"])
def test_a_fourth_channel_that_is_not_transparency(tmp_path, kind):
    bands = np.dstack([PICTURE, np.zeros_like(X, np.uint8)]).tobytes()
    image = Image.frombytes("RGBX" if kind == "tif" else "RGBA", (128, 96), bands)
    raster = opened(saved(tmp_path, kind, image)).raster()
    assert raster.alpha is None
    assert error(raster.pixels, PICTURE) == 0
