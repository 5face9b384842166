"""A kiosk with no camera, whose visitors can be read back from any sums.

Visitor n is a dark frame with the nth pixel white, so a group's sums say exactly who is in it.
"""

from datetime import datetime, timedelta

import numpy as np

from exhibit.combine.moments import MOMENTS
from exhibit.core.geometry import to_canvas
from exhibit.core.placement import Placement
from exhibit.show.loading import make_show
from exhibit.store.data import DataFolder
from exhibit.studio.visitors import Guestbook, WallData
from exhibit.studio.visitors.crowd import Crowd
from exhibit.studio.visitors.present import Present
from exhibit.studio.visitors.summing import Summing

SIZE = WIDTH, HEIGHT = 32, 40
MONDAY = datetime(2026, 3, 2, 10)
MOOD = {"mood": {"question": "How was your day?", "answers": ["good", "long"]}}


def written(works=None, **series):
    base = {"camera": "0", "align": {"face": {"warp": "eyes"}}, "master": "32x40", "ask": MOOD}
    return {"series": {"us": base | series}, "works": works or {"all": {}}}


def frame_of(number):
    frame = np.zeros((HEIGHT * WIDTH, 3), np.uint8)
    frame[number % len(frame)] = 255
    return frame.reshape(HEIGHT, WIDTH, 3)


def members(standing):
    sums = standing.group().sums
    times = np.rint(sums.mean()[..., 0].ravel() * sums.count).astype(int)
    assert times.sum() == sums.count == standing.count
    return np.repeat(np.arange(len(times)), times).tolist()


def settled(crowd):
    crowd.look()
    while crowd.step():
        pass
    return crowd


def seen(crowd, work="all"):
    return {each.name: members(each) for each in settled(crowd).groups(work)}


class Kiosk:
    def __init__(self, folder, works=None, start=MONDAY, **series):
        self.show, self.folder, self.now = make_show(written(works, **series)), folder, start
        self.book = Guestbook(self.show, "us", DataFolder(folder))
        self.tickets = {}

    def join(self, *numbers, mood=None, smile=0.0, frame=None, feather=0):
        for number in numbers:
            placement = Placement(to_canvas(SIZE), feather=feather, fields={"smile": smile})
            pixels = frame_of(number) if frame is None else frame
            answers = {"mood": mood} if mood else {}
            self.tickets[number] = self.book.join(pixels, placement, answers, self.now, str(number))

    def forget(self, number):
        return self.book.forget(self.tickets[number].code)

    def wait(self, **time):
        self.now += timedelta(**time)

    def wall(self):
        return self._crowd(WallData(self.folder))

    def export(self):
        return self._crowd(DataFolder(self.folder))

    def _crowd(self, data):
        return Crowd(self.show, "us", None, True, data, clock=lambda: self.now.timestamp())

    def kept(self):
        with self.book.vault.reading() as register:
            return [each.ticket.code for each in register.kept()]

    def every_sum(self):
        """Each moment of each batch of each group, as it would be stored."""
        present, summing = Present(self.book), Summing(self.book, 100)
        present.refresh()
        return {
            (text, label, part.start, moment): summing.sums_of(part, moment).packed()
            for text, division in present.at(self.now.timestamp()).items()
            for label, group in division.groups.items()
            for part in group.parts
            for moment in MOMENTS
        }
