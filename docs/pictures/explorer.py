"""Drives the explorer with a real pointer under Xvfb, and takes the manual's picture of it.

Usage: python -m docs.pictures.explorer DATA [FOLDER]. A FOLDER gets a screenshot of every step.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from docs.pictures.saving import PORTRAITS, save
from exhibit.finish.lettering import Lettering
from exhibit.stage.explorer.layout import Layout
from exhibit.stage.slides import Screen
from tests.explored import drag, point_in
from tests.gallery import Gallery, gallery, until

SIZE = 1280, 720
PAST_STRIPS = 204  # pixels
STILL = 5  # seconds without a change, after which a picture counts as finished
COLOUR, PIN, SPLIT = (0.3, 0.21), (0.7, 0.21), (0.9, 0.21)


@contextmanager
def exploring(folder: Path, align: str, aspect: float) -> Iterator[tuple[Gallery, Layout]]:
    layout = Layout(Screen(SIZE, Lettering((0, 0, 0))), aspect, has_strips=True)
    with gallery(folder, SIZE) as room:
        environment = os.environ | {"DISPLAY": room.display, "SDL_VIDEODRIVER": "x11"}
        command = [sys.executable, "-m", "exhibit", "explore", folder, "--align", align]
        room.process = subprocess.Popen(command, env=environment)
        x, y = point_in(layout.panel, 0.02, 0.22)
        until(lambda: room.screenshot()[y, x].min() > 200, seconds=600, every=0.5)
        yield room, layout


def finished(room: Gallery) -> Image.Image:
    before, now = None, room.screenshot()
    while not np.array_equal(before, now):
        time.sleep(STILL)
        before, now = now, room.screenshot()
    return Image.fromarray(now)


def screenshots(data: Path) -> Iterator[tuple[str, Image.Image]]:
    with exploring(data / "congress", "face", 4 / 5) as (room, layout):
        yield "congress", finished(room)
        drag(room, layout.picture, (0.42, 0.6), (0.5, 0.6), (0.58, 0.6))
        yield "smile", finished(room)
    with exploring(data / "scenes8" / "coast", "fit", 1) as (room, layout):
        yield "coast", finished(room)
        drag(room, layout.panel, COLOUR)
        drag(room, layout.picture, (0.2, 0.3), (0.5, 0.3), (0.8, 0.3))
        yield "sunset", finished(room)
    with exploring(data / "objects-caltech", "fit", 3 / 2) as (room, layout):
        drag(room, layout.panel, SPLIT)
        yield "split", finished(room)
        drag(room, layout.grid(3, 3 / 2, layout.length(0.045))[1], (0.5, 0.5))
        drag(room, layout.panel, PIN)
        drag(room, layout.picture, (0.32, 0.64))
        yield "pin", finished(room)


def main(data: str, folder: str | None = None) -> None:
    for name, screenshot in screenshots(Path(data)):
        if name == "smile":
            # Without the strips: the manual shows composites, and no single person.
            save(screenshot.crop((PAST_STRIPS, 0, *SIZE)), "explorer", PORTRAITS)
        if folder:
            screenshot.save(Path(folder, f"{name}.png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
