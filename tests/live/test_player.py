"""The whole player, on a virtual screen."""

import os
import signal
import subprocess
import sys
import time

import cv2
import numpy as np
import psutil
import pytest

import exhibit
from tests.gallery import gallery, needs_screen, until

pytestmark = needs_screen

SHOW = """
series:
  wall: {images: in}
works:
  all: {series: wall, finish: levels}
display: {fade: 0.3s}
"""


def photograph(seed):
    blotches = np.random.default_rng(seed).integers(0, 256, (9, 16, 3), np.uint8)
    return cv2.imencode(".jpg", cv2.resize(blotches, (640, 360)))[1].tobytes()


@pytest.fixture
def room(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "show.yaml").write_text(SHOW)
    with gallery(tmp_path / "show.yaml") as room:
        room.folder = tmp_path / "in"
        yield room


def fill(room, count):
    for seed in range(count):
        (room.folder / f"{seed}.jpg").write_bytes(photograph(seed))


def shows_the_render(room):
    """Rendered into the watched folder, where it must never feed back."""
    exhibit.render(room.show, room.folder / "stills", size="640x360")
    expected = cv2.imread(str(room.folder / "stills" / "all.png"))[..., ::-1]
    until(lambda: (room.screenshot() == expected).all())
    return expected


def test_files_come_and_go_and_the_wall_equals_the_render(room):
    room.play().settle("wall", 0)
    until(lambda: 0 < room.screenshot().mean() < 10)  # the waiting card

    files = [(room.folder / f"{seed}.jpg").open("wb", buffering=0) for seed in range(4)]
    for piece in range(4):
        for seed, file in enumerate(files):
            file.write(
                np.array_split(np.frombuffer(photograph(seed), np.uint8), 4)[piece].tobytes()
            )
        time.sleep(0.5)
    for file in files:
        file.close()
    (room.folder / "copy.jpg").write_bytes(photograph(0))
    (room.folder / "torn.jpg").write_bytes(photograph(9)[:4000])
    room.settle("wall", 4)
    shows_the_render(room)
    until(lambda: room.series("wall")["set_aside"] == 3)
    reasons = exhibit.status(room.show).series["wall"].reasons
    assert "duplicate of 0.jpg" in reasons["in/copy.jpg"] and "truncated" in reasons["in/torn.jpg"]

    (room.folder / "1.jpg").unlink()
    (room.folder / "2.jpg").write_bytes(photograph(20))
    room.settle("wall", 3)
    shows_the_render(room)

    children = room.children()
    room.kill()
    assert not psutil.wait_procs(children, 10)[1] or all(
        child.status() == psutil.STATUS_ZOMBIE for child in children if child.is_running()
    )
    assert not exhibit.status(room.show).playing
    (room.folder / "new.jpg").write_bytes(photograph(30))
    room.play().settle("wall", 4)
    shows_the_render(room)


def test_a_folder_out_of_reach_has_not_been_emptied(room):
    fill(room, 3)
    room.play().settle("wall", 3)
    expected = shows_the_render(room)
    away = room.folder.rename(room.folder.with_name("away"))
    for _ in ("while playing", "after a restart"):
        until(lambda: room.series("wall").get("problems"))
        time.sleep(1.5)
        assert (room.screenshot() == expected).all()
        room.kill()
        room.play()
    (away / "new.jpg").write_bytes(photograph(5))
    away.rename(room.folder)
    room.settle("wall", 4)


def test_saving_the_show_changes_the_wall_and_a_broken_save_does_not(room):
    fill(room, 4)
    room.play().settle("wall", 4)
    expected = shows_the_render(room)
    room.show.write_text(SHOW.replace("levels", "levles"))
    assert "show.yaml:5" in until(lambda: room.status()["problems"])[0]
    assert (room.screenshot() == expected).all()
    for revision in ("finish: equalize", "where: {file: [1.jpg, 2.jpg]}"):
        room.show.write_text(SHOW.replace("finish: levels", revision))
        assert (shows_the_render(room) != expected).any()
    until(lambda: not room.status()["problems"])
    assert "restarting" not in (room.data / "exhibit.log").read_text()


def test_a_dead_engine_or_wall_is_restarted(room):
    fill(room, 2)
    room.play().settle("wall", 2)
    for count, name in enumerate(["engine", "wall"], 3):
        room.children(name)[0].kill()
        (room.folder / f"{name}.jpg").write_bytes(photograph(count))
        room.settle("wall", count)
    shows_the_render(room)
    assert "the engine stopped" in (room.data / "exhibit.log").read_text()


def test_keys_and_a_second_player(room):
    fill(room, 3)
    room.show.write_text(SHOW.replace("finish: levels", "by: file"))
    room.play().settle("wall", 3)
    with pytest.raises(exhibit.ExhibitError, match="another player"):
        exhibit.play(room.show)
    first = int(until(lambda: room.status()["showing"])[1][0])
    for key, expected in (("Right", first + 1), ("Left", first), ("Left", first - 1)):
        room.do("key", key)
        until(lambda expected=expected: room.status()["showing"][1] == f"{expected % 3}.jpg", 10)
    room.do("key", "Escape")
    assert room.process.wait(10) == 0


def test_it_ends_on_time_on_ctrl_c_and_with_no_screen(room):
    assert room.play("--for", "0.5s", "--window", "200x100").process.wait(30) == 0
    room.play().settle("wall", 0)
    room.process.send_signal(signal.SIGINT)
    assert room.process.wait(10) == 130

    blind = {k: v for k, v in os.environ.items() if not k.endswith(("DISPLAY", "VIDEODRIVER"))}
    command = [sys.executable, "-m", "exhibit", "play", room.show]
    ended = subprocess.run(command, env=blind, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1
    assert "no screen" in ended.stderr and "Traceback" not in ended.stderr
