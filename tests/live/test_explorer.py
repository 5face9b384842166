"""The explorer on a virtual screen, with a real pointer."""

import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

import exhibit
from exhibit.finish.lettering import Lettering
from exhibit.live.explorer.saving import Destination
from exhibit.stage.explorer.layout import Layout
from exhibit.stage.slides import Screen
from tests.explored import ORANGE, drag, point_in, write_scenes
from tests.gallery import gallery, needs_screen, until

SHOW = "# The curator's note\nseries:\n  skies: {images: in, min_group: 8}\n"
SCREEN = Screen((640, 360), Lettering((0, 0, 0)))


@pytest.fixture
def show(tmp_path):
    write_scenes(tmp_path / "in", range(36))
    (tmp_path / "show.yaml").write_text(SHOW)
    return tmp_path / "show.yaml"


def picture_on(room, layout):
    x, y, width, height = layout.picture
    return room.screenshot((x, y, x + width, y + height)).astype(int)


def paint_the_sky(room, layout):
    x, y = point_in(layout.panel, 0.02, 0.22)
    until(lambda: room.screenshot()[y, x].min() > 200)  # the lit tool
    drag(room, layout.panel, (0.3, 0.21))
    drag(room, layout.picture, (0.2, 0.15), (0.5, 0.15), (0.8, 0.15))
    until(lambda: np.abs(picture_on(room, layout)[10, 100] - ORANGE).max() < 6)


@needs_screen
def test_a_saved_view_renders_as_it_was_seen(show):
    layout = Layout(SCREEN, 1, has_strips=True)
    with gallery(show) as room:
        environment = os.environ | {"DISPLAY": room.display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "exhibit", "explore", show]
        room.process = subprocess.Popen(command, env=environment)
        paint_the_sky(room, layout)
        drag(room, layout.panel, (0.7, 0.21))
        drag(room, layout.picture, (0.42, 0.67), (0.55, 0.6))
        drag(room, layout.panel, (0.5, 0.21))  # another tool, which hides the pin
        drag(room, layout.panel, (0.9, 0.96))
        until(lambda: "drag" in show.read_text())
        exhibit.render(show, show.parent, ["view-1"], size=layout.picture.size)
        rendered = cv2.imread(str(show.with_name("view-1.png")))[..., ::-1]
        until(lambda: np.abs(picture_on(room, layout) - rendered).mean() < 1, seconds=20)
        drag(room, layout.panel, (0.6, 0.96))
        until(lambda: np.abs(picture_on(room, layout) - rendered).mean() > 20)
        room.do("key", "q")
        assert room.process.wait(20) == 0
    assert show.read_text().startswith(SHOW)


@needs_screen
def test_visitors_explore_on_the_wall(show):
    show.write_text(SHOW + "playlist: [{explore: skies}]\ndisplay: {fade: 0.1s}\n")
    with gallery(show) as room:
        paint_the_sky(room.play(), Layout(SCREEN, 1, has_strips=False))
        assert len(room.children("explorer")) == 1


@pytest.mark.parametrize(
    ("series", "options", "message"),
    [
        ("{us: {camera: 0}}", {}, "never explored"),
        ("{a: in, b: in}", {}, "--series"),
        ("{a: in}", {"series": "b"}, "no series 'b'"),
        ("{a: in}", {"align": "face"}, "Leave out --align"),
        ("{a: gone}", {}, "does not exist"),
        ("{a: in}", {"window": "wide"}, "wide"),
    ],
)
def test_a_wrong_call_is_refused_before_a_window_opens(show, series, options, message):
    show.write_text(f"series: {series}")
    with pytest.raises(exhibit.Mistake, match=message):
        exhibit.explore(show, **options)


def test_a_folder_is_saved_beside_a_show_of_the_same_name_and_not_in_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.yaml").write_text("series: {in: elsewhere}")
    for _ in range(2):
        said = Destination.for_images("in", {"images": "in", "align": "fit"}).save(())
    assert said == "Saved as view-2 in in-2.yaml"
    assert (tmp_path / "in.yaml").read_text() == "series: {in: elsewhere}"
