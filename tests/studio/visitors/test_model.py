"""Random days at a kiosk, against a model that is a list of people.

The wall may be stopped or behind, the clock may jump either way at any moment, and any number of
things may happen between two looks.
"""

import random
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import combinations

import pytest

from tests.studio.visitors.kiosk import Kiosk, members, settled

KEEP, HOUR, BATCH, LAST = timedelta(minutes=15), timedelta(hours=1), 3, 6
WORKS = {
    "all": {},
    "moods": {"by": "mood"},
    "last": {"where": {"last": LAST}},
    "today": {"where": {"date": "today"}},
    "hour": {"where": {"within": "1h"}},
}


@dataclass
class Person:
    number: int
    mood: str | None
    held: bool
    joined: datetime
    age: timedelta = timedelta()
    is_kept: bool = True
    is_before_a_jump_back: bool = False


class Model:
    def __init__(self, now):
        self.people, self.clock = [], now

    def read_clock(self, now, *, opening=False):
        """A process that opens the series to an earlier time cannot tell how long it was shut."""
        passed = now - self.clock if now >= self.clock else KEEP * opening
        self.clock = now
        for person in self.people:
            person.age += passed

    def fold(self):
        self.people = [each for each in self.people if not each.held or each.age < KEEP]
        for person in self.people:
            person.is_kept = person.age < KEEP

    def counted(self, test=lambda person: True):
        return [each.number for each in self.people if not each.held and test(each)]

    def check(self, shown):
        everyone = self.counted()
        moods = {mood: self.counted(lambda e, m=mood: e.mood == m) for mood in ("good", "long")}
        last = everyone[max(0, len(everyone) // BATCH * BATCH - LAST) :]
        for work, groups in {"all": {"": everyone}, "moods": moods, "last": {"": last}}.items():
            assert shown[work] == {name: g for name, g in groups.items() if len(g) >= BATCH}

        # Whoever has left a window does not return to it with the clock.
        surely = set(self.counted(lambda each: not each.is_before_a_jump_back))
        today = set(self.counted(lambda each: each.joined.date() == self.clock.date()))
        recent = set(self.counted(lambda each: abs(self.clock - each.joined) <= HOUR))
        for work, least, most in ("today", today, today), ("hour", recent, set(everyone)):
            group = shown[work].get("", [])
            assert len(set(group)) == len(group) and set(group) <= most
            assert set(group) >= least & surely if group else len(least & surely) < BATCH
        near = self.counted(lambda each: abs(self.clock - each.joined) <= 1.1 * HOUR)
        assert len(surely.intersection(shown["hour"].get("", ())) - set(near)) < BATCH


class Day:
    def __init__(self, folder, seed):
        self.chance, self.approves = random.Random(seed), seed % 3 == 1
        self.kiosk = Kiosk(folder, WORKS, min_group=BATCH, approve=self.approves)
        self.model, self.wall = Model(self.kiosk.now), self.kiosk.wall()
        self.exports = defaultdict(list)

    def someone(self):
        return self.chance.choice(self.model.people[-6:] or [None])

    def join(self):
        number, mood = len(self.kiosk.tickets), self.chance.choice(["good", "long", None])
        self.model.read_clock(self.kiosk.now)
        self.model.people.append(Person(number, mood, self.approves, self.kiosk.now))
        self.kiosk.join(number, mood=mood)

    def retry(self):
        """Even of someone who has since been forgotten."""
        if self.kiosk.tickets:
            self.kiosk.join(self.chance.choice(list(self.kiosk.tickets)[-6:]))

    def forget(self):
        if person := self.someone():
            assert self.kiosk.forget(person.number) == person.is_kept
            if person.is_kept:
                self.model.people.remove(person)

    def forget_latest(self):
        kept = [each for each in self.model.people if each.is_kept]
        assert self.kiosk.book.forget(None) == bool(kept)
        if kept:
            self.model.people.remove(kept[-1])

    def approve(self):
        if person := self.someone():
            self.model.read_clock(self.kiosk.now)
            waits, code = person.held and person.age < KEEP, self.kiosk.tickets[person.number].code
            assert self.kiosk.book.approve(code, self.kiosk.now) == waits
            person.held &= not waits

    def wait(self):
        """Or a jump forward, which no program can tell from it."""
        self.kiosk.wait(minutes=self.chance.choice([1, 1, 3, 3, 7, 7, 40, 2000]))

    def jump_back(self):
        self.kiosk.wait(minutes=-self.chance.choice([1, 5, 60, 700, 100_000]))
        for person in self.model.people:
            person.is_before_a_jump_back = True

    def restart(self):
        self.wall = self.kiosk.wall()
        self.look(opening=True)

    def export(self):
        shown = self.shown(self.kiosk.export(), opening=True)
        for work, groups in shown.items():
            for name, group in groups.items():
                assert len(group) % BATCH == 0 and set(group) <= set(self.model.counted())
                self.exports[work, name].append(set(group))

    def look(self, opening=False):
        self.model.check(self.shown(self.wall, opening))

    def shown(self, crowd, opening):
        kiosk, model = self.kiosk, self.model
        model.read_clock(kiosk.now, opening=opening)
        model.fold()
        settled(crowd)
        kept = [kiosk.tickets[each.number].code for each in model.people if each.is_kept]
        assert kiosk.kept() == kept and crowd.census()[0] == len(model.counted())
        assert len(list(kiosk.book.vault.files.folder.glob("*.picture"))) == len(kept)
        return {work: {each.name: members(each) for each in crowd.groups(work)} for work in WORKS}


@pytest.mark.parametrize("seed", range(5))
def test_the_store_agrees_with_a_list_of_people(tmp_path, seed):
    day = Day(tmp_path, seed)
    weights = {day.join: 12, day.retry: 1, day.approve: 12 * day.approves}
    weights |= {day.forget: 2, day.forget_latest: 0.5, day.wait: 5, day.jump_back: seed % 4}
    weights |= {day.look: 6, day.restart: 1, day.export: 2}
    for event in day.chance.choices([*weights], [*weights.values()], k=120):
        event()
    day.look()

    assert day.exports
    for versions in day.exports.values():
        assert all(a == b or len(a ^ b) >= BATCH for a, b in combinations(versions, 2))
