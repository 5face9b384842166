"""Measures jobs one after another, and gives each one's row as soon as it is known."""

import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from benchmarks import page
from benchmarks.peers import Peer
from benchmarks.speed.operators import table, ways
from benchmarks.speed.operators.job import Job
from benchmarks.speed.operators.race import race
from benchmarks.speed.timing import Failed, Run, decoding, timed


def run(jobs: Sequence[Job], data: Path, scratch: Path, *, write: bool, quick: bool) -> None:
    print(page.line(table.HEADING), flush=True)
    for job in jobs:
        shutil.rmtree(own := scratch / job.name, ignore_errors=True)
        try:
            sizes = _measure(job, job.collection.folders(data, scratch), own, quick)
            row, more = table.row(job, *sizes), table.cpu(sizes)
        except (Failed, subprocess.TimeoutExpired) as failure:
            row, more = table.failed_row(job), str(failure)
        print(page.line([job.name, *row[1:]]), more, sep="\n", flush=True)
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
        api = None if quick else ways.api(job, folder, own)
        live = ways.live(job, folder, own) if job.plays and not quick else ()
        sizes.insert(0, table.Figures(floor, ours, raced, api, *live))
    return sizes


@cache
def _floor(folder: Path) -> Run:
    return timed(*decoding(folder / "images"), repeats=2)
