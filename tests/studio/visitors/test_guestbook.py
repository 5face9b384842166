import errno
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from exhibit.align.face import framing
from exhibit.core.draw import draw
from exhibit.core.errors import Mistake, Vanished
from exhibit.core.geometry import Region, rotation, shift, to_canvas
from exhibit.core.pixels import Loaded
from exhibit.core.placement import Placement, Spline
from exhibit.store.visitors.sealed import SealedFiles
from exhibit.store.visitors.vault import Vault
from exhibit.studio.visitors import DiskFull
from exhibit.studio.visitors.portrait import Portrait
from tests.studio.visitors.kiosk import Kiosk, frame_of, seen


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_a_retry_counts_once_even_after_an_undo(tmp_path):
    kiosk = Kiosk(tmp_path)
    kiosk.join(0, 1)
    ticket = kiosk.tickets[1]
    kiosk.join(1)
    assert (kiosk.tickets[1], ticket.number, kiosk.book.count()) == (ticket, 2, 2)
    assert kiosk.book.forget(None)
    kiosk.join(1)
    assert kiosk.book.count() == 1


def test_a_code_may_be_typed_loosely(tmp_path):
    kiosk = Kiosk(tmp_path)
    kiosk.join(0)
    code = kiosk.tickets[0].code
    assert not set(code) & set("0O1IL5S2Z8B6G")
    assert not kiosk.book.forget("")
    assert kiosk.book.forget(f" {code[:3].lower()} - {code[3:]}\n")
    with pytest.raises(Vanished):
        kiosk.book.picture(code)


def test_visitors_join_side_by_side(tmp_path):
    def visit(number):
        Kiosk(tmp_path).join(number)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(visit, range(12)))
    assert seen(Kiosk(tmp_path).wall()) == {"": list(range(12))}


def test_the_attendant_sees_who_waits(tmp_path):
    kiosk = Kiosk(tmp_path, approve=True)
    kiosk.join(7, frame=np.full((40, 32, 3), (200, 100, 50), np.uint8))
    (ticket,) = kiosk.book.held(kiosk.now)
    assert (kiosk.book.picture(ticket.code)[450, 360] == (200, 100, 50)).all()
    assert ticket.held and kiosk.book.count() == 0
    assert kiosk.book.approve(ticket.code, kiosk.now)
    assert not kiosk.book.approve(ticket.code, kiosk.now)
    assert (kiosk.book.count(), kiosk.book.held(kiosk.now)) == (1, [])


def test_only_what_lies_on_the_canvas_is_kept():
    frame = np.random.default_rng(0).integers(1, 200, (400, 600, 3), np.uint8)
    frame[112:118, 222:228] = frame[:50] = 255  # just off a corner of the turned canvas; far off
    anchors = np.array([[0, 0], [1, 0], [0, 1], [1, 1], [0.5, 0.5]])
    bend = Spline(anchors, anchors + np.array([0.02, 0]) * np.arange(5)[:, None], 0.8)
    matrix = to_canvas((120, 150)) @ shift(60, 75) @ rotation(40) @ shift(-300, -200)
    placement, region = Placement(matrix, bend, feather=0.1), Region.whole((120, 150))

    portrait = Portrait.unpacked(Portrait.cut(frame, placement, region.size).packed())

    assert portrait.pixels.max() < 255
    assert np.count_nonzero(portrait.pixels[..., 0]) < 1.4 * 120 * 150
    expected = draw(Loaded(frame), placement, region)
    # Positions are rounded to 1/32 pixel, and cropping may tip a tie the other way.
    differences = np.abs(portrait.drawn(region.size).pixels - expected.pixels.astype(int))
    assert differences.max() <= 200 / 32 and np.mean(differences > 0) < 0.001
    assert portrait.drawn(region.size).weight is expected.weight is None


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ({"align": {"face": {"warp": "eyes", "framing": "head"}}}, "`framing: portrait`"),
        ({"align": {"face": {"warp": "eyes", "zoom": 2}}}, "`zoom: 1"),
        ({"align": "face"}, "`warp: eyes`"),
        ({"aspect": "1:1"}, "`aspect: 0.8`"),
        ({"master": "64x80"}, "`master: 32x40`"),
    ],
)
def test_a_change_that_sums_cannot_follow_is_refused(tmp_path, change, advice):
    Kiosk(tmp_path, **change)  # until someone joins, anything may change
    Kiosk(tmp_path).join(0)
    before = contents(tmp_path)
    with pytest.raises(Mistake, match=advice):
        Kiosk(tmp_path, {"new": {"by": "hour"}}, **change)
    assert contents(tmp_path) == before


def test_the_first_frame_outlasts_a_release_that_frames_otherwise(tmp_path, monkeypatch):
    first = Kiosk(tmp_path)
    first.join(0)
    monkeypatch.setitem(framing.FRAMINGS, "portrait", (-4, -4, 4, 6))
    assert np.array_equal(Kiosk(tmp_path).book.reference.to_canvas, first.book.reference.to_canvas)


def test_whole_framing_and_later_formats_are_refused(tmp_path):
    with pytest.raises(Mistake, match="framing: whole"):
        Kiosk(tmp_path, align={"face": {"framing": "whole"}})
    with closing(sqlite3.connect(Kiosk(tmp_path).book.vault.folder / "register.sqlite")) as opened:
        opened.execute("PRAGMA user_version = 2")
    before = contents(tmp_path)
    with pytest.raises(Mistake, match="format 2, from a later release"):
        Kiosk(tmp_path)
    assert contents(tmp_path) == before


def test_a_full_disk_stops_joining_but_not_folding(tmp_path, monkeypatch):
    kiosk = Kiosk(tmp_path)
    kiosk.join(*range(5))
    monkeypatch.setattr(Vault, "free_bytes", lambda vault: 50_000_000)
    before = contents(tmp_path)
    with pytest.raises(DiskFull):
        kiosk.join(5)
    assert contents(tmp_path) == before and not kiosk.book.has_room()
    kiosk.wait(minutes=15)
    wall = kiosk.wall()
    assert (seen(wall), kiosk.kept()) == ({"": [0, 1, 2, 3, 4]}, [])
    assert "too full" in wall.problems()[0]


def test_a_picture_is_erased_on_time_even_if_it_cannot_be_folded(tmp_path, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    kiosk = Kiosk(tmp_path)
    kiosk.join(0)
    monkeypatch.setattr(SealedFiles, "write", no_room)
    with pytest.raises(DiskFull):
        kiosk.join(1)
    kiosk.wait(minutes=15)
    assert kiosk.export().notes()["erased without being counted"] == ["1: the disk was full"]
    assert (kiosk.book.count(), list(kiosk.book.vault.files.folder.iterdir())) == (0, [])


def test_a_damaged_picture_costs_only_that_visitor(tmp_path):
    kiosk = Kiosk(tmp_path)
    kiosk.join(0)
    next(kiosk.book.vault.files.folder.iterdir()).write_bytes(b"torn")
    kiosk.join(1, 2, 3, 4, 5)
    kiosk.wait(minutes=15)
    assert seen(kiosk.wall()) == {"": [1, 2, 3, 4, 5]}


def test_only_the_owner_can_read_anything(tmp_path):
    kiosk = Kiosk(tmp_path / "data", keep="0")
    kiosk.join(0, frame=frame_of(0))
    kiosk.export()
    kiosk.join(1)
    assert not [
        path for path in tmp_path.rglob("*") if path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)
    ]
