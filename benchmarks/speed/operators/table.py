"""A job's figures as a row, with each missed goal in bold. A cell reads small / large."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from benchmarks import page
from benchmarks.speed.operators.collections import GROWTH
from benchmarks.speed.operators.job import Job
from benchmarks.speed.operators.jobs import JOBS
from benchmarks.speed.operators.race import LIMIT, Race
from benchmarks.speed.timing import Run

OVER_FLOOR = 2  # at most, on the large collection
AGAINST_PEER = 2  # at least
LINEAR = 1.1 * GROWTH  # a tenth is allowed for noise
FLAT = 1.25  # peak memory, large over small
FAILED = math.nan  # in place of seconds

HEADING = (
    *("Job", "Images", "Command, s", "Over floor", "Against peer", "Peer"),
    *("API, s", "Wall, s", "Newcomer, s", "Growth", "Memory, MB"),
)


@dataclass
class Figures:
    """Of one job on one collection."""

    floor: Run
    command: Run
    peers: Race
    api: float | None = None
    wall: float | None = None
    newcomer: float | None = None


def row(job: Job, small: Figures, large: Figures) -> page.Row:
    def both(cell: Callable[[Figures], str]) -> str:
        return " / ".join(filter(None, map(cell, (small, large))))

    def over_floor(each: Figures) -> str:
        ratio = each.command.seconds / each.floor.seconds
        return page.marked(f"{ratio:.1f}x", each is large and ratio > OVER_FLOOR)

    def memory(each: Figures) -> str:
        peak = each.command.megabytes
        return page.marked(f"{peak:.0f}", peak > FLAT * small.command.megabytes)

    # Start-up would hide a growth that is worse than linear, and the API has least of it.
    growth = (large.api or large.command.seconds) / (small.api or small.command.seconds)
    return (
        *_title(job),
        both(lambda each: _seconds(each.command.seconds)),
        both(over_floor),
        both(_against_peer),
        _peers(large.peers),
        both(lambda each: _seconds(each.api)),
        both(lambda each: _seconds(each.wall)),
        both(lambda each: _seconds(each.newcomer)),
        page.marked(f"{growth:.1f}x", growth > LINEAR) if not math.isnan(growth) else "",
        both(memory),
    )


def failed_row(job: Job) -> page.Row:
    return (*_title(job), _seconds(FAILED), *[""] * (len(HEADING) - 3))


def cpu(sizes: Iterable[Figures]) -> str:
    """CPU seconds, which mean something even on a busy machine."""

    def of(each: Figures) -> str:
        peer = f", peer {each.peers.run.cpu:.2f}" if each.peers.run else ""
        return f"command {each.command.cpu:.2f}, floor {each.floor.cpu:.2f}{peer}"

    return f"  CPU seconds: {' / '.join(map(of, sizes))}"


def write(job: Job, cells: page.Row) -> None:
    """Into the table of its kind, whose other rows stay."""
    name = f"speed.operators.{job.kind}"
    rows = {each[0]: each for each in (*page.read(name), cells)}
    titles = (_title(each)[0] for each in JOBS if each.kind == job.kind)
    page.write(name, HEADING, [rows[title] for title in titles if title in rows])


def _title(job: Job) -> tuple[str, str]:
    small, large = job.collection.counts
    return f"`{job.keyword}`", f"{small} / {large} {job.collection.name}"


def _against_peer(each: Figures) -> str:
    if not each.peers.run:
        return f"over {LIMIT}x" if each.peers.winner else ""
    ratio = each.peers.run.seconds / each.command.seconds
    return page.marked(f"{ratio:.2f}x", ratio < AGAINST_PEER)


def _peers(race: Race) -> str:
    fates: dict[str, list[str]] = {}
    for peer, fate in race.others.items():
        fates.setdefault(fate, []).append(peer.tool.name)
    others = (f"{fate}: {', '.join(names)}" for fate, names in fates.items())
    return "; ".join([race.winner.tool.name if race.winner else "none", *others])


def _seconds(seconds: float | None) -> str:
    if seconds is None:
        return ""
    return "**failed**" if math.isnan(seconds) else f"{seconds:.{1 if seconds >= 0.95 else 2}f}"
