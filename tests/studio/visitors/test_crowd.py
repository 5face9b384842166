import tempfile
from datetime import datetime, timedelta

import cv2
import numpy as np
import pytest

from exhibit.combine.moments import MOMENTS, Totals, terms_of
from exhibit.core.errors import Mistake
from exhibit.core.geometry import to_canvas
from exhibit.core.placement import Placement
from exhibit.show.loading import load_show
from exhibit.store.data import DataFolder
from exhibit.store.visitors.sealed import SealedFiles
from exhibit.studio.studio import Studio
from exhibit.studio.visitors import Guestbook, WallData
from exhibit.studio.visitors.portrait import Portrait
from exhibit.studio.visitors.sums import VisitorSums
from tests.studio.visitors.kiosk import SIZE, Kiosk, members, seen, settled


def span(start, end):
    return list(range(start, end))


def noise(number):
    return np.random.default_rng(number).integers(0, 256, (40, 32, 3), np.uint8)


def test_the_wall_follows_each_visitor_and_all_others_whole_batches(tmp_path):
    kiosk = Kiosk(tmp_path, start=datetime.now())
    wall = kiosk.wall()
    for number in range(12):
        kiosk.join(number)
        count, whole = number + 1, (number + 1) // 5 * 5
        assert seen(wall) == ({"": span(0, count)} if whole else {})
        with Studio(kiosk.show, data=DataFolder(tmp_path), live=True) as studio:
            assert [each.count for each in studio.composites()] == ([whole] if whole else [])
            assert studio.collection("us").census() == (count, {})
            assert not studio.report().inputs


def test_two_exports_never_differ_by_a_forgotten_visitor(tmp_path):
    kiosk = Kiosk(tmp_path)
    kiosk.join(*range(11))
    assert seen(kiosk.export()) == {"": span(0, 10)}
    kiosk.forget(2)
    assert seen(kiosk.export()) == {"": [0, 1, 3, 4, 5]}
    kiosk.wait(hours=1)
    assert seen(kiosk.export()) == {"": [0, 1, 3, 4, 5]}
    kiosk.join(*range(11, 16))
    assert seen(kiosk.export()) == {"": [0, 1, *range(3, 16)]}


def test_an_export_is_not_upset_by_a_fold_in_another_process(tmp_path):
    kiosk = Kiosk(tmp_path)
    kiosk.join(*range(7))
    (standing,) = settled(kiosk.export()).groups("all")
    kiosk.wait(hours=1)
    settled(kiosk.wall())
    assert not kiosk.kept() and members(standing) == span(0, 5)


def test_windows_move_in_whole_batches(tmp_path):
    works = {
        "today": {"where": {"date": "today"}},
        "hour": {"where": {"within": "1h"}},
        "last": {"where": {"last": 10}},
    }
    kiosk = Kiosk(tmp_path, works)
    wall = kiosk.wall()
    for number in range(23):
        kiosk.wait(minutes=5)
        kiosk.join(number)
        settled(wall)
    assert [seen(wall, work)[""] for work in works] == [span(0, 23), span(10, 23), span(10, 23)]
    export = kiosk.export()
    assert [seen(export, work)[""] for work in works] == [span(0, 20), span(10, 20), span(10, 20)]
    kiosk.wait(minutes=30)
    assert seen(wall, "hour") == {"": span(15, 23)}
    kiosk.wait(days=1)
    assert [seen(wall, work) for work in works] == [{}, {}, {"": span(10, 23)}]
    kiosk.join(*range(23, 28))
    assert seen(wall, "today") == seen(wall, "hour") == {"": span(23, 28)}


def test_a_long_window_has_few_segments(tmp_path):
    works = {"last": {"where": {"last": 60}}, "hour": {"where": {"within": "1h"}}}
    kiosk = Kiosk(tmp_path, works, min_group=2)
    for number in range(130):
        kiosk.wait(seconds=40)
        kiosk.join(number)
    kiosk.wait(minutes=15)
    assert seen(kiosk.export(), "last") == {"": span(66, 130)}
    assert len(list(kiosk.book.vault.files.folder.glob("*.value"))) <= 2 + 11 + 11


def test_groups_by_fields(tmp_path):
    works = {
        "moods": {"by": {"field": {"name": "mood", "names": {"good": "Glad"}, "order": "count"}}},
        "days": {"by": "weekday"},
        "grins": {"by": {"field": {"name": "smile", "bins": [0, 0.5, 1]}}},
        "some": {"where": {"hour": {"from": 9, "to": 11}, "not": {"mood": "good"}}},
    }
    kiosk = Kiosk(tmp_path, works, min_group=2)
    kiosk.wait(days=-3)
    kiosk.join(0, 1, mood="good", smile=0.9)
    kiosk.wait(days=3)
    kiosk.join(2, 3, 4, mood="long")
    kiosk.wait(hours=4)
    kiosk.join(5)
    wall = kiosk.wall()
    assert list(seen(wall, "moods").items()) == [("long", [2, 3, 4]), ("Glad", [0, 1])]
    assert list(seen(wall, "days").items()) == [("Monday", [2, 3, 4, 5]), ("Friday", [0, 1])]
    assert seen(wall, "grins") == {"0 to 0.5": [2, 3, 4, 5], "0.5 to 1": [0, 1]}
    assert seen(wall, "some") == {"": [2, 3, 4]}


def test_clusters_find_kinds_and_stay_balanced(tmp_path):
    kiosk = Kiosk(tmp_path, {"kinds": {"by": {"clusters": 3}}})
    colours = np.eye(3, dtype=np.uint8) * 200
    for number, kind in enumerate([0, 0, 1, 2, *np.random.default_rng(0).integers(0, 3, 56)]):
        kiosk.join(number, frame=noise(number) // 8 + colours[kind])
    groups = settled(kiosk.wall()).groups("kinds")
    means = np.array([each.group().sums.mean().mean(axis=(0, 1)) for each in groups])
    assert sorted(means.argmax(axis=1)) == [0, 1, 2] and means.max(axis=1).min() > 0.7
    assert min(each.count for each in groups) > 12


def test_every_group_is_fed_whoever_folds_and_a_new_one_starts_from_then(tmp_path):
    kiosk = Kiosk(tmp_path, {"moods": {"by": "mood"}}, min_group=2)
    kiosk.join(0, 1, mood="good")
    kiosk.wait(hours=1)
    Kiosk(tmp_path, {"other": {}}, kiosk.now, min_group=2).export()
    works = {"moods": {"by": "mood"}, "all": {}, "hours": {"by": "hour"}}
    later = Kiosk(tmp_path, works, kiosk.now, min_group=2)
    later.join(2, 3)
    wall = later.wall()
    assert [seen(wall, work) for work in works] == [
        {"good": [0, 1]},
        {"": [0, 1, 2, 3]},
        {"11": [2, 3]},
    ]


def test_after_forget_all_sums_are_those_of_a_run_without_that_visitor(tmp_path):
    works = {
        "kinds": {"by": {"clusters": 2}},
        "moods": {"by": "mood"},
        "last": {"where": {"last": 6}},
    }
    runs = [Kiosk(tmp_path / name, works, min_group=3) for name in ("with", "without")]
    for kiosk in runs:
        wall = kiosk.wall()
        for number in range(16):
            kiosk.wait(minutes=2)
            if number != 10 or kiosk is runs[0]:
                mood = ["good", "long"][number % 2]
                kiosk.join(number, mood=mood, frame=noise(number), feather=0.2 * (number % 3))
            settled(wall)
    assert runs[0].every_sum() != runs[1].every_sum()
    assert runs[0].forget(10) and not runs[0].forget(0)
    assert runs[0].every_sum() == runs[1].every_sum()
    for kiosk in runs:
        kiosk.wait(hours=1)
        kiosk.export()
    assert runs[0].every_sum() == runs[1].every_sum()


def test_folded_moments_agree_with_those_of_a_folder(tmp_path):
    kiosk, expected = Kiosk(tmp_path), Totals()
    for number in range(5):
        kiosk.join(number, frame=noise(number), feather=0.3 * (number > 0))
        placement = Placement(to_canvas(SIZE), feather=0.3 * (number > 0))
        expected.add(terms_of(Portrait(noise(number), placement).drawn(SIZE), MOMENTS))
    kiosk.wait(hours=1)
    kiosk.export()
    for (*_, moment), content in kiosk.every_sum().items():
        sums = VisitorSums.unpacked(content).as_sums()
        assert np.allclose(sums.weight(), expected[moment].weight(), atol=1e-5)
        tolerance = 1.6 / 255 if moment == "value" else 1e-4
        assert np.abs(sums.mean() - expected[moment].mean()).max() < tolerance


def test_a_small_wall_shows_what_an_export_would(tmp_path):
    kiosk = Kiosk(tmp_path, start=datetime.now() - timedelta(hours=1))
    for number in range(10):
        kiosk.wait(minutes=6)
        kiosk.join(number, frame=cv2.blur(noise(number), (7, 7)), feather=0.1 * (number % 3))
    pictures = []
    for data in (DataFolder(tmp_path), WallData(tmp_path)):
        with Studio(kiosk.show, (16, 20), data=data, live=True) as studio:
            pictures += [each.draw().colour for each in studio.composites()]
    assert np.abs(np.subtract(*pictures))[2:-2, 2:-2].max() < 2 / 255


def test_visits_that_lag_the_clock_do_not_hasten_the_others(tmp_path):
    kiosk = Kiosk(tmp_path)
    wall = kiosk.wall()
    for number in range(25):
        kiosk.join(number)
        kiosk.wait(seconds=50)
        settled(wall)
        kiosk.wait(seconds=-20)
    assert len(kiosk.kept()) == 25


def test_a_group_keeps_its_own_mean_shape(tmp_path):
    kiosk = Kiosk(tmp_path, align="face", min_group=2)
    anchors = kiosk.book.reference.shape.anchors
    for number, shape in enumerate([anchors + 0.01, anchors + 0.05, anchors[:7]]):
        placement = Placement(to_canvas(SIZE), shape=shape)
        kiosk.book.join(noise(number), placement, {}, kiosk.now, str(number))
    kiosk.wait(hours=1)
    (standing,) = settled(kiosk.wall()).groups("all")
    assert np.allclose(standing.group().sums.mean_shape(), anchors + 0.02, atol=1e-6)


def test_after_keep_no_file_holds_the_face_or_its_key(tmp_path, monkeypatch):
    for name in ("cache", "temp"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    kiosk = Kiosk(tmp_path / "data", {"all": {}, "kinds": {"by": {"clusters": 1}}}, datetime.now())
    with Studio(kiosk.show, data=DataFolder(kiosk.folder)) as studio:
        secrets = set()
        for number in range(5):
            kiosk.join(number, frame=noise(number))
            with kiosk.book.vault.reading() as register:
                secrets |= {noise(number)[20].tobytes(), register.latest().seal.key}
            kiosk.wait(minutes=15)
            studio.collection("us").pass_time(kiosk.now)
            list(studio.composites())
            with kiosk.book.vault.reading() as register:
                last = register.seals()
            secrets |= {seal.key for seal in last.values() if number < 4}

    files = [file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()]
    assert not [secret for secret in secrets if any(secret in content for content in files)]
    (seal,) = last.values()
    sealed = kiosk.book.vault.files
    assert {file.stem for file in sealed.folder.iterdir()} == {seal.name}
    assert VisitorSums.unpacked(sealed.read(seal, "value")).count == 5


def test_a_picture_does_not_outlive_keep_when_the_clock_goes_back(tmp_path):
    kiosk = Kiosk(tmp_path)
    wall = kiosk.wall()
    kiosk.join(0)
    for minutes, still_kept in [(10, 1), (-600, 1), (4, 1), (1, 0)]:
        kiosk.wait(minutes=minutes)
        settled(wall)
        assert len(kiosk.kept()) == still_kept
    kiosk.join(1)
    kiosk.wait(minutes=-3)
    kiosk.export()  # nobody watched the clock, so any time may have passed
    assert (kiosk.kept(), kiosk.book.count()) == ([], 2)


def test_forever_never_folds_but_keeps_earlier_promises(tmp_path):
    Kiosk(tmp_path).join(0)
    kiosk = Kiosk(tmp_path, keep="forever")
    kiosk.join(1, 2, 3, 4)
    kiosk.wait(days=5000)
    assert seen(kiosk.wall()) == {"": span(0, 5)} and len(kiosk.kept()) == 4


def test_an_earlier_promise_survives_a_change_of_clock_under_forever(tmp_path):
    Kiosk(tmp_path).join(0)
    kiosk = Kiosk(tmp_path, keep="forever")
    kiosk.join(1)
    wall = kiosk.wall()
    for minutes in (-600, 15):
        kiosk.wait(minutes=minutes)
        settled(wall)
    assert kiosk.kept() == [kiosk.tickets[1].code]


def test_a_newcomer_costs_one_drawing_and_an_undo_none(tmp_path, monkeypatch):
    kiosk = Kiosk(tmp_path, {"all": {}, "moods": {"by": "mood"}})
    kiosk.join(*range(20), mood="good")
    kiosk.wait(hours=1)
    kiosk.join(20, 21, mood="long")
    wall, reads, read = kiosk.wall(), [], SealedFiles.read
    before = seen(wall), seen(wall, "moods")
    monkeypatch.setattr(SealedFiles, "read", lambda *given: reads.append(given[2]) or read(*given))
    kiosk.join(22, mood="good")
    assert (seen(wall), seen(wall, "moods")) == ({"": span(0, 23)}, {"good": [*range(20), 22]})
    kiosk.forget(22)
    assert (seen(wall), seen(wall, "moods")) == before
    assert reads == ["picture"]


@pytest.mark.parametrize(
    ("recipe", "words"),
    [
        ("method: median", "needs every image"),
        ("by: tree", "groups by `tree`"),
        ("by: {field: {name: smile, bins: 3}}", "equally full bins"),
        ("by: {field: {name: hour, sample: 9}}", "a sample"),
        ("by: face_size", "each value of 'face_size'"),
        ("by: file", "visitors lack"),
        ("where: {last: 3}", "fewer visitors than min_group"),
        ("where: {not: {within: 1h}}", "moving window"),
        ("where: {date: [today, 2026-01-01]}", "stand alone"),
    ],
)
def test_what_sums_cannot_serve_is_a_located_mistake(tmp_path, recipe, words):
    file = tmp_path / "show.yaml"
    file.write_text(f"series:\n  us: {{camera: 0}}\nworks:\n  odd:\n    {recipe}\n")
    with pytest.raises(Mistake, match=f"show.yaml:5: 'odd' .*{words}"):
        Guestbook(load_show(file), "us", DataFolder.of(file))
