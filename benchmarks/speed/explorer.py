"""How soon the explorer answers a stroke, how soon it opens again, and how much it holds."""

import dataclasses
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.timing import EXHIBIT, timed
from exhibit.combine.explorer.outlook import Trail
from exhibit.combine.explorer.sheet import ContactSheet
from exhibit.show.loading import make_show
from exhibit.stage import controls
from exhibit.stage.compositor import Compositor
from exhibit.stage.controls import Press
from exhibit.stage.explorer.exploration import Exploration
from exhibit.stage.explorer.screens import Screens
from exhibit.stage.playlist import Shot
from exhibit.stage.slides import Screen
from exhibit.studio.originals import Originals
from exhibit.studio.studio import Studio

SCREEN = 1920, 1080
COUNT, TIMES = 10_000, 10


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    folder, cache = crops(data, scratch / "explorer", COUNT), scratch / "explorer-cache"
    environment = os.environ | {"EXHIBIT_CACHE": str(cache), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "benchmarks.speed.explorer", folder]
    small, large, gigabytes = json.loads(
        subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[2])
    )
    yield "explorer: a stroke on 10,000 images, slowest brush", "under 33 ms", f"{small:.0f} ms"
    yield "explorer: the same on those ten times over (100,000)", "under 150 ms", f"{large:.0f} ms"
    yield "explorer: peak memory of both", "under 4 GB", f"{gigabytes:.1f} GB"
    unseen = ["env", "SDL_VIDEODRIVER=dummy", *EXHIBIT]
    again = timed(*unseen, "explore", folder, "--for", "0s", cache=cache, repeats=3)
    yield "explorer: a second opening of 10,000 images", "under 2 s", f"{again.seconds:.1f} s"


def crops(data: Path, folder: Path, count: int) -> Path:
    """Distinct small JPEGs, cut from the scenes."""
    scenes = [cv2.imread(str(file)) for file in sorted(data.glob("scenes8/*/*.jpg"))]
    random = np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        (x, y), scene = random.integers(0, 64, 2), scenes[number % len(scenes)]
        encoded = cv2.imencode(".jpg", scene[y : y + 192, x : x + 192])[1].tobytes()
        (folder / f"{number:06}.jpg").write_bytes(encoded + b"%d" % number)
    return folder


def stroke_time(sheet: ContactSheet) -> float:
    """Milliseconds from a move of the pointer to a whole frame: the slowest brush's median."""
    show = make_show({"series": {"s": "s"}})
    medians = []
    for tool in ("sharpen", "colour", "line"):
        exploration, compositor = Exploration(Trail(sheet)), Compositor(SCREEN, (0, 0, 0))
        screens = Screens(exploration, Screen(SCREEN, show.lettering), show.speech, "s", True)
        exploration.do(("tool", tool))
        box, times = screens.layout.picture, []
        for n, part in enumerate(np.linspace(0.2, 0.8, 40)):
            at = box.x + round(part * box.width), box.y + round((0.3 + part**2 / 4) * box.height)
            started = time.perf_counter()
            screens.press(Press(controls.DRAG if n else controls.TOUCH, at=at))
            compositor.show(Shot(screens.slide()), 0)
            times.append(time.perf_counter() - started)
        medians.append(1000 * float(np.median(times)))
    return max(medians)


def repeated(sheet: ContactSheet, folder: Path) -> ContactSheet:
    """Written out so many times over, and mapped as a sheet of that size would be."""

    def again(name: str, parts: Iterable[np.ndarray], shape: tuple[int, ...]) -> np.ndarray:
        with (folder / name).open("wb") as file:
            for part in parts:
                part.tofile(file)
        return np.asarray(np.memmap(folder / name, part.dtype, "r", shape=shape))

    def rows_again(name: str, rows: np.ndarray) -> np.ndarray:
        return again(name, [rows] * TIMES, (TIMES * len(rows), *rows.shape[1:]))

    cells = (np.tile(cell, TIMES) for cell in sheet.traits)
    return dataclasses.replace(
        sheet,
        keys=np.tile(sheet.keys, TIMES),
        thumbnails=rows_again("thumbnails", sheet.thumbnails),
        traits=again("traits", cells, (*sheet.traits.shape[:2], TIMES * len(sheet))),
        descriptors={name: rows_again(name, rows) for name, rows in sheet.descriptors.items()},
    )


def measure(folder: Path) -> list[float]:
    show = make_show({"series": {"s": str(folder)}}).model_copy(update={"works": {}})
    with Studio(show) as studio, tempfile.TemporaryDirectory(dir=folder.parent) as room:
        sheet = Originals(studio, "s", SCREEN).sheet
        times = [stroke_time(sheet), stroke_time(repeated(sheet, Path(room)))]
    return [*times, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6]


if __name__ == "__main__":
    print(json.dumps(measure(Path(sys.argv[1]))))
