"""A gallery print of `congress`, with and without finishes, and the cost of a film's holds."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import pyvips

from benchmarks.speed.timing import EXHIBIT, timed

SIZE = "100x125cm"
TARGET = "within 60 s and 2,000 MB"
EVERY_FINISH = "texture, sharpen, levels, equalize, tone, mono, grain"


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    cache, print_file, screen_file = (
        scratch / "print-cache",
        scratch / "print.tif",
        scratch / "screen.png",
    )
    average = [*EXHIBIT, "average", data / "congress", "--align", "face"]

    run = timed(*average, "--size", SIZE, "-o", print_file, cache=cache)
    yield (
        f"`congress` at {SIZE}, 300 dpi, cold cache",
        TARGET,
        f"{run.seconds:.0f} s, {run.megabytes:.0f} MB",
    )

    timed(*average, "--size", "600x750", "-o", screen_file, cache=cache)
    small = pyvips.Image.new_from_file(print_file, access="sequential").shrink(4, 4).numpy()
    reduced = cv2.resize(small, (600, 750), interpolation=cv2.INTER_AREA) / 257
    apart = np.abs(reduced - cv2.imread(str(screen_file))[..., ::-1]).mean()
    yield "that print reduced, against the screen picture", "under 1 level of 255", f"{apart:.2f}"

    run = timed(*average, "--size", SIZE, "--finish", EVERY_FINISH, "-o", print_file, cache=cache)
    yield "that print through all seven finishes", "within 2,000 MB", f"{run.megabytes:.0f} MB"
    print_file.unlink()

    short, long = (_filming(data, scratch, cache, hold) for hold in ("1s", "60s"))
    yield (
        "a 1080p film with holds of 60 s, against 1 s",
        "under 1.3x the time",
        f"{long / short:.2f}x",
    )


def _filming(data: Path, scratch: Path, cache: Path, hold: str) -> float:
    series = {name: str(data.absolute() / "scenes8" / name) for name in ("coast", "forest")}
    show = scratch / "film.yaml"
    show.write_text(json.dumps({"series": series, "display": {"hold": hold, "fade": "2s"}}))
    return timed(*EXHIBIT, "film", show, "-o", scratch / "film.mp4", cache=cache, repeats=2).seconds
