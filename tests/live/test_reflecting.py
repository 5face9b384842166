import os
from pathlib import Path

import numpy as np

from exhibit import make_show
from exhibit.align.face.find import faces_in
from exhibit.live.booth.portraits import Portraits
from exhibit.sources.camera import Frame
from exhibit.stage.kiosk.messages import Take
from exhibit.store.data import DataFolder
from tests.gallery import until
from tests.live.test_booth import portrait
from tests.support import DATA, needs_data


@needs_data
def test_a_visitor_is_reflected_and_nothing_is_written(tmp_path):
    members = {"images": f"{DATA}/london/neutral_front/01*.jpg", "align": "face"}
    show = make_show({"series": {"us": {"camera": "0", "face_space": "them"}, "them": members}})
    booth, pixels = Portraits(show, "us", DataFolder(tmp_path / "data")), portrait("008_03")
    taken = booth.take(Take(booth.observe(Frame(pixels, 0)).track, {}))
    until(lambda: taken.reflect((40, 50)), every=0.2)

    def on_disk():
        folders = tmp_path, Path(os.environ["EXHIBIT_CACHE"])
        return {file: file.stat().st_mtime_ns for each in folders for file in each.rglob("*")}

    before = on_disk()
    *steps, caricature, antiface = taken.reflect((240, 300))
    assert on_disk() == before
    assert [each.components for each in steps] == [0, 1, 2, 4]
    assert all(len(faces_in(each.pixels)) == 1 for each in (steps[-1], caricature, antiface))

    mean, rebuilt, own, opposite = (
        each.pixels[110:190, 90:150].mean() for each in (steps[0], steps[-1], caricature, antiface)
    )
    assert np.sign(own - mean) == np.sign(rebuilt - mean) == np.sign(mean - opposite)
