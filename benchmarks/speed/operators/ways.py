"""Times a job on one collection through the command line, the API or the wall."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from benchmarks.speed.operators.collections import NEWCOMER
from benchmarks.speed.operators.job import Job
from benchmarks.speed.timing import EXHIBIT, Failed, Run, started, timed

PATIENCE = 120  # seconds
_MOST_SET_ASIDE = 0.1  # of the images. Past it, a job would be quick for the wrong reason


def command(job: Job, folder: Path, scratch: Path) -> Run:
    options = [f"--{name}={value}" for name, value in job.options.items()]
    source, output = job.input(folder, scratch), scratch / f"command{job.suffix}"
    return timed(*EXHIBIT, job.command, source, "-o", output, *options, limit=PATIENCE)


def api(job: Job, folder: Path, scratch: Path) -> float:
    source, output = job.input(folder, scratch), scratch / f"api{job.suffix}"
    calling = sys.executable, "-m", "benchmarks.speed.operators.calling"
    run = timed(*calling, job.command, source, output, json.dumps(job.options), limit=PATIENCE)
    seconds, set_aside = map(float, run.printed.split()[-2:])
    if set_aside > max(1, _MOST_SET_ASIDE * len(list(folder.glob("images/*")))):
        raise Failed(f"{set_aside:.0f} images were set aside")
    return seconds


def live(job: Job, folder: Path, scratch: Path) -> tuple[float, float]:
    """Seconds until the wall has settled: from the command, and then from dropping one file."""
    inbox, show, status = (
        scratch / "inbox",
        scratch / "live.yaml",
        scratch / "live.data/status.json",
    )
    inbox.mkdir()
    show.write_text(json.dumps(job.show(folder, inbox)))
    play = *EXHIBIT, "play", show, "--window", job.collection.canvas
    begun = time.time()
    with started(*play, SDL_VIDEODRIVER="dummy") as player:
        try:
            count, settled = _settled(player, status, above=0)
            dropped = time.time()
            shutil.copy(folder / NEWCOMER, inbox)
            return settled - begun, _settled(player, status, above=count)[1] - dropped
        finally:
            player.terminate()
            player.communicate(timeout=PATIENCE)
            shutil.rmtree(status.parent, ignore_errors=True)


def _settled(player: subprocess.Popen[str], status: Path, above: int) -> tuple[int, float]:
    """The count and the time, once the wall shows the finished pictures of more than so many."""
    end = time.time() + PATIENCE
    while player.poll() is None and time.time() < end:
        note = json.loads(status.read_bytes()) if status.exists() else {}
        series = note.get("series", {}).get("all", {})
        if series.get("problems"):
            raise Failed(series["problems"][0])
        if series.get("settled") and series["count"] > above:
            return series["count"], time.time()
        time.sleep(0.02)
    raise Failed(player.communicate()[1] if player.returncode else "the wall never settled")
