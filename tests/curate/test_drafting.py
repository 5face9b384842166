import json
from pathlib import Path

import cv2
import numpy as np
import openpyxl
import pytest

from exhibit.core.errors import ExhibitError, Mistake
from exhibit.curate.checking import check
from exhibit.curate.draft import facts
from exhibit.curate.draft.kinds import Glance
from exhibit.curate.drafting import new, show_of
from exhibit.output.rendering import render
from exhibit.sources.name_pattern import NamePattern
from exhibit.store.data import DataFolder
from tests.curate.desk import clouds, drawn, snapshot, write_table


@pytest.fixture
def seeing(monkeypatch):
    """Skips the looking, for tests of what follows from it."""

    def see(kind):
        monkeypatch.setattr(
            "exhibit.curate.draft.holding.glance", lambda file, header: Glance(header, kind)
        )
        monkeypatch.setattr("exhibit.curate.draft.holding.kind_of", lambda *_: kind)

    return see


def grouped_by(show):
    return {name for work in show.works.values() if work.by for name in work.by.fields()}


def test_folders_of_different_kinds_each_become_a_series(tmp_path):
    drawn("portraits", tmp_path / "all" / "class", range(2))
    drawn("score", tmp_path / "all" / "sonata", range(2))
    drawn("skies", tmp_path / "all" / "skies", range(3))
    show = new(tmp_path / "all", tmp_path / "show.yaml").show
    aligners = {name: series.align.keyword for name, series in show.series.items()}
    assert aligners == {"class": "face", "skies": "fit", "sonata": "page"}
    assert show.works["sonata-every-page"].method.keyword == "palimpsest"
    assert show.series["class"].metadata == Path("all/class/metadata.csv")


def test_one_view_is_registered_and_grouped_by_the_dates_in_its_names(tmp_path):
    random = np.random.default_rng(0)
    place = cv2.resize(random.integers(0, 255, (40, 50, 3), np.uint8), (350, 280))
    (tmp_path / "cam").mkdir()
    for day in range(6):
        name = f"north_2021-{day // 2 + 3:02}-{day + 10}_1200.jpg"
        cv2.imwrite(str(tmp_path / "cam" / name), place[day : day + 240, 2 * day : 2 * day + 320])
    show = new(tmp_path / "cam", tmp_path / "show.yaml").show
    assert show.series["cam"].align.keyword == "features"
    pictures = render(show, tmp_path / "out", ["by-month"], size="80x80").pictures
    assert [(each.group, each.count) for each in pictures] == [
        ("March", 2),
        ("April", 2),
        ("May", 2),
    ]


@pytest.mark.parametrize(
    "name",
    [
        "IMG_20210304_051500",
        "2021-03-04",
        "a 2021.03.04 (2)",
        "cam2_2021_03_04_05",
        "20210304T0515",
    ],
)
def test_dates_in_names(name):
    file = Path(f"{name}.jpg")
    read = NamePattern(facts.find_date_pattern([file])).read(file)
    assert [int(read[part]) for part in ("year", "month", "day")] == [2021, 3, 4]


def test_serial_numbers_are_no_dates():
    assert not facts.find_date_pattern([Path(f"{20210301 + 7 * n}.jpg") for n in range(40)])


def test_it_groups_by_time_and_never_by_what_people_are(tmp_path, seeing):
    seeing("faces")
    folder = clouds(tmp_path / "staff", 20)
    book = openpyxl.Workbook()
    book.active.append(["Notes on the staff"])
    sheet = book.create_sheet("Staff")
    sheet.append(["File", "Sex", "Geschlecht", "Ethnicity", "Category", "Year"])
    for n in range(20):
        odd = n % 2
        sheet.append(
            [f"{n}.png", "FM"[odd], "wm"[odd], "AB"[odd], ["men", "women"][odd], 1960 + odd]
        )
    book.save(folder / "staff.xlsx")
    show = new(folder, tmp_path / "show.yaml").show
    assert show.series["staff"].metadata == Path("staff/staff.xlsx")
    assert grouped_by(show) == {"year"}


@pytest.mark.parametrize(
    ("kind", "folders", "grouped"),
    [
        ("scenes", ["coast", "inside_city"], True),
        ("scenes", ["men", "women"], False),
        ("faces", ["Hmong", "Sami"], False),
        ("faces", ["class-1967", "class-1988"], True),
        ("faces", ["boys-1967", "girls-1967"], False),
    ],
)
def test_subfolders(tmp_path, seeing, kind, folders, grouped):
    seeing(kind)
    for number, name in enumerate(folders):
        clouds(tmp_path / "all" / name, 2, first=2 * number)
    assert ("folder" in grouped_by(show_of(tmp_path / "all"))) == grouped


@pytest.mark.parametrize(
    "name", ["no", "4:5", "a: b #c", "{0.__class__}", "[old] é", "<script>", "=SUM(1)", "~x", 'a"b']
)
def test_any_folder_name_gives_a_show_that_works(tmp_path, seeing, name):
    seeing("scenes")
    folder = clouds(tmp_path / name, 2)
    write_table(folder / "t.csv", [{"file": f"{n}.png", "a\nb: {c}": "x"} for n in range(2)])
    new(folder, tmp_path / "show.yaml")
    findings = check(tmp_path / "show.yaml")
    assert not findings.mistakes
    assert findings.notes[0].endswith("2 in use, 0 set aside")


def test_it_links_the_schema_and_overwrites_nothing(tmp_path, seeing):
    seeing("scenes")
    folder = clouds(tmp_path / "images", 2)
    new(folder, tmp_path / "a.yaml")
    link = (tmp_path / "a.yaml").read_text().splitlines()[0].partition("$schema=")[2]
    assert "series" in json.loads((tmp_path / link).read_text())["properties"]
    (tmp_path / link).write_text("mine")
    new(folder, tmp_path / "b.yaml")
    before = snapshot(tmp_path)
    with pytest.raises(Mistake, match="will not be written over"):
        new(folder, tmp_path / "a.yaml")
    assert snapshot(tmp_path) == before
    assert (tmp_path / link).read_text() == "mine"


def test_a_folder_plays_with_its_data_elsewhere(tmp_path, seeing):
    seeing("scenes")
    before = snapshot(clouds(tmp_path, 2))
    show = show_of(tmp_path)
    assert not DataFolder.of(show.file).path.is_relative_to(tmp_path)
    assert show.path(next(iter(show.series.values())).images[0]) == tmp_path
    assert snapshot(tmp_path) == before


def test_nothing_is_written_for_a_folder_with_no_image(tmp_path):
    (tmp_path / "broken.jpg").write_text("not a picture")
    with pytest.raises(ExhibitError, match="holds no image"):
        new(tmp_path, tmp_path / "show.yaml")
    assert not (tmp_path / "show.yaml").exists()
