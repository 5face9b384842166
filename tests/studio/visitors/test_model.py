"""Random days at a kiosk, against a model that is a list of people."""

import random
from dataclasses import dataclass
from itertools import combinations

import pytest

from tests.studio.visitors.kiosk import Kiosk, seen

KEEP, BATCH, LAST = 15, 3, 6
WORKS = {"all": {}, "moods": {"by": "mood"}, "last": {"where": {"last": LAST}}}


@dataclass
class Person:
    number: int
    mood: str | None
    held: bool
    age: float = 0


class Model:
    def __init__(self):
        self.people = []

    def age(self, minutes):
        for person in self.people:
            person.age += minutes
        self.people = [each for each in self.people if not each.held or each.age < KEEP]

    def kept(self):
        return [each for each in self.people if each.age < KEEP]

    def wall(self):
        counted = [each for each in self.people if not each.held]
        everyone = [each.number for each in counted]
        moods = {mood: [e.number for e in counted if e.mood == mood] for mood in ("good", "long")}
        start = max(0, len(everyone) // BATCH * BATCH - LAST)
        works = {"all": {"": everyone}, "moods": moods, "last": {"": everyone[start:]}}
        return {
            work: {name: group for name, group in groups.items() if len(group) >= BATCH}
            for work, groups in works.items()
        }


@pytest.mark.parametrize("seed", range(4))
def test_the_store_agrees_with_a_list_of_people(tmp_path, seed):
    chance, approve = random.Random(seed), seed % 2 == 1
    kiosk, model = Kiosk(tmp_path, WORKS, min_group=BATCH, approve=approve), Model()
    wall, exports = kiosk.wall(), []
    weights = {"join": 9, "forget": 2, "approve": 8 * approve, "wait": 4, "export": 2}
    weights |= {"retry": 1, "restart": 1, "clock back": 1, "clock back unseen": 0.3}

    for number, event in enumerate(chance.choices([*weights], [*weights.values()], k=90)):
        someone = chance.choice(model.people[-6:]) if model.people else None
        if event == "join":
            model.people.append(Person(number, chance.choice(["good", "long", None]), approve))
            kiosk.join(number, mood=model.people[-1].mood)
        elif event == "retry" and someone:
            kiosk.join(someone.number)
        elif event == "forget" and someone:
            assert kiosk.forget(someone.number) == (someone.age < KEEP)
            if someone.age < KEEP:
                model.people.remove(someone)
        elif event == "approve" and someone:
            assert kiosk.book.approve(kiosk.tickets[someone.number].code, kiosk.now) == someone.held
            someone.held = False
        elif event == "wait":
            minutes = chance.choice([1, 3, 7, 7, 2000])
            kiosk.wait(minutes=minutes)
            model.age(minutes)
        elif event.startswith("clock back"):
            kiosk.wait(minutes=-chance.choice([1, 60, 100_000]))
            if event == "clock back unseen":
                wall = kiosk.wall()
                model.age(KEEP)
        elif event == "restart":
            wall = kiosk.wall()
        elif event == "export":
            exports += [set(group) for group in seen(kiosk.export()).values()]

        assert {work: seen(wall, work) for work in WORKS} == model.wall()
        assert kiosk.kept() == [kiosk.tickets[each.number].code for each in model.kept()]
        assert wall.census()[0] == sum(not each.held for each in model.people)
        assert len(list(kiosk.book.vault.files.folder.glob("*.picture"))) == len(model.kept())

    assert exports and all(len(each) % BATCH == 0 for each in exports)
    assert all(one == other or len(one ^ other) >= BATCH for one, other in combinations(exports, 2))
