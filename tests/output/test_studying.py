import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from typer.testing import CliRunner

import exhibit
from exhibit.cli.studying import commands
from exhibit.output.analysis import analyze
from exhibit.output.labelling import label
from tests.scenery import noise, saved, two_kinds
from tests.support import DATA, needs_data


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(file):
    with Path(file).open(encoding="utf-8", newline="") as text:
        return list(csv.DictReader(text))


def run(line):
    return CliRunner().invoke(commands, line.split(), catch_exceptions=False).output


def test_analyze_measures_each_image_and_sets_bad_files_aside():
    folder = saved(Path("<b>&"), {"fine": noise(1), "broad": noise(3), "cut": noise(2)})
    (folder / "cut.png").write_bytes((folder / "cut.png").read_bytes()[:9000])
    said = run("analyze <b>& -o out")
    slopes = {row["source"]: float(row["slope"]) for row in rows("out/measures.csv")}
    assert slopes == pytest.approx({"<b>&/broad.png": 3, "<b>&/fine.png": 1}, abs=0.2)
    assert "cut.png" in said
    page = Path("out/index.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;&amp;" in page
    assert "<b>" not in page
    assert set(re.findall(r'(?:src|href)="([^:"]*)', page)) == {"data", "measures.csv"}


def test_analyze_takes_one_blank_image_and_runs_again_into_its_own_folder():
    saved(Path("in"), [np.zeros((5, 3), np.uint8)])
    assert analyze("in", "in").sources == analyze("in", "in", by="openness").sources == ["in/0.png"]


def test_nothing_of_the_users_is_written_over():
    two_kinds(Path("in"))
    for name in "index.html", "mine.csv":
        Path(name).write_text("mine")
    with pytest.raises(exhibit.Mistake, match="not made by exhibit"):
        analyze("in", ".")
    with pytest.raises(exhibit.Mistake, match="not made by exhibit"):
        label("in", "mine.csv", learn="in")


def test_labels_are_inert_in_a_spreadsheet_and_come_back_as_metadata():
    two_kinds(Path("known"), names=("=level", "-upright"))
    two_kinds(Path("@new"), 3, first=50)
    assert "accuracy: 100.0%" in run("label @new --learn known -o labels.csv")
    cells = [cell for row in rows("labels.csv") for cell in row.values()]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    series = {"images": "@new", "metadata": "labels.csv"}
    works = {"w": {"where": {"folder": "level"}, "by": "label"}}
    with exhibit.Studio(exhibit.make_show({"series": {"s": series}, "works": works})) as studio:
        assert [(each.group, each.count) for each in studio.composites()] == [("=level", 3)]


def test_a_column_of_numbers_is_learned_for_the_images_that_lack_it():
    slopes = np.linspace(1, 3, 24)
    saved(Path("in/known"), [noise(slope, n) for n, slope in enumerate(slopes)])
    saved(Path("in/new & <odd>"), [noise(1.5, 90), noise(2.5, 91)])
    lines = [f"{n}.png,x,{10**slope:.2f}\n" for n, slope in enumerate(slopes)]
    Path("in/known/table.csv").write_text("".join(["file,note,Depth\n", *lines]))
    found = label(
        "in/new*", "labels.csv", learn="in/known/table.csv", column="depth", object_size=2
    )
    depths = np.array(found.columns["label"])
    assert np.log10(depths) == pytest.approx([1.5, 2.5], abs=0.25)
    assert found.columns["scale"] == pytest.approx(1 / (np.tan(np.radians(20)) * depths))
    assert "new & <odd>" in "".join(ElementTree.parse("labels.svg").getroot().itertext())


def test_context_is_learned_from_yolo_files():
    two_kinds(Path("in"), 9)
    for n in range(9):
        Path(f"in/level/{n}.txt").write_text(f"0 .5 .7{n} .2 .3{n}\n0 .5 .1 .1 .1\n1 .5 .5 .9 .9")
    found = label("in", learn="in", object="0").columns
    assert found["label"] == ["yes"] * 9 + ["no"] * 9
    assert found["scale"] == pytest.approx([0.34] * 18, abs=0.041)
    assert found["height"] == pytest.approx([0.26] * 18, abs=0.041)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"learn": "in/level"}, "two or more categories"),
        ({"learn": "in"}, "3 examples or more"),
        ({"learn": "inn"}, "does not exist"),
        ({"learn": "in", "column": "depth"}, "column of a table"),
        ({"learn": "in", "object": "0"}, "0 with it"),
    ],
)
def test_unfit_examples_are_explained(options, message):
    with pytest.raises(exhibit.Mistake, match=message):
        label(two_kinds(Path("in"), 2), **options)


@needs_data
def test_labels_of_people_are_declined():
    files = sorted((DATA / "congress").glob("*.jpg"))[:8]
    for position, file in enumerate(files):
        (folder := Path("in", "ab"[position % 2])).mkdir(parents=True, exist_ok=True)
        (folder / file.name).symlink_to(file)
    two_kinds(Path("in"), 12)
    with pytest.raises(exhibit.Mistake, match="labels of people"):
        label("in", "labels.csv", learn="in")
    assert not Path("labels.csv").exists()
