"""Whole visits on a virtual screen, with a video for the camera and real key presses."""

import cv2
import numpy as np
import pytest

import exhibit
from tests.gallery import gallery, needs_screen, queue_of, until, write_video
from tests.support import DATA, needs_data

pytestmark = needs_screen


@needs_data
def test_a_visitor_joins_survives_a_kill_and_is_removed_by_the_attendant(tmp_path):
    reel, show = tmp_path / "reel.avi", tmp_path / "show.yaml"
    write_video(reel, queue_of([DATA / "kiosk-video" / "night.mkv"], stay=4, gap=0))
    show.write_text("series: {us: {camera: reel.avi}}")
    with gallery(show) as room:
        room.play().reach("invite")
        room.do("key", "q")
        until(lambda: room.do("key", "space") or room.status()["visit"] != "invite", every=0.7)
        room.reach("thanks")
        room.kill()
        assert exhibit.status(show).series["us"].count == 1

        room.play().settle("us", 1)
        reel.rename(tmp_path / "unplugged")
        assert until(lambda: room.status()["problems"]) == ["us: Camera not connected"]
        (tmp_path / "unplugged").rename(reel)
        until(lambda: not room.status()["problems"])

        room.do("key", "ctrl+z")
        room.settle("us", 0)
        room.do("key", "ctrl+q")
        assert room.process.wait(10) == 0


@pytest.mark.parametrize("camera", ["align: fit", "trigger: {every: 1s}"])
def test_a_stand_or_a_timed_camera_saves_files_that_join(tmp_path, camera):
    random = np.random.default_rng(0)
    view = cv2.resize(random.integers(60, 200, (6, 8, 3), np.uint8), (160, 120))
    write_video(tmp_path / "reel.avi", (view + n % 5 for n in range(30)))
    (tmp_path / "show.yaml").write_text(f"series: {{view: {{camera: reel.avi, {camera}}}}}")
    with gallery(tmp_path / "show.yaml") as room:
        room.play().settle("view", 0) if "align" in camera else room.play()
        until(lambda: room.do("key", "space") or room.series("view").get("count"), every=0.5)
    saved = cv2.imread(str(next((tmp_path / "view").glob("*.jpg"))))
    assert cv2.absdiff(saved, view).mean() < 6
