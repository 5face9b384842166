"""The visitors' store: crashes, the cost of a newcomer, and ninety days on a simulated clock."""

import random
import statistics
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import cv2
import numpy as np
import psutil

from exhibit.align.aligner import Hints
from exhibit.combine.moments import MOMENTS
from exhibit.core.pixels import Loaded
from exhibit.show.loading import make_show
from exhibit.store.visitors.sealed import Seal
from exhibit.studio.studio import Studio
from exhibit.studio.visitors import Guestbook, WallData
from exhibit.studio.visitors.batches import Batches, Part
from exhibit.studio.visitors.folding import save, stored_ledger
from exhibit.studio.visitors.overlap import Overlap
from exhibit.studio.visitors.recipe import EVERYONE
from exhibit.studio.visitors.sums import VisitorSums
from tests.studio.visitors.crashes import crash_repeatedly
from tests.studio.visitors.kiosk import Kiosk, settled

KILLS = 200
DAYS = 90
VISITORS_A_DAY = 6
WORKS = {
    "all": {},
    "today": {"where": {"date": "today"}},
    "hour": {"where": {"within": "1h"}},
    "last": {"where": {"last": 20}},
    "days": {"by": "weekday"},
    "moods": {"by": "mood"},
}


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    confirmed, lost, doubled = crash_repeatedly(scratch / "crashes", KILLS)
    yield (
        f"Visitors after {KILLS} kills at random moments",
        "none lost or counted twice",
        f"{lost} lost and {doubled} counted twice, of {confirmed:,} confirmed",
    )
    yield from _newcomers(data, scratch)
    yield from _ninety_days(scratch)


def _newcomers(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    """From a located face to the new average's pixels, in turns at each size of crowd."""
    show = make_show({"series": {"us": {"camera": "0"}}})
    face, folders = (
        show.series["us"].align,
        {n: WallData(scratch / f"of-{n}") for n in (10, 100_000)},
    )
    books = {count: Guestbook(show, "us", folder) for count, folder in folders.items()}
    frames = [
        cv2.imread(str(file))[..., ::-1].copy()
        for file in sorted(data.glob("london/**/*.jpg"))[:12]
    ]
    places = [face.place(face.locate(Loaded(f), Hints())[0], books[10].reference) for f in frames]
    times: dict[int, list[float]] = {count: [] for count in books}
    studios = {}
    for count, book in books.items():
        _fill(book, frames[0], places[0], count)
        studios[count] = Studio(show, (1920, 1080), data=folders[count], live=True)
        list(studios[count].composites())
    for number, (frame, placement) in enumerate(zip(frames, places, strict=True)):
        for count, studio in studios.items():
            started = time.perf_counter()
            books[count].join(frame, placement, {}, datetime.now(), str(number))
            (composite,) = studio.composites()
            composite.pixels()
            times[count].append(time.perf_counter() - started)
            assert composite.count == count + number + 1
    few, many = (statistics.median(each) for each in times.values())
    yield "A newcomer into the average, at 1080p", "150 ms", f"{1000 * few:.0f} ms"
    yield "The same at 100,000 visitors, against 10", "1x", f"{many / few:.2f}x"


def _fill(book: Guestbook, frame: np.ndarray, placement: object, count: int) -> None:
    """Stores the sums that so many visitors with one face would leave."""
    book.join(frame, placement, {}, datetime.now(), "first")
    with book.vault.writing() as register:
        first, seal = register.latest(), Seal.new()
        layer = book.portrait(first).drawn(book.canvas.size)
        for moment in MOMENTS:
            one = VisitorSums.of(moment, layer, placement.shape)
            arrays = {name: getattr(one, name) for name in ("total", "uncovered", "shape")}
            many = {
                name: array.astype(np.int64 if name == "shape" else np.uint64) * count
                for name, array in arrays.items()
                if array is not None
            }
            book.vault.files.write(seal, moment, replace(one, count=count, **many).packed())
        ledger = stored_ledger(register)
        part = Part(0, count, count, 1, 1, first.joined, (seal.name,))
        ledger[EVERYONE].groups[""] = Batches(None, count, 1, (part,))
        register.strike([first])
        register.set_note("count", count)
        save(register, ledger, Overlap(), [seal])


def _ninety_days(scratch: Path) -> Iterator[tuple[str, str, str]]:
    kiosk, chance, process = (
        Kiosk(scratch / "ninety", WORKS, min_group=3),
        random.Random(0),
        psutil.Process(),
    )
    wall, samples = kiosk.wall(), []
    for day in range(DAYS):
        opening = kiosk.now
        for number in range(day * VISITORS_A_DAY, (day + 1) * VISITORS_A_DAY):
            kiosk.wait(minutes=chance.randrange(8))
            kiosk.join(number, mood=chance.choice(["good", "long", None]))
            if chance.random() < 0.1:
                kiosk.forget(number)
            settled(wall)
            for standing in wall.groups(chance.choice([*WORKS])):
                standing.group()
        kiosk.now = opening + timedelta(days=1)
        settled(wall)
        disk = sum(file.stat().st_size for file in kiosk.folder.rglob("*"))
        samples.append(
            (process.memory_info().rss, process.num_fds(), threading.active_count(), disk)
        )
    early, late = np.max(samples[15:30], axis=0), np.max(samples[-15:], axis=0)
    yield (
        f"Days 76 to {DAYS} against 16 to 30, with {kiosk.book.count():,} visitors",
        "flat",
        f"memory {late[0] / early[0]:.2f}x, open files {late[1]} against {early[1]}, "
        f"threads {late[2]} against {early[2]}, disk {late[3] / early[3]:.2f}x",
    )
