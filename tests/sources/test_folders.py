import os
import unicodedata
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest

from exhibit.sources.folders import Folders, root_of


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(b"x")


def listed(root, *places):
    files = Folders([root / place for place in places]).look().files
    return [os.path.relpath(file, root) for file in files]


def test_pictures_in_natural_order_without_the_housekeeping(tmp_path):
    wanted = ["a.jpg", "a copy.jpg", "b/page_2.PNG", "b/Page_10.tif", "c.NEF", "é.jpg", "f.jpg"]
    litter = [".DS_Store", "._a.jpg", "Thumbs.db", "a.xmp", "@eaDir/a.jpg", "show.data/a.jpg"]
    make(tmp_path, *wanted, *litter, "d.jpg.part", "~d.jpg")
    assert listed(tmp_path, ".") == wanted


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*.jpg", ["[old] a.jpg", "b.JPG"]),
        ("**/*.png", ["c.png", "x/d.png", "x/y/e.png"]),
        ("*/*.png", ["x/d.png"]),
        ("x*", ["x/d.png", "x/y/e.png"]),
        ("[a-c].*", ["b.JPG", "c.png"]),
        ("[old] a.jpg", ["[old] a.jpg"]),
        ("[old]*", ["[old] a.jpg"]),
        ("café*", [unicodedata.normalize("NFD", "café.tif")]),
    ],
)
def test_globs(tmp_path, pattern, expected):
    make(tmp_path, "[old] a.jpg", "b.JPG", "c.png", "x/d.png", "x/y/e.png")
    make(tmp_path, unicodedata.normalize("NFD", "café.tif"))
    assert listed(tmp_path, pattern) == expected


def test_places_keep_their_order_and_a_barren_one_is_noticed(tmp_path):
    make(tmp_path, "a.jpg", "b.jpg")
    assert listed(tmp_path, "b.jpg", ".") == ["b.jpg", "a.jpg"]
    assert Folders([tmp_path, tmp_path / "*.png", tmp_path / "a.jpg"]).look().barren == [1]


def test_a_folder_out_of_reach_has_not_been_emptied(tmp_path):
    make(tmp_path, "share/a.jpg", "share/b.jpg")
    folders = Folders([tmp_path / "share"])
    before = folders.look()
    (tmp_path / "share").rename(tmp_path / "away")
    during = folders.look()
    assert (during.files, during.unreachable) == (before.files, [str(tmp_path / "share")])
    (tmp_path / "away" / "a.jpg").unlink()
    (tmp_path / "away").rename(tmp_path / "share")
    assert list(folders.look().files) == [str(tmp_path / "share" / "b.jpg")]


def test_links_that_loop_and_pipes_are_passed_over(tmp_path):
    make(tmp_path, "x/a.jpg")
    (tmp_path / "x" / "up").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.jpg")
    assert listed(tmp_path, ".", "pipe.jpg") == ["x/a.jpg"]


def test_folders_that_all_have_the_number_zero_are_no_loop(tmp_path, monkeypatch):
    make(tmp_path, "a.jpg", "x/b.jpg")
    (tmp_path / "x" / "up").symlink_to(tmp_path)
    monkeypatch.setattr(Path, "stat", lambda path: SimpleNamespace(st_dev=1, st_ino=0))
    assert listed(tmp_path, ".") == ["a.jpg", "x/b.jpg"]


def test_the_root_of_a_windows_drive_that_is_away():
    assert root_of(PureWindowsPath("//?/Z:/scans")) == PureWindowsPath("//?/Z:/")
