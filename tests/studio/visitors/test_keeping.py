import io
import json
import random
import zipfile
from datetime import datetime, timedelta
from itertools import combinations

import cv2
import numpy as np
import pytest
import yaml
from typer.testing import CliRunner

from exhibit.cli.keeping import commands
from exhibit.core.errors import ExhibitError, Mistake
from exhibit.output.edition import freeze
from exhibit.output.rendering import render
from exhibit.show.loading import make_show
from exhibit.store.data import DataFolder
from exhibit.studio.visitors import crowd
from exhibit.studio.visitors.keeping import backup, forget, forget_everyone, forget_unused, restore
from tests.studio.visitors.kiosk import Kiosk, seen, written


def kiosk_at(folder, works=None, ago=0, **series):
    """With a show file, and on the real clock, as the commands are."""
    folder.mkdir(exist_ok=True)
    start = datetime.now() - timedelta(minutes=ago)
    kiosk = Kiosk(folder / "show.data", works, start, **series)
    kiosk.file = folder / "show.yaml"
    kiosk.file.write_text(yaml.safe_dump(written(works, **series)))
    return kiosk


def run(*words):
    return CliRunner().invoke(commands, list(map(str, words)), catch_exceptions=False).output


def test_the_forget_command(tmp_path):
    kiosk = kiosk_at(tmp_path, ago=20)
    kiosk.join(0)
    kiosk.wait(minutes=20)
    kiosk.join(*range(1, 7))
    (slides := DataFolder(kiosk.folder).slides).mkdir()
    with pytest.raises(ExhibitError, match="already been erased"):
        run("forget", kiosk.file, kiosk.tickets[0].code)
    code = kiosk.tickets[2].code.lower()
    assert run("forget", kiosk.file, code[:3], code[3:]) == "Erased 1 visitor\n"
    run("forget", kiosk.file, "--last")
    assert seen(kiosk.wall()) == {"": [0, 1, 3, 4, 5]} and not slides.exists()
    for words in [(), ("--last", "--all"), ("--all",)]:
        with pytest.raises(Mistake):
            run("forget", kiosk.file, *words)
    assert run("forget", kiosk.file, "--all", "--yes") == "Erased 5 visitors\n"
    assert not list(kiosk.book.vault.files.folder.iterdir())
    Kiosk(kiosk.folder, master="64x80").join(0)


def test_an_edit_to_the_show_never_blocks_a_removal(tmp_path):
    kiosk = kiosk_at(tmp_path)
    kiosk.join(0)
    assert forget(make_show(written(master="64x80")), kiosk.tickets[0].code, data=kiosk.folder)


def test_forgetting_reaches_a_series_that_has_left_the_show(tmp_path):
    kiosk, other = kiosk_at(tmp_path), make_show({"series": {"files": "."}})
    kiosk.join(0, 1, 2)
    assert forget(other, kiosk.tickets[0].code, data=kiosk.folder)
    assert forget_everyone(other, data=kiosk.folder) == 2
    assert not list(kiosk.book.vault.files.folder.iterdir())


def test_unused_groups_are_erased_only_when_asked(tmp_path):
    kiosk = kiosk_at(tmp_path, {"moods": {"by": "mood"}}, keep="0")
    kiosk.join(*range(5), mood="good")
    kiosk.export()
    assert forget_unused(kiosk.file) == 0
    assert forget_unused(make_show(written()), data=kiosk.folder) == 1
    later = Kiosk(kiosk.folder, {"all": {}, "moods": {"by": "mood"}}, kiosk.now)
    assert (seen(later.wall()), seen(later.wall(), "moods")) == ({"": [0, 1, 2, 3, 4]}, {})


def test_a_backup_restores_on_another_machine_and_carries_on(tmp_path):
    works = {"all": {}, "moods": {"by": "mood"}, "kinds": {"by": {"clusters": 1}}}
    kiosk = kiosk_at(tmp_path / "here", works, ago=60)
    kiosk.join(*range(6), mood="good")
    kiosk.wait(minutes=60)
    kiosk.join(*range(6, 12), mood="good")
    assert "saved 10 visitors" in run("backup", kiosk.file, "-o", tmp_path / "b.zip")

    other = kiosk_at(tmp_path / "there", works)
    assert run("restore", other.file, tmp_path / "b.zip") == "us: restored 10 visitors\n"
    other.join(*range(20, 25), mood="good")
    other.wait(hours=1)
    export = other.export()
    for work in works:
        assert list(seen(export, work).values()) == [[*range(10), *range(20, 25)]]


@pytest.mark.parametrize("keep", ["15min", "forever"])
def test_restoring_while_playing_destroys_nothing_and_counts_nobody_twice(tmp_path, keep):
    kiosk = kiosk_at(tmp_path, keep=keep)
    wall = kiosk.wall()
    kiosk.join(*range(7))
    backup(kiosk.file, tmp_path / "b.zip")
    kiosk.join(7)
    restored = restore(kiosk.file, tmp_path / "b.zip")
    assert seen(wall) == {"": list(range(8))} and wall.census()[0] == 8
    assert kiosk.forget(6) and not kiosk.forget(0)
    aside = Kiosk(restored.set_aside, start=kiosk.now, keep=keep)
    assert seen(aside.wall()) == {"": list(range(5))} and aside.book.count() == 5
    assert len(aside.kept()) == (5 if keep == "forever" else 0)


def test_a_damaged_register_is_set_aside_by_a_restore(tmp_path):
    kiosk = kiosk_at(tmp_path)
    kiosk.join(*range(5))
    backup(kiosk.file, tmp_path / "b.zip")
    (kiosk.book.vault.folder / "register.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(ExhibitError, match="Restore a backup"):
        kiosk.wall()
    aside = restore(kiosk.file, tmp_path / "b.zip").set_aside
    assert seen(kiosk.wall()) == {"": list(range(5))}
    assert next(aside.rglob("register.sqlite")).read_bytes().startswith(b"not a database")


def test_wrong_files_change_nothing(tmp_path):
    kiosk = kiosk_at(tmp_path)
    kiosk.join(*range(5))
    backup(kiosk.file, file := tmp_path / "b.zip")
    with pytest.raises(Mistake, match="is not a backup"):
        backup(kiosk.file, kiosk.file)
    with pytest.raises(Mistake, match="`master: 32x40`"):
        restore(make_show(written(master="64x80")), file, data=kiosk.folder)
    with pytest.raises(Mistake, match="holds 5 visitors, and the data folder only 0"):
        backup(kiosk_at(tmp_path / "lost").file, file)
    content = file.read_bytes()
    for spoiled in [content[:-30], content[:200] + b"\xff\xfe" + content[202:], b""]:
        file.write_bytes(spoiled)
        with pytest.raises(ExhibitError, match=r"damaged|not a backup"):
            restore(kiosk.file, file)
    assert len(kiosk.kept()) == 5 and not list(kiosk.folder.glob("before*"))


@pytest.mark.parametrize("seed", range(5))
def test_no_subtraction_within_a_backup_comes_down_to_a_few_people(tmp_path, seed):
    works = {
        "moods": {"by": "mood"},
        "grins": {"by": {"field": {"name": "smile", "bins": [0, 0.5, 1]}}},
        "last": {"where": {"last": 9}},
    }
    chance, kiosk = random.Random(seed), kiosk_at(tmp_path, works, ago=40, min_group=3)
    for number in range(count := 19 + 3 * seed):
        kiosk.join(number, mood=chance.choice(["good", "long"]), smile=chance.random())
        kiosk.wait(minutes=1)
    backup(kiosk.file, tmp_path / "b.zip")

    with zipfile.ZipFile(tmp_path / "b.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".value.npz")]
        totals = [np.load(io.BytesIO(archive.read(name)))["total0"] for name in names]
    groups = np.array([total[..., 0].ravel()[:count] > 0 for total in totals], int)
    assert len(groups) >= 4
    # Some combination holds only these two, if leaving them out makes the groups less independent.
    rank = np.linalg.matrix_rank(groups)
    for few in combinations(range(count), 2):
        assert np.linalg.matrix_rank(np.delete(groups, few, axis=1)) == rank


def test_an_edition_renders_the_same_later_and_at_any_size(tmp_path, monkeypatch):
    kiosk = kiosk_at(tmp_path, {"all": {}, "recent": {"where": {"within": "1h"}}})
    kiosk.join(*range(6))
    edition = freeze(kiosk.file)
    assert edition.folder.name.startswith(f"show-{datetime.now():%Y}")
    assert freeze(kiosk.file).folder != edition.folder
    pictures = json.loads((edition.folder / "report.json").read_text())["pictures"]
    assert [(each["work"], each["count"]) for each in pictures] == [("all", 5), ("recent", 5)]

    kiosk.join(*range(6, 12))
    monkeypatch.setattr(crowd.Crowd, "_now", lambda self: datetime(2040, 1, 1).timestamp())
    render(edition.folder / "edition.yaml", tmp_path / "again", format="tif")
    render(edition.folder / "edition.yaml", tmp_path / "large", ["recent"], size="320x400")
    stills = [
        cv2.imread(str(each / "recent.tif"), -1) for each in (edition.folder, tmp_path / "again")
    ]
    assert np.array_equal(*stills)
    assert cv2.imread(str(tmp_path / "large" / "recent.png")).shape == (400, 320, 3)


def test_too_few_visitors_make_no_edition(tmp_path):
    kiosk = kiosk_at(tmp_path)
    kiosk.join(0, 1)
    with pytest.raises(ExhibitError):
        freeze(kiosk.file, tmp_path / "editions")
    assert not list((tmp_path / "editions").iterdir())
