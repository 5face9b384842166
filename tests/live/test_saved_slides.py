import numpy as np

from exhibit import make_show
from exhibit.live.saved_slides import SavedSlides
from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.slides import Slide, Tile

HANGING = Hanging((Slide((Tile(1, 2, np.full((4, 4, 3), 7, np.uint8)),)),), 5)


def saved_in(folder, title=""):
    return SavedSlides(folder, make_show({"title": title, "series": {"a": "."}}), (8, 8))


def test_a_work_that_leaves_the_show_leaves_the_disk(tmp_path):
    before, after = saved_in(tmp_path / "slides"), saved_in(tmp_path / "slides", "Revised")
    for work in ("stays", "goes"):
        before.save(Rehang(work, {"": HANGING}, [""]))
    after.take_over(before)
    after.discard_all_but(["stays"])
    assert len(list(tmp_path.rglob("*.npz"))) == len(list(after.load("stays"))) == 1
    assert not (tmp_path / "slides").stat().st_mode & 0o077


def test_a_damaged_slide_costs_only_itself(tmp_path):
    saved = saved_in(tmp_path)
    saved.save(Rehang("a", {"x": HANGING}))
    next(tmp_path.rglob("*.npz")).write_bytes(b"torn")
    saved.save(Rehang("a", {"y": HANGING}, ["x", "y"]))
    assert [list(news.changed) for news in saved.load("a")] == [["y"]]
