import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from exhibit.show.model import Display, Entry
from exhibit.stage.compositor import Compositor
from exhibit.stage.playlist import Hanging, Playlist, Rehang, Shot
from exhibit.stage.slides import Slide, Tile

OPENING = Slide()


def flat(level):
    return Slide((Tile(0, 0, np.full((4, 4, 3), level, np.uint8)),))


def playlist_of(**works):
    playlist = Playlist([Entry(work=name) for name in works], Display(hold=10, fade=2), OPENING)
    for name, groups in works.items():
        hangings = {group: Hanging((slide,), 5) for group, slide in groups.items()}
        playlist.rehang(Rehang(name, hangings, list(groups)))
    return playlist


def test_slides_follow_in_order_and_loop():
    a, b, c = flat(1), flat(2), flat(3)
    playlist = playlist_of(one={"": a}, empty={}, two={"x": b, "y": c})
    shown = [playlist.at(second).slide for second in range(40)]
    assert shown == [a] * 12 + [b] * 12 + [c] * 12 + [a] * 4


def test_an_entry_keeps_its_own_timing():
    entries = [Entry(work="one", hold=1, fade=0.5), Entry(work="two")]
    playlist = Playlist(entries, Display(), OPENING)
    for name in ("one", "two"):
        playlist.rehang(Rehang(name, {"": Hanging((flat(1),), 1)}))
    playlist.at(0)
    assert (playlist.at(1.4).fade, playlist.at(1.5).fade) == (0.5, 4)


def test_keys_skip_and_pause():
    a, b, c = flat(1), flat(2), flat(3)
    playlist = playlist_of(one={"a": a, "b": b, "c": c})
    playlist.at(0)
    playlist.skip(-1, 1)
    assert playlist.at(1).slide is c
    playlist.pause(2)
    assert playlist.at(1000).slide is c
    playlist.pause(1000)
    assert [playlist.at(now).slide for now in (1009, 1010)] == [c, a]


def test_a_picture_that_is_building_up_never_replaces_a_fuller_one():
    full, partial, fuller = flat(1), flat(2), flat(3)
    playlist = playlist_of(one={"": full})
    playlist.rehang(Rehang("one", {"": Hanging((partial,), 2, is_complete=False)}))
    assert playlist.at(0).slide is full
    playlist.rehang(Rehang("one", {"": Hanging((fuller,), 6, is_complete=False)}))
    assert playlist.at(1).slide is fuller


def test_a_picture_taken_down_leaves_the_wall_even_when_paused():
    playlist = playlist_of(one={"": flat(1)})
    playlist.at(0)
    playlist.pause(1)
    playlist.rehang(Rehang("one", order=[]))
    assert playlist.at(2).slide is OPENING


@given(
    st.lists(
        st.tuples(
            st.integers(1, 90),
            st.sampled_from(["skip", "change", "drop"]),
            st.sampled_from([0, 255]),
        )
    )
)
def test_nothing_ever_pops(events):
    playlist, compositor = (
        playlist_of(one={"a": flat(255), "b": flat(0)}),
        Compositor((4, 4), (0, 0, 0)),
    )
    frame, level = 0, 0
    for wait, action, new in events:
        for _ in range(wait):
            frame += 1
            compositor.show(playlist.at(frame / 60), frame / 60)
            assert abs(int(compositor.frame[0, 0, 0]) - level) <= 12
            level = int(compositor.frame[0, 0, 0])
        if action == "skip":
            playlist.skip(1, (frame + 0.5) / 60)
        else:
            order = ["a", "b"] if action == "change" else ["b"]
            playlist.rehang(Rehang("one", {"a": Hanging((flat(new),), 5)}, order))


def test_a_fade_is_eased():
    shot = Shot(OPENING, 10, 4)
    assert [shot.mix(now) for now in (9, 10, 11, 12, 13, 15)] == [0, 0, 5 / 32, 0.5, 27 / 32, 1]


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_a_turned_screen_shows_the_turned_slide_and_finds_touches(degrees):
    compositor = Compositor((12, 8), (0, 0, 1), degrees)
    pixels = np.arange(18, dtype=np.uint8).reshape(2, 3, 3)
    compositor.show(Shot(Slide((Tile(1, 2, pixels),))), 0)
    upright = np.full((*compositor.upright[::-1], 3), (0, 0, 255), np.uint8)
    upright[2:4, 1:4] = pixels
    assert (compositor.frame[..., 2::-1] == np.rot90(upright, -degrees // 90)).all()
    ((y, x),) = np.argwhere(compositor.frame[..., 0] == 2)
    assert compositor.upright_point(x, y) == (1, 2)
