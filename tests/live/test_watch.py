import errno
import shutil
import threading

import pytest
from watchdog import events

from exhibit.live.watch import Watch
from exhibit.sources.folders import Stamp
from tests.gallery import until


@pytest.fixture
def watch(tmp_path):
    watch = Watch(threading.Event(), tmp_path / "show.data")
    watch.begin_look(0)
    watch.end_look(0)
    yield watch
    watch.close()


def is_whole(watch, now, size):
    watch.begin_look(now)
    whole = watch.is_whole("a.jpg", Stamp(size, 0, 0))
    watch.end_look(now)
    return whole


def test_with_no_events_a_file_is_whole_once_it_stops_growing(watch):
    seen = [is_whole(watch, now, size) for now, size in [(2, 10), (3, 20), (3.1, 20), (3.5, 20)]]
    assert seen == [False, False, False, True]


def test_a_closed_file_is_whole_at_once(watch):
    assert not watch.is_due(1)
    watch.on_any_event(events.FileClosedEvent("a.jpg"))
    assert watch.is_due(1) and is_whole(watch, 1, 10)


def test_a_timed_look_stands_behind_the_events(watch):
    assert watch.is_due(2.1)


def test_after_lost_events_no_file_is_known_to_be_closed(watch):
    watch.on_any_event(events.FileClosedEvent("a.jpg"))
    watch.on_any_event(events.EventsLostEvent("."))
    assert not is_whole(watch, 1, 10)


@pytest.mark.parametrize("name", ["link", "show.database"])
def test_a_linked_or_remade_folder_is_heard_and_our_own_reading_is_not(tmp_path, name):
    (tmp_path / "link").symlink_to(real := tmp_path / "show.database")
    watch = Watch(stirred := threading.Event(), tmp_path / "show.data")
    file = tmp_path / name / "a.jpg"
    for _ in ("made", "made again"):
        real.mkdir()
        watch.follow([tmp_path / name])
        file.write_bytes(b"a")
        until(lambda: watch._closed.pop(str(file), False), 10)
        stirred.wait(0.1)
        stirred.clear()
        assert file.read_bytes() and not stirred.wait(0.1)
        shutil.rmtree(real)
        until(lambda: not any(each.is_alive() for each in watch._observer.emitters), 10)
    watch.close()


def test_the_systems_limit_on_watches_is_told_once(watch, tmp_path, monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    monkeypatch.setattr(watch._observer, "schedule", refuse)
    for _ in range(3):
        watch.follow([tmp_path])
    assert caplog.text.count("watch limit") == 1
