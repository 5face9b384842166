"""The engine alone, with a list for a wall."""

import threading
from datetime import datetime, timedelta

import cv2
import numpy as np
import pytest

from exhibit import make_show
from exhibit.live import engine, setbacks
from exhibit.live.reloading import Reloader
from exhibit.store.data import DataFolder
from exhibit.studio.workshop import Guard
from tests.gallery import until
from tests.studio.visitors.kiosk import Kiosk, written


class Wall:
    def __init__(self):
        self.stirred, self.counts = threading.Event(), {}

    def beat(self, *progress):
        pass

    def received(self):
        return ()

    def send(self, news):
        for hanging in news.changed.values():
            self.counts[news.work] = hanging.count


@pytest.mark.parametrize("damaged", ["sealed/*.value", "register.sqlite"])
def test_damaged_visitors_are_reported_and_the_other_works_go_on(tmp_path, monkeypatch, damaged):
    monkeypatch.setattr(setbacks, "_PAUSE", 0.1)
    kiosk = Kiosk(tmp_path / "data", start=datetime.now() - timedelta(hours=1))
    kiosk.join(*range(5))
    kiosk.wait(hours=1)
    kiosk.export()
    (file,) = kiosk.book.vault.folder.glob(damaged)
    sound = file.read_bytes()
    file.write_bytes(b"torn" * 999)

    cv2.imwrite(str(tmp_path / "a.png"), np.zeros((8, 8), np.uint8))
    given = written({"all": {"series": "us"}, "other": {"series": "files"}})
    given["series"]["files"] = str(tmp_path / "a.png")
    show, data, wall = make_show(given), DataFolder(kiosk.folder), Wall()
    running = engine.Engine(wall, show, data, (64, 40), Guard(), Reloader(show, data))

    def problems():
        while running.turn():
            pass
        return data.read("status").get("problems")

    until(lambda: problems() and "other" in wall.counts)
    assert "damaged" in problems()[0] and wall.counts == {"other": 1}
    file.write_bytes(sound)
    until(lambda: problems() == [] and wall.counts == {"other": 1, "all": 5})
    running._studio.workshop.close()


@pytest.mark.parametrize(("name", "counted"), [("renamed", 1), ("us", 2)])
def test_pictures_go_on_time_even_if_their_series_leaves_the_show(tmp_path, name, counted):
    kiosk = Kiosk(tmp_path, start=datetime.now() - timedelta(minutes=20))
    kiosk.join(0)
    kiosk.wait(minutes=10)
    kiosk.join(1)
    show, data = make_show({"series": {name: written()["series"]["us"]}}), DataFolder(tmp_path)
    running = engine.Engine(Wall(), show, data, (64, 40), Guard(), Reloader(show, data))
    while running.turn():
        pass
    running._studio.workshop.close()
    assert kiosk.kept() == [kiosk.tickets[1].code]
    assert len(list(kiosk.book.vault.files.folder.glob("*.picture"))) == 1
    assert kiosk.book.count() == counted
