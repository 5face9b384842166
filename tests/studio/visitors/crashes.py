"""Kills processes that join, forget and fold, and then counts who is in the sums."""

import os
import random
import signal
import subprocess
import sys
import time
import traceback
from collections import Counter
from itertools import count
from pathlib import Path

from tests.studio.visitors.kiosk import HEIGHT, MONDAY, WIDTH, Kiosk, seen, settled

WORKS = {"all": {}, "moods": {"by": "mood"}}


def crash_repeatedly(folder, kills):
    """How many visitors were confirmed, how many of them are lost, and how many count twice."""
    command = [sys.executable, "-m", __name__, str(folder), str(kills)]
    said = subprocess.run(
        command, cwd=Path(__file__).parents[3], stdout=subprocess.PIPE, check=True
    )
    last = int(said.stdout)
    kiosk = Kiosk(folder, WORKS, MONDAY.replace(year=2040))
    wall = kiosk.wall()
    present = Counter(seen(wall)[""])
    assert seen(wall, "moods") == {"good": seen(wall)[""]}
    assert wall.census()[0] == present.total() and not kiosk.kept()
    with kiosk.book.vault.reading() as register:
        assert {file.stem for file in kiosk.book.vault.files.folder.iterdir()} == {
            *register.seals()
        }
    confirmed = Counter(number % (WIDTH * HEIGHT) for number in range(last + 1) if _stays(number))
    return confirmed.total(), (confirmed - present).total(), (present - confirmed).total()


def _stays(number):
    return number % 7 != 3


def _serve(folder, numbers, confirm):
    """Begins with the visit that was cut short, as a kiosk would."""
    kiosk, wall = Kiosk(folder, WORKS), None
    for number in numbers:
        kiosk.now = MONDAY
        kiosk.wait(minutes=4 * number)
        wall = wall or kiosk.wall()
        kiosk.join(number, mood="good")
        if not _stays(number):
            kiosk.forget(number)
        confirm(number)
        settled(wall) if number % 2 else wall.step()


def main(folder, kills):
    chance, started = random.Random(0), time.monotonic()
    _serve(folder, range(10), lambda number: None)
    pace, following = (time.monotonic() - started) / 10, 10
    for _ in range(kills):
        heard, told = os.pipe()
        if not (child := os.fork()):
            try:
                _serve(folder, count(following), lambda n, to=told: os.write(to, b"%d " % n))
            finally:
                traceback.print_exc()
                os._exit(1)
        os.close(told)
        time.sleep(chance.uniform(0, 4 * pace))
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        with os.fdopen(heard) as pipe:
            following += len(pipe.read().split())
    _serve(folder, [following], lambda number: print(number))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
