"""Measures jobs one after another, and gives each one's row as soon as it is known."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from benchmarks import page
from benchmarks.peers import Peer
from benchmarks.speed.operators import table, ways
from benchmarks.speed.operators.job import Job
from benchmarks.speed.operators.race import race
from benchmarks.speed.timing import Run, decoding, timed


def run(jobs: Sequence[Job], data: Path, scratch: Path, *, write: bool, quick: bool) -> None:
    print(page.line(table.HEADING), flush=True)
    for job in jobs:
        shutil.rmtree(own := scratch / job.name, ignore_errors=True)
        row, cpu = table.failed_row(job), ""
        with _surviving(job, "as a command"):
            sizes = _measure(job, job.collection.folders(data, scratch), own, quick)
            row, cpu = table.row(job, *sizes), table.cpu(sizes)
        print(page.line([job.name, *row[1:]]), cpu, sep="\n", flush=True)
        if write:
            table.write(job, row)


def _measure(job: Job, folders: list[Path], scratch: Path, quick: bool) -> list[table.Figures]:
    """The peers race on the large collection, and only its winner runs on the small one."""
    peers, sizes = [Peer(*name.split(".")) for name in job.peers.split()], []
    for folder in reversed(folders):
        (own := scratch / folder.name).mkdir(parents=True)
        floor, ours = _floor(folder), ways.command(job, folder, own)
        raced = race(job, peers, folder, own, ours)
        peers = [raced.winner] if raced.winner else []
        sizes.insert(0, figures := table.Figures(floor, ours, raced))
        if not quick:
            with _surviving(job, "in the API"):
                figures.api = table.FAILED
                figures.api = ways.api(job, folder, own)
        if job.plays and not quick:
            with _surviving(job, "on the wall"):
                figures.wall = table.FAILED
                figures.wall, figures.newcomer = ways.live(job, folder, own)
    return sizes


@contextmanager
def _surviving(job: Job, where: str) -> Iterator[None]:
    try:
        yield
    except Exception as failure:
        print(f"{job.name} failed {where}. {type(failure).__name__}: {failure}", flush=True)


@cache
def _floor(folder: Path) -> Run:
    return timed(*decoding(folder / "images"), repeats=2)
