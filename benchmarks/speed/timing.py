"""Times whole processes, and makes 1080p frames in any number to time them on."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).parents[2]
EXHIBIT = [sys.executable, "-m", "exhibit"]
_STOPWATCH = [sys.executable, "-IS", Path(__file__).with_name("stopwatch.py")]


class Failed(Exception):
    """A process failed. The message is all that it said."""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """Peak resident memory, of the largest process."""
    cpu: float
    printed: str


@contextmanager
def started(
    *command: object, cache: Path | None = None, **variables: str
) -> Iterator[subprocess.Popen[str]]:
    """A process with an empty cache unless one is given. It ends with all its children."""
    # Every program has all the cores, whatever limits the shell has set.
    usual = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
    with (
        tempfile.TemporaryDirectory() as empty,
        subprocess.Popen(
            list(map(str, command)),
            cwd=ROOT,
            env=usual | {"EXHIBIT_CACHE": str(cache or empty)} | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            errors="replace",
            process_group=0,
        ) as process,
    ):
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def timed(
    *command: object, cache: Path | None = None, repeats: int = 1, limit: float | None = None
) -> Run:
    """The quickest of some runs. Past `limit` seconds, raises `subprocess.TimeoutExpired`."""
    runs = []
    for _ in range(repeats):
        with started(*_STOPWATCH, *command, cache=cache) as process:
            printed, complaints = process.communicate(timeout=limit)
        if process.returncode:
            raise Failed(complaints.strip() or f"exit status {process.returncode}")
        printed, _, figures = printed.rstrip().rpartition("\n")
        runs.append(Run(*map(float, figures.split()), printed.strip()))
    return min(runs, key=lambda run: run.seconds)


def script(source: str) -> list[str]:
    return [sys.executable, "-c", source]


def decoding(folder: Path) -> list[object]:
    """The floor: a command that only decodes a folder's images."""
    return [sys.executable, "-m", "benchmarks.speed.floor", folder]


def frames_1080p(data: Path, scratch: Path, count: int) -> Path:
    """A folder of distinct JPEGs: up to 200 crops of large photographs, then marked copies."""
    folder = scratch / f"frames-{count}"
    if folder.is_dir():
        return folder
    folder.mkdir(parents=True)
    files = [*data.glob("met-paintings/*.jpg"), *data.glob("groups-and-noface/*.jpg")]
    photographs = [cv2.imread(str(file)) for file in sorted(files)]
    photographs = [each for each in photographs if each.shape[0] > 1080 and each.shape[1] > 1920]
    random, crops = np.random.default_rng(0), []
    for number in range(min(count, 200)):
        photograph = photographs[number % len(photographs)]
        y, x = random.integers(0, np.subtract(photograph.shape[:2], (1080, 1920)))
        crop = photograph[y : y + 1080, x : x + 1920]
        crops.append(cv2.imencode(".jpg", crop, [cv2.IMWRITE_JPEG_QUALITY, 90])[1].tobytes())
    for number in range(count):
        (folder / f"{number:05}.jpg").write_bytes(crops[number % len(crops)] + b"%d" % number)
    return folder
