import threading

import pytest
from watchdog import events

from exhibit.live.watch import Watch
from exhibit.sources.folders import Stamp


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
