from dataclasses import replace

import numpy as np
import pytest

from exhibit import make_show
from exhibit.core.picture import Plate
from exhibit.core.placement import Spline
from exhibit.finish.lettering import Lettering
from exhibit.finish.levels import Levels
from exhibit.live.saved_slides import SavedSlides
from exhibit.stage.compositor import Compositor
from exhibit.stage.playlist import Hanging, Playlist, Rehang, Shot
from exhibit.stage.slides import Screen, Slide

LANDMARKS = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [0.5, 0.5]])
SCREEN = Screen((320, 200), Lettering((0, 0, 0), None))


def spot(x, reference=LANDMARKS):
    """A picture whose one feature lies so far right of the middle."""
    across = np.exp(-((np.arange(200) - 99.5) ** 2) / 18).astype(np.float32)
    own = reference + np.outer([0, 0, 0, 0, 1], [x / 200, 0])
    return Plate(np.outer(across, across), bend=Spline(own, reference, 1))


def slide(x, **more):
    return SCREEN.picture_slide(spot(x, **more), "")


def brightest(compositor, rotate=0):
    """How far right of the middle the light lies, and its peak."""
    light = np.rot90(compositor.frame[..., 0], rotate // 90).astype(float)
    return light.sum(axis=0) @ np.arange(320) / light.sum() - 159.5, light.max()


def showing(first, rotate=0):
    compositor = Compositor(SCREEN.size[::-1] if rotate % 180 else SCREEN.size, (0, 0, 0), rotate)
    compositor.show(Shot(first), 0)
    return compositor


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_feature_travels_and_is_never_seen_double(rotate):
    compositor, shot = showing(slide(-12), rotate), Shot(slide(12), 1, 4)
    for now in np.linspace(1, 5, 61):
        compositor.show(shot, now)
        x, peak = brightest(compositor, rotate)
        assert x == pytest.approx(24 * shot.mix(now) - 12, abs=0.6) and peak > 225
    assert np.array_equal(compositor.frame, showing(shot.slide, rotate).frame)


def test_an_interrupted_morph_goes_on_from_where_it_was():
    compositor = showing(slide(-12))
    compositor.show(Shot(slide(12), 1, 4), 3)
    before, shot = compositor.frame.copy(), Shot(slide(-16), 3, 4)
    compositor.show(shot, 3)
    assert np.array_equal(compositor.frame, before)
    compositor.show(shot, 5)
    x, peak = brightest(compositor)
    assert x == pytest.approx(-8, abs=0.6) and peak > 225


def test_other_pictures_only_fade():
    for other in (slide(12, reference=LANDMARKS * 0.99), replace(slide(12), form=None)):
        compositor = showing(slide(-12))
        compositor.show(Shot(other, 1, 4), 3)
        assert brightest(compositor)[1] < 135


def test_pictures_that_are_not_held_keep_one_pace():
    show = make_show({"series": {"a": "."}, "display": {"hold": "0s", "fade": "1s"}})
    playlist, compositor = Playlist(show.playlist, show.display, Slide()), showing(Slide())
    playlist.rehang(Rehang("a", {"": Hanging((slide(-16), slide(0), slide(16)))}))
    places = []
    for now in np.arange(8, 32) / 8:
        compositor.show(playlist.at(now), now)
        places += [brightest(compositor)[0]] if now >= 2 else []
    assert np.allclose(np.diff(places), 2, atol=0.4)


def test_a_form_outlasts_a_finish_and_a_restart(tmp_path):
    finished = SCREEN.picture_slide(Levels().apply([spot(12)])[0], "")
    saved = SavedSlides(tmp_path, make_show({"series": {"a": "."}}), SCREEN.size)
    saved.save(Rehang("a", {"": Hanging((finished, SCREEN.card("Words", "")))}, [""]))
    face, card = next(saved.load("a")).changed[""].slides
    assert np.array_equal(face.form.flow, slide(12).form.flow) and card.form is None
