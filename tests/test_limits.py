"""Past each limit the real command refuses, with little memory and little time."""

import io
import json
import re
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pytest

from exhibit import Mistake, load_show
from exhibit.core import limits
from tests import outsize

MEMORY, SECONDS = 1_000_000_000, 20  # of the processor, so that a busy machine makes no difference
SERIES = "series: {a: .}\n"


def refusal(folder, *arguments, status=2):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [sys.executable, "-m", "exhibit", *arguments]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap)
    assert (run.returncode, "Traceback" in run.stderr) == (status, False), run.stderr
    return run.stderr


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[1] / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*?\| ([\d,]+) \|.*`(MAX_\w+)` \|$", page, re.MULTILINE)
    stated = {name: int(limit.replace(",", "")) for limit, name in rows}
    assert stated == {name: limit for name, limit in vars(limits).items() if name.isupper()}


def test_images_are_set_aside_and_the_rest_are_used(tmp_path):
    kinds = ["jpeg", "png", "tiff", "bmp", "jpeg2000", "ppm", "webp", "gif", "avif", "heif"]
    pixels = "30000x30000 pixels, past the limit of 400 megapixels"
    files = {
        **{f"large.{kind}": (outsize.image(kind, 30_000), pixels) for kind in kinds},
        "progressive.jpg": (outsize.image("jpeg", 30_000, progressive=True), pixels),
        "scan.pdf": (outsize.pdf(scan_side=30_000), pixels),
        "large.avi": (outsize.avi(side=30_000), "too large"),
        "wide.png": (outsize.saved("png", (limits.MAX_SIDE + 1, 1)), "32,000 pixels a side"),
        "channels.tif": (outsize.tiff(side=9000, channels=60_000), "limit of 8 channels"),
        "pages.tif": (outsize.tiff(pages=limits.MAX_PAGES + 1), "limit of 10,000 pages"),
        "pages.pdf": (outsize.pdf(pages=limits.MAX_PAGES + 1), "limit of 10,000 pages"),
        "frames.gif": (outsize.gif(limits.MAX_FRAMES + 1), "limit of 1,000,000 frames"),
        "frames.avi": (outsize.avi(frames=limits.MAX_FRAMES + 1), "limit of 1,000,000 frames"),
        "hollow.png": (outsize.image("png", 19_000), "not enough memory"),  # 1.08 GB, past the cap
        "hollow.jpg": (outsize.image("jpeg", 19_000), "truncated"),
        "sound.png": (outsize.saved("png"), None),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    options = ["-o", "mean.png", "--size", "32x32", "--report", "report.json"]
    refusal(tmp_path, "average", *files, *options, status=0)
    rows = json.loads((tmp_path / "report.json").read_text())["inputs"]
    reasons = {row["source"]: row["reason"] for row in rows}
    for name, (_, words) in files.items():
        assert words in reasons[name] if words else reasons[name] is None, (name, reasons[name])


def stray_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[place] = "file", "stray"
    book.save(stream := io.BytesIO())
    return stream.getvalue()


def test_tables(tmp_path):
    padded = bytearray(stray_cell("A2"))
    size_at = zipfile.ZipFile(io.BytesIO(padded)).start_dir + 24  # of the first part, unpacked
    padded[size_at : size_at + 4] = (limits.MAX_TABLE_BYTES + 1).to_bytes(4, "little")
    header, cells = outsize.ods_row("file"), "10,000,000 cells"
    files = {
        "bytes.csv": (b"", "500 MB"),
        "lines.csv": (b"file" + b"\n" * (limits.MAX_TABLE_LINES + 1), "5,000,000 lines"),
        "cells.csv": (b"file,a\n" + b"," * limits.MAX_TABLE_CELLS, "50,000,000 cells"),
        "corner.xlsx": (stray_cell("XFD1048576"), cells),
        "far.xlsx": (stray_cell("ZZ100000"), cells),
        "near.xlsx": (stray_cell("K1000000"), cells),
        "stray.xls": (Path(__file__).with_name("stray-cell.xls").read_bytes(), cells),
        "padded.xlsx": (padded, "500 MB"),
        "repeats.ods": (
            outsize.ods(header + outsize.ods_row("a", rows=10**6, columns=10**4)),
            cells,
        ),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    with (tmp_path / "bytes.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_TABLE_BYTES + 1)
    (tmp_path / "a.png").write_bytes(outsize.saved("png"))
    series = {name: {"images": "a.png", "metadata": name} for name in files}
    (tmp_path / "show.yaml").write_text(json.dumps({"series": series}))
    told = refusal(tmp_path, "check", "show.yaml")
    for name, (_, words) in files.items():
        assert re.search(rf"{name}: .*limit of .*{words}", told), (name, told)


LAUGHS = "a0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)
)
SHOWS = {
    "2 MB": "#" * (limits.MAX_SHOW_BYTES + 1),
    "30": "[" * 500_000 + "]" * 500_000,
    "200,000 values": LAUGHS,
}
VALUES = {
    "200,000 values or 2 MB": f"title: &a {'x' * 9000}\nlanguages: [{'*a, ' * 100_000}]",
    "10,000 characters": SERIES + f"display: {{hours: {'1 ' * 500_000}}}",
    "2,000 entries": SERIES + f"playlist: [{'a, ' * (limits.MAX_WORKS + 1)}]",
}


@pytest.mark.parametrize("limit", SHOWS)
def test_show_files(tmp_path, limit):
    (tmp_path / "show.yaml").write_text(SHOWS[limit])
    told = refusal(tmp_path, "render", "show.yaml", "-o", "out")
    assert re.match(rf"show\.yaml:.* limit of {limit}", told)


@pytest.mark.parametrize("limit", VALUES)
def test_values_in_a_show_file(tmp_path, limit):
    (tmp_path / "show.yaml").write_text(VALUES[limit])
    with pytest.raises(Mistake, match=rf"show\.yaml:2: .*limit of {limit}"):
        load_show(tmp_path / "show.yaml")


def test_a_canvas(tmp_path):
    (tmp_path / "a.png").write_bytes(outsize.saved("png"))
    told = refusal(tmp_path, "average", "a.png", "-o", "mean.tif", "--size", "5x5m")
    assert "2,500 megapixels, and 65,000 pixels a side" in told
