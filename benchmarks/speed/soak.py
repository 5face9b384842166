"""Half an hour of real time at the kiosk, with visitors joining and being folded throughout."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.speed.kiosk import rehearsal
from tests.gallery import gallery

MINUTES = 30
_WINDOW = 5  # minutes


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    samples = []
    with gallery(rehearsal(data, scratch / "soak", "auto"), (1280, 720)) as room:
        room.play().reach("invite")
        for _ in range(MINUTES * 6):
            time.sleep(10)
            used = [
                (each.memory_info().rss / 1e6, each.num_fds(), each.num_threads())
                for each in room.children()
            ]
            samples.append(np.sum(used, axis=0))
        joined = room.series("visitors")["count"]
        restarts = (room.data / "exhibit.log").read_text().count("restarting")
    early = np.median(samples[_WINDOW * 6 : _WINDOW * 12], axis=0)
    late = np.median(samples[-_WINDOW * 6 :], axis=0)
    yield (
        f"{MINUTES} real minutes: visitors who joined, and restarts",
        "",
        f"{joined}, and {restarts}",
    )
    for what, before, after in zip(
        ("Memory (MB)", "Open files", "Threads"), early, late, strict=True
    ):
        yield (
            f"{what}, median of minutes 5 to 10 and 25 to 30",
            "flat",
            f"{before:.0f} and {after:.0f}",
        )
