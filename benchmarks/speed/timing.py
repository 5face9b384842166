"""Times whole processes, and makes collections of any size to time them on."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

EXHIBIT = [sys.executable, "-m", "exhibit"]


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """Peak resident memory."""


def timed(*command: object, cache: Path | None = None, repeats: int = 1) -> Run:
    """The quickest of some runs, each with an empty cache unless one is given."""
    runs = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as said:
            environment = os.environ | {"EXHIBIT_CACHE": str(cache or empty)}
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)), env=environment, stdout=said, stderr=said
            )
            _, status, usage = os.wait4(process.pid, 0)
            runs.append(Run(time.perf_counter() - started, usage.ru_maxrss / 1000))
            if status:
                said.seek(0)
                raise RuntimeError(said.read().decode())
    return min(runs, key=lambda run: run.seconds)


def script(source: str) -> list[str]:
    return [sys.executable, "-c", source]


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
