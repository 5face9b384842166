"""A live studio settles on the pictures of a fresh one, and does no needless work."""

import itertools
import tempfile
import threading
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exhibit import Studio
from exhibit.combine.methods.median import Median
from exhibit.core.errors import ExhibitError
from exhibit.studio.collection import tallies
from tests.combine.layered import composites, folder_of, picture, save, scenes, show_of

IMAGES = scenes(14, (24, 16))
WORKS = {
    "mean": {},
    "latest": {"where": {"last": 3}, "method": "variance"},
    "folders": {"by": "folder", "method": "median"},
    "ink": {"method": "palimpsest"},
    "light": {"method": "illuminated"},
    "odd": {"method": "unique"},
    "modes": {"by": {"clusters": 2}},
    "tree": {"by": {"tree": 1}},
    "tour": {"by": {"tour": 2}},
    "buildup": {"by": "buildup"},
}
MATCHED = {"matched": {"method": {"mean": {"exposure": "match"}}}}


def on_the_wall(studio):
    subjects = [each for work in studio.show.works for each in studio.subjects(work)]
    assert all(subject.is_complete for subject in subjects)
    made = (each for subject in subjects for each in subject.develop())
    return [(each.work, each.group, each.count, each.draw().colour.tobytes()) for each in made]


def settled(studio, limit=3):
    supply = studio.collection("all")
    supply.look()
    while supply.step(limit):
        pass
    return supply


@settings(max_examples=8)
@given(
    st.lists(
        st.tuples(st.integers(0, 8), st.none() | st.integers(0, 13), st.integers(0, 5)),
        min_size=6,
        max_size=20,
    ),
    st.booleans(),
)
def test_any_history_settles_on_the_pictures_of_a_fresh_start(changes, in_place):
    with tempfile.TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        folder = folder_of(IMAGES[:3], Path(name))
        show = show_of(folder, WORKS | MATCHED)
        with Studio(show, live=True) as live:
            patch.setattr(tallies, "_LEAST_PART", 2)
            patch.setattr(tallies, "MOST_COPIED_BYTES", 0 if in_place else 10**9)
            supply = live.collection("all")
            for slot, image, steps in changes:
                file = folder / "ab"[slot % 2] / f"{slot}.png"
                file.unlink(missing_ok=True) if image is None else save(file, IMAGES[image])
                supply.look()
                for _ in range(steps):
                    supply.step(2)
            settled(live)
            found = on_the_wall(live)
            patch.undo()
        with Studio(show) as fresh:
            fresh.settle("all")
            assert found == on_the_wall(fresh)


def test_ten_works_read_each_image_once(tmp_path, decoded):
    with Studio(show_of(folder_of(scenes(12, seed=5), tmp_path), WORKS | MATCHED)) as studio:
        assert {each.work for each in studio.composites()} == {*WORKS, *MATCHED}
    assert len(decoded) == 12 and set(decoded.values()) == {1}


def test_a_newcomer_is_the_only_image_read(tmp_path, decoded):
    works = {name: WORKS[name] for name in ("mean", "odd", "ink")}
    with Studio(show_of(folder_of(IMAGES[:12], tmp_path), works), live=True) as studio:
        settled(studio)
        decoded.clear()
        save(tmp_path / "new.png", IMAGES[12])
        settled(studio)
        assert decoded == {"new.png": 1}
        assert [studio.subjects(work)[0].count for work in works] == [13, 13, 13]


def test_revised_works_reuse_what_was_drawn(tmp_path, decoded):
    folder, works = folder_of(IMAGES, tmp_path), {"mean": {}, "odd": {"method": "median"}}
    revised = show_of(folder, {"all": {}, "odd": {"method": "unique"}, "tree": WORKS["tree"]})
    with Studio(show_of(folder, works | {"tour": WORKS["tour"]}), live=True) as earlier:
        settled(earlier)
        decoded.clear()
        with Studio(revised, live=True) as later, Studio(revised) as fresh:
            later.carry_over(earlier)
            settled(later)
            assert not decoded
            fresh.settle("all")
            assert on_the_wall(later) == on_the_wall(fresh)


@pytest.mark.parametrize("method", ["median", "palimpsest", MATCHED["matched"]["method"]])
def test_a_damaged_image_is_set_aside(tmp_path, method):
    folder = folder_of(scenes(5), tmp_path)
    expected = picture(folder, method)
    whole = cv2.imencode(".jpg", scenes(1, seed=9)[0])[1].tobytes()
    (folder / "cut.jpg").write_bytes(whole[:-300])
    with Studio(show_of(folder, {"work": {"method": method}})) as studio:
        (found,), (aside,) = list(studio.composites()), studio.report().set_aside
    assert aside.source.endswith("cut.jpg") and found.count == 5
    assert np.array_equal(found.draw().colour, expected)


def test_a_slow_picture_holds_up_no_newcomer(tmp_path, monkeypatch):
    gate, layer = threading.Event(), Median.layer
    works = {"mean": {}, "median": {"method": "median"}}
    with Studio(show_of(folder_of(IMAGES[:3], tmp_path), works), live=True) as studio:
        supply = settled(studio)
        monkeypatch.setattr(Median, "layer", lambda *given: gate.wait(30) and layer(*given))
        for count in (4, 5):
            save(tmp_path / f"new{count}.png", IMAGES[count])
            supply.look()
            assert all(supply.step(4) for _ in range(10))
            assert [studio.subjects(work)[0].count for work in works] == [count, 3]
        gate.set()
        settled(studio)
        assert studio.subjects("median")[0].count == 5


def test_a_slow_picture_is_made_only_a_few_times_while_loading(tmp_path, monkeypatch):
    calls, layer = itertools.count(), Median.layer
    monkeypatch.setattr(Median, "layer", lambda *given: (next(calls), layer(*given))[1])
    folder = folder_of(scenes(80, (8, 8)), tmp_path)
    with Studio(show_of(folder, {"median": {"method": "median"}}), live=True) as studio:
        settled(studio, limit=2)
    assert 2 <= next(calls) <= 4


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_told_in_words(tmp_path, monkeypatch):
    with Path("/dev/full").open("r+b", buffering=0) as full:
        monkeypatch.setattr("exhibit.studio.workshop.scratch._nameless_file", lambda: full)
        with pytest.raises(ExhibitError, match=r"No space left.*EXHIBIT_CACHE"):
            composites(folder_of(IMAGES, tmp_path), method="median")


@pytest.mark.parametrize("kept", [10**9, 0])
def test_works_that_are_grouped_last_read_no_image_again(tmp_path, monkeypatch, kept):
    """With no room for what was decoded, its layer is shelved as soon as it is aligned."""
    for number, pixels in enumerate(scenes(40, (640, 480), seed=kept)):
        save(tmp_path / f"{number}.jpg", pixels)
    reads, read = Counter(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda file: reads.update([file]) or read(file))
    monkeypatch.setattr("exhibit.studio.collection.layering.KEPT_BYTES", kept)
    with Studio(show_of(tmp_path, WORKS, align="page"), (160, 120)) as studio:
        assert {each.work for each in studio.composites()} == set(WORKS)
    assert {reads[file] for file in tmp_path.iterdir()} == {1}
