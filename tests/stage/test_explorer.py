"""The explorer's screens, touched as a person would, and its place in the playlist."""

from datetime import datetime

import numpy as np
import pytest

from exhibit import Mistake, make_show
from exhibit.combine.explorer.blending import Blend
from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.steps import Drag, Paint, Pin, Split
from exhibit.stage import controls
from exhibit.stage.controls import Press
from exhibit.stage.director import Director
from exhibit.stage.explorer.exploration import Exploration
from exhibit.stage.explorer.messages import Reset, Shown
from exhibit.stage.explorer.public import LEFT_ALONE
from exhibit.stage.explorer.screens import SAVE, Screens
from exhibit.stage.playlist import Hanging, Rehang
from exhibit.stage.slides import Screen, Slide
from tests.explored import ORANGE, sheet_of, stroke, write_scenes

SKY = (0.2, 0.15), (0.5, 0.15), (0.8, 0.15)


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    return sheet_of(write_scenes(tmp_path_factory.mktemp("scenes"), range(36)))[0]


def screens_of(sheet, size=(640, 360), least=None, languages=()):
    show = make_show({"series": {"s": "s"}, "languages": languages})
    exploration = Exploration(Trail(sheet, least or 1))
    return Screens(exploration, Screen(size, show.lettering), show.speech, "Skies", least is None)


def tap(screens, *action):
    screens.slide()
    return max(screens.press(each) for each in stroke(screens.buttons[action], (0.5, 0.5)))


def brush(screens, *points):
    for press in stroke(screens.layout.picture, *points):
        screens.press(press)


def sky_on(screens):
    box = screens.layout.picture
    (tile,) = (each for each in screens.slide().tiles if (each.x, each.y) == box[:2])
    return tile.pixels[box.height // 20, box.width // 2].astype(int)


def test_a_stroke_shows_before_it_ends_and_is_undone_and_redone(sheet):
    screens = screens_of(sheet)
    usual = sky_on(screens)
    tap(screens, "tool", "colour")
    *down, lift = stroke(screens.layout.picture, *SKY)
    for press in down:
        screens.press(press)
    assert sky_on(screens) == pytest.approx(ORANGE, abs=6)
    screens.press(lift)
    (step,) = screens.exploration.steps
    assert isinstance(step, Paint) and step.path == pytest.approx(np.array(SKY[::2]), abs=0.01)
    tap(screens, "undo", None)
    assert (sky_on(screens) == usual).all()
    tap(screens, "redo", None)
    assert screens.exploration.steps == (step,) and tap(screens, *SAVE)


def test_touching_a_mode_goes_into_it_and_another_tool_leaves_the_split(sheet):
    screens = screens_of(sheet)
    for action in (("split", None), ("count", 2), ("likeness", "colour"), ("mode", 2)):
        tap(screens, *action)
    assert len(screens.exploration.outlook.pool) == 12
    tap(screens, "split", None)
    tap(screens, "tool", "line")
    assert screens.exploration.steps == (Split(count=2, likeness="colour", mode=2),)


def test_a_pin_is_taken_up_again_where_it_was_left(sheet):
    screens = screens_of(sheet)
    tap(screens, "tool", "pin")
    brush(screens, (0.4, 0.7), (0.6, 0.7))
    brush(screens, (0.61, 0.7), (0.5, 0.5))
    pin, drag = screens.exploration.steps
    assert isinstance(pin, Pin) and isinstance(drag, Drag)
    assert (*pin.at, *drag.to) == pytest.approx((0.4, 0.7, 0.5, 0.5), abs=0.01)


@pytest.mark.parametrize("size", [(1280, 720), (720, 1280), (800, 800), (320, 200)])
def test_nothing_overlaps_or_leaves_the_screen(sheet, size):
    screens = screens_of(sheet, size, languages=["de", "fr"])
    brush(screens, *SKY)
    for action in (("tool", "sharpen"), ("tool", "colour"), ("split", None)):
        tap(screens, *action)
        covered = np.zeros(size[::-1], int)
        for tile in screens.slide().tiles:
            height, width = tile.pixels.shape[:2]
            assert 0 <= tile.x <= size[0] - width and 0 <= tile.y <= size[1] - height
            covered[tile.y : tile.y + height, tile.x : tile.x + width] += 1
        assert covered.max() == 1


def test_whatever_visitors_touch_they_never_see_fewer_than_min_group(sheet, monkeypatch):
    seen, draft = [], Blend.draft
    monkeypatch.setattr(Blend, "draft", lambda blend: seen.append(blend.weighting) or draft(blend))
    screens, random = screens_of(sheet, least=11), np.random.default_rng(0)
    for _ in range(120):
        screens.slide()
        assert SAVE not in screens.buttons and not screens.layout.strips
        if random.random() < 0.4:
            brush(screens, *random.random((3, 2)))
        else:
            tap(screens, *list(screens.buttons)[random.integers(len(screens.buttons))])
        seen.append(screens.exploration.outlook.weighting)
    assert 11 <= min(each.effective for each in seen) < 14
    assert not screens.press(Press("s"))


def test_the_playlist_waits_for_a_visitor_and_goes_on_once_they_leave():
    playlist = [{"explore": "s", "hold": "5s"}, "other"]
    works = {"all": {}, "other": {"method": "median"}}
    show = make_show({"series": {"s": "s"}, "works": works, "playlist": playlist})
    director = Director(show, Screen((640, 360), show.lettering), False)
    mean, other, opening, brushed = (Slide() for _ in range(4))
    for work, slide in (("all", mean), ("other", other)):
        director.rehang(Rehang(work, {"": Hanging((slide,))}))

    def at(now):
        return director.at(now, datetime.now()).slide

    assert at(0) is mean
    director.hear_explorer("s", Shown(opening), 1)
    assert at(1) is opening
    touch = Press(controls.TOUCH, at=(300, 200))
    director.press(touch, 2)
    director.hear_explorer("s", Shown(brushed), 2)
    assert at(LEFT_ALONE) is brushed and director.is_in_use
    at(LEFT_ALONE + 3)
    assert director.explorers["s"].outbox == [touch, Reset()]
    assert at(LEFT_ALONE + 10) is other


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"explore": "us"}, "never explored"),
        ({"explore": "nobody"}, "no series 'nobody'"),
        ({"hold": "3s"}, "either a `work` or"),
    ],
)
def test_an_entry_that_cannot_be_explored_is_refused(entry, message):
    with pytest.raises(Mistake, match=message):
        make_show({"series": {"us": {"camera": 0}}, "playlist": [entry]})
