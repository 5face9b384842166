import numpy as np

from exhibit.combine.bands import release
from exhibit.core.draw import Layer
from exhibit.studio.workshop import scratch
from tests.combine.layered import noise


def test_a_shelved_layer_comes_back_by_rows():
    (pixels,), (weight,) = noise(1, depth=np.uint16), noise(1, (13, 17))
    found = scratch.Scratch().shelve(Layer(pixels, weight)).rows(slice(3, 9))
    assert np.array_equal(found.pixels, pixels[3:9]) and np.array_equal(found.weight, weight[3:9])


def test_the_room_of_a_dropped_layer_is_used_again():
    room, (kept, *passing) = scratch.Scratch(), noise(20)
    shelved = room.shelve(Layer(kept))
    assert len({room.shelve(Layer(each)).pixels.offset for each in passing}) == 1
    assert np.array_equal(shelved.rows(slice(None)).pixels, kept)


def test_canvases_past_the_budget_lie_on_disk_and_survive_release(monkeypatch):
    monkeypatch.setattr(scratch, "MEMORY_FOR_CANVASES", 15_000)
    room = scratch.Scratch()
    first, second = (room.blank((100, 100), np.uint8) for _ in range(2))
    assert not isinstance(first, np.memmap) and isinstance(second, np.memmap)
    second[40] = 7
    release(first, second[10:])
    assert second.sum() == 700
    del first
    assert not isinstance(room.blank((100, 100), np.uint8), np.memmap)
