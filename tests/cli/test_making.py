import json
import os
import pty
import select
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest

from exhibit.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p").mkdir()
    for level in (40, 80):
        cv2.imwrite(f"p/{level}.png", np.full((20, 30, 3), level, np.uint8))
    return tmp_path


@pytest.fixture
def run(monkeypatch, capsys):
    def ran(*arguments):
        monkeypatch.setattr(sys, "argv", ["exhibit", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().err

    return ran


def test_a_bad_file_is_reported_and_the_rest_are_averaged(run, folder):
    cut = cv2.imencode(".jpg", np.random.default_rng(0).integers(0, 255, (20, 30, 3), np.uint8))[1]
    (folder / "p" / os.fsdecode(b"cut\xe9.jpg")).write_bytes(cut[:-200])
    status, said = run("average", "p", "-o", "mean.png", "--report", "r.json")
    assert (status, "truncated" in said) == (0, True)
    assert (cv2.imread("mean.png") == 60).all()
    report = json.loads((folder / "r.json").read_text())
    assert [(each["file"], each["count"]) for each in report["pictures"]] == [("mean.png", 2)]
    first, _, last = report["inputs"]
    assert (first["source"], first["index"], first["used"], first["reason"]) == (
        "p/40.png",
        None,
        True,
        None,
    )
    assert np.array(first["matrix"]) @ [-0.5, 19.5, 1] == pytest.approx([0, 1, 1])
    assert (last["used"], last["matrix"]) == (False, None)


def test_sixteen_bits_from_end_to_end(run):
    deep = np.random.default_rng(0).integers(0, 65_000, (20, 30, 3), np.uint16)
    cv2.imwrite("a.png", deep)
    cv2.imwrite("b.tif", deep + 20)
    assert run("average", "a.png", "b.tif", "-o", "mean.tif")[0] == 0
    assert np.abs(cv2.imread("mean.tif", cv2.IMREAD_UNCHANGED) - (deep + 10.0)).max() <= 1


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("average pp -o a.png", 2, "Did you mean 'p'?"),
        ("average p p/gone.png -o a.png", 2, "gone.png' does not exist"),
        ("average p/*.gif -o a.png", 1, "p/*.gif"),
        ("average p p/*.gif -o a.png", 0, "p/*.gif"),
        ("average p -o a.png --align fase", 2, "Did you mean 'face'?"),
        ("average p -o a.png --size 600", 2, "600x750"),
        ("average p -o a.doc", 2, "png"),
        ("average p -o p/40.png", 2, "40.png"),
        ("average p -o p/40.png/a.png", 1, "cannot write"),
        ("render gone.yaml -o out", 2, "does not exist"),
        ("render show.yaml al -o out", 2, "Did you mean 'all'?"),
        ("render show.yaml none -o out", 1, "select no images"),
        ("render show.yaml -o out", 0, "works with no picture"),
    ],
)
def test_exit_status(run, folder, arguments, status, words):
    (folder / "show.yaml").write_text("series: {s: p}\nworks: {all: s, none: {where: {page: 2}}}")
    ended, said = run(*arguments.split())
    assert words in said
    assert ended == status


def test_a_run_that_makes_nothing_still_reports(run, folder):
    (folder / "a.jpg").write_text("not a picture")
    assert run("average", "a.jpg", "-o", "mean.png", "--report", "r.json")[0] == 1
    assert json.loads((folder / "r.json").read_text())["inputs"][0]["reason"]
    assert not (folder / "mean.png").exists()


def test_a_second_run_reuses_the_alignments(run, folder, monkeypatch):
    call = ("average", "p", "--align", "page", "-o")
    assert run(*call, "one.png")[0] == 0
    for slow in ("align.page.Page.locate", "studio.catalogue.records.survey"):
        monkeypatch.setattr(f"exhibit.{slow}", lambda *_: pytest.fail("computed again"))
    assert run(*call, "two.png")[0] == 0
    assert np.array_equal(cv2.imread("one.png"), cv2.imread("two.png"))


def test_progress_shows_on_a_terminal_and_ctrl_c_ends_cleanly(folder):
    data = cv2.imencode(".jpg", np.zeros((1500, 1500, 3), np.uint8))[1].tobytes()
    for number in range(600):
        (folder / "p" / f"{number}.jpg").write_bytes(data + b"%d" % number)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "exhibit", "average", "p", "-o", "out/mean.png"]
    with subprocess.Popen(
        command,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        said = b""
        while b"Layering" not in said and select.select([screen], [], [], 60)[0]:
            said += os.read(screen, 65_536)
        process.send_signal(signal.SIGINT)
        while process.poll() is None or select.select([screen], [], [], 0)[0]:
            said += os.read(screen, 65_536) if select.select([screen], [], [], 0.1)[0] else b""
    os.close(screen)
    os.close(terminal)
    assert process.returncode == 130
    assert b"Layering" in said
    assert b"Traceback" not in said
    assert not list(folder.glob("out/*"))
