import configparser
import plistlib
import shlex

import cv2
import numpy as np
import pytest

import exhibit


@pytest.fixture
def show(tmp_path):
    folder = tmp_path / 'the $HOME "100%" show'
    (folder / "in").mkdir(parents=True)
    (folder / "show.yaml").write_text("series: {open: {images: in, approve: yes}}")
    add(folder / "in" / "curator.png", 10)
    return folder / "show.yaml"


def add(file, level):
    cv2.imwrite(str(file), np.full((8, 8), level, np.uint8))


def test_new_files_wait_for_approval(show):
    assert exhibit.approve(show) == []
    for name, level in (("kind.png", 30), ("rude.png", 250), ("later.png", 90)):
        add(show.parent / "in" / name, level)
    assert exhibit.status(show).series["open"].count == 1
    assert exhibit.approve(show, ["KIND.png"]) == ["in/later.png", "in/rude.png"]
    assert exhibit.approve(show, ["in/rude.png"], refuse=True) == ["in/later.png"]
    exhibit.render(show, show.parent / "out")
    assert (cv2.imread(str(show.parent / "out" / "open.png")) == 20).all()
    add(show.parent / "in" / "kind.png", 200)  # swapped after it was approved
    assert exhibit.approve(show) == ["in/kind.png", "in/later.png"]
    with pytest.raises(exhibit.Mistake, match="Did you mean 'in/later"):
        exhibit.approve(show, ["latter.png"])


def test_a_login_unit_holds_the_path_as_text(show, tmp_path):
    agent = plistlib.loads(
        exhibit.service(show, tmp_path / "a.plist", system="darwin").read_bytes()
    )
    assert agent["ProgramArguments"][-2:] == ["play", str(show)]
    entry = configparser.RawConfigParser()
    entry.read(exhibit.service(show, tmp_path / "a.desktop", system="linux"))
    line = entry["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%")
    assert shlex.split(line.replace("\\$", "$"))[-2:] == ["play", str(show)]
    with pytest.raises(exhibit.Mistake, match="some other file"):
        exhibit.service(show, show)


def test_the_doctor_gives_a_remedy_for_each_fault(tmp_path, monkeypatch):
    monkeypatch.setattr("exhibit.live.doctor._CAMERA_WATCH", 0.3)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (tmp_path / "show.yaml").write_text("series: {a: {camera: reel.mp4}, b: {images: gone}}")
    remedies = {each.what: each.remedy for each in exhibit.doctor(tmp_path / "show.yaml")}
    assert "reel.mp4" in remedies["camera of a"] and remedies["screen"] and remedies["show"]
    assert remedies["visitors of a"] is None
