import numpy as np
import pytest

from exhibit.core.errors import Mistake
from exhibit.curate.prototypes import prototypes
from tests.curate.desk import cloud, clouds, show_file

SHOW = 'series: {a: p}\nworks: {"../modes": {by: folder, method: median, finish: equalize}}'


def test_they_equal_numpy_s_mean_and_variance(tmp_path):
    clouds(tmp_path / "p" / "dark", 3, level=60)
    clouds(tmp_path / "p" / "light", 4, first=3, level=190)
    file = show_file(tmp_path, SHOW)
    for _ in range(2):  # its own file is written over
        prototypes(file, tmp_path / "out", size="48x40")
    saved = np.load(tmp_path / "out" / "modes.npz")
    assert (list(saved["names"]), list(saved["count"])) == (["dark", "light"], [3, 4])
    stack = np.array([cloud(seed, level=190) for seed in range(3, 7)]) / 255
    np.testing.assert_allclose(saved["mean"][1], stack.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(saved["variance"][1], stack.var(axis=0, ddof=1), atol=1e-5)
    assert saved["coverage"].min() == 1

    np.savez(tmp_path / "out" / "modes.npz", mine=[1])
    with pytest.raises(Mistake, match="will not be written over"):
        prototypes(file, tmp_path / "out")


def test_visitors_are_refused(tmp_path):
    with pytest.raises(Mistake, match="newcomer's face"):
        prototypes(show_file(tmp_path, "series: {us: {camera: 0}}"))
