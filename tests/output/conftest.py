import cv2
import numpy as np
import pytest


@pytest.fixture
def images(tmp_path):
    """A folder of three smooth 4:5 images."""
    folder = tmp_path / "images"
    folder.mkdir()
    for seed, name in enumerate(["a", "b", "=c"]):
        coarse = np.random.default_rng(seed).integers(40, 220, (5, 4, 3), np.uint8)
        smooth = cv2.resize(coarse, (80, 100), interpolation=cv2.INTER_CUBIC)
        cv2.imwrite(str(folder / f"{name}.png"), smooth)
    return folder


@pytest.fixture
def show_file(tmp_path, images):
    def write(text):
        (tmp_path / "show.yaml").write_text(text)
        return tmp_path / "show.yaml"

    return write
