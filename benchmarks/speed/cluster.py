"""What an image costs on a cluster, from the difference between two sizes of collection."""

import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.speed.timing import EXHIBIT, frames_1080p, started, timed

DASK = [sys.executable, "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
COUNTS = 500, 5000


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    card = scratch / "scheduler.json"
    worker = [*DASK, "worker", "--scheduler-file", card, "--nthreads", 1, *LOOPBACK]
    with (
        started(*DASK, "scheduler", "--scheduler-file", card, "--port", 0, *LOOPBACK) as scheduler,
        started(*worker, "--nworkers", os.cpu_count()) as workers,
    ):
        while not card.exists():
            time.sleep(0.5)
        time.sleep(5)
        cluster = json.loads(card.read_text())["address"], scheduler.pid, workers.pid
        frames = [frames_1080p(data, scratch / "cluster", count) for count in COUNTS]
        yield from _costs("JPEGs of 1080p, `fit`", frames, [], *cluster)
        faces = [_copies(data / "congress", scratch / "cluster", count) for count in COUNTS]
        options = ["--align", "face", "--size", "600x750"]
        yield from _costs("portraits, `face` at 600x750", faces, options, *cluster)
    shutil.rmtree(scratch / "cluster")


def _costs(
    what: str, folders: list[Path], options: list[str], address: str, scheduler: int, workers: int
) -> Iterator[tuple[str, str, str]]:
    def average(folder: Path, name: str, *more: str):
        return timed(*EXHIBIT, "average", folder, "-o", folder.parent / name, *options, *more)

    average(folders[0], "shared.png", "--cluster", address)  # the workers import what they need
    figures = []
    for folder in folders:
        before = _cpu(workers), _cpu(scheduler)
        run = average(folder, "shared.png", "--cluster", address)
        spent = _cpu(workers) - before[0], _cpu(scheduler) - before[1]
        figures.append((*spent, run.cpu, run.megabytes))
    each = [1000 * (b - a) / (COUNTS[1] - COUNTS[0]) for a, b in zip(*figures, strict=True)]
    yield (
        f"Each of {COUNTS[1]:,} {what}",
        "",
        "workers {:.1f} ms, scheduler {:.2f} ms, the command {:.2f} ms and {:.1f} KB".format(*each),
    )
    alone = average(folders[1], "alone.png")
    pictures = {(folders[1].parent / name).read_bytes() for name in ("shared.png", "alone.png")}
    yield (
        "The same, against no cluster on the same cores",
        "the same picture",
        f"{'the same' if len(pictures) == 1 else 'another'} picture, "
        f"in {run.seconds / alone.seconds:.2f}x the time",
    )


def _cpu(process: int) -> float:
    family = [parent := psutil.Process(process), *parent.children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in family)


def _copies(source: Path, scratch: Path, count: int) -> Path:
    """Each is marked, so that none is a duplicate."""
    files, folder = sorted(source.glob("*.jpg")), scratch / f"{source.name}-{count}"
    folder.mkdir()
    for number in range(count):
        content = files[number % len(files)].read_bytes()
        (folder / f"{number:05}.jpg").write_bytes(content + b"%d" % number)
    return folder
