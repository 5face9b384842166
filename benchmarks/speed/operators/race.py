"""Finds the quickest of a job's peers."""

import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.peers import Peer
from benchmarks.speed.operators.job import Job
from benchmarks.speed.timing import Failed, Run, timed

LIMIT = 4  # times exhibit's own time, after which a peer is stopped


@dataclass
class Race:
    winner: Peer | None = None
    run: Run | None = None
    """The winner's. None if every peer ran past the limit."""
    others: dict[Peer, str] = field(default_factory=dict)
    """What became of each: slower, missing or failed."""


def race(job: Job, peers: list[Peer], folder: Path, scratch: Path, ours: Run) -> Race:
    """A peer is stopped as soon as it cannot win."""
    found = Race()
    for peer in peers:
        if not peer.tool.is_installed():
            found.others[peer] = "missing"
            continue
        output = scratch / f"{peer.module}{job.suffix}"
        limit = found.run.seconds if found.run else LIMIT * ours.seconds
        found.others[peer] = "slower"
        try:
            run = timed(*peer.command(folder, output, job.collection.canvas), limit=limit)
            if not found.run or run.seconds < found.run.seconds:
                found.winner, found.run = peer, run
        except subprocess.TimeoutExpired:
            found.winner = found.winner or peer
        except Failed as failure:
            print(f"{peer.module}.{peer.function} failed: {failure}", flush=True)
            found.others[peer] = "failed"
    found.others.pop(found.winner, None)
    return found
