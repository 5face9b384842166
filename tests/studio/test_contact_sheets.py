import numpy as np
import pytest

from exhibit.studio.collection import contact_sheets
from exhibit.studio.originals import last_sheet
from tests.explored import scene, sheet_of, studio_of, write_scenes


@pytest.fixture(autouse=True)
def shelf(tmp_path, monkeypatch):
    monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(contact_sheets, "_AT_ONCE", 4)
    return tmp_path / "cache" / "sheets"


@pytest.fixture
def drawn(monkeypatch):
    calls, draw = [], contact_sheets.draw
    monkeypatch.setattr(contact_sheets, "draw", lambda *given: calls.append(1) or draw(*given))
    return calls


def test_each_row_holds_its_own_image_and_a_damaged_file_is_left_out(tmp_path):
    folder = write_scenes(tmp_path / "in", range(11))
    (folder / "10.png").write_bytes((folder / "10.png").read_bytes()[:2000])
    sheet, numbers = sheet_of(folder)
    assert sorted(numbers) == list(range(10))
    assert (sheet.thumbnails[..., :3] == [scene(number) for number in numbers]).all()
    is_warm = sheet.traits[0, 2] > 128  # CIELAB's b, in the top left cell
    assert (is_warm == (numbers % 3 == 0)).all()


def test_only_newcomers_are_drawn_and_the_sheet_equals_a_fresh_one(tmp_path, monkeypatch, drawn):
    sheet_of(write_scenes(tmp_path / "in", range(9)))
    sheet_of(tmp_path / "in")
    grown, _ = sheet_of(write_scenes(tmp_path / "in", [9]))
    assert len(drawn) == 10
    monkeypatch.setenv("EXHIBIT_CACHE", str(tmp_path / "other"))
    fresh, _ = sheet_of(tmp_path / "in")
    assert np.array_equal(grown.traits, fresh.traits)
    assert np.array_equal(grown.descriptors["shape"], fresh.descriptors["shape"])


def test_the_last_sheet_opens_without_its_folder_and_a_damaged_one_is_made_again(tmp_path, shelf):
    folder = write_scenes(tmp_path / "in", range(5))
    thumbnails = sheet_of(folder)[0].thumbnails.copy()
    with studio_of(folder) as studio:
        assert np.array_equal(last_sheet(studio.show, "s")[1].thumbnails, thumbnails)
        next(shelf.glob("*/thumbnails")).write_bytes(b"")
        assert last_sheet(studio.show, "s") is None
    assert np.array_equal(sheet_of(folder)[0].thumbnails, thumbnails)


def test_old_sheets_make_room(tmp_path, shelf, monkeypatch):
    monkeypatch.setattr("exhibit.store.bulk.MAX_FOLDER_BYTES", 0)
    for number in range(3):
        sheet_of(write_scenes(tmp_path / "in", [number]))
    assert len(list(shelf.iterdir())) == 1
