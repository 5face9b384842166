"""The player at 1080p under Xvfb. Delays run until the screen itself changes."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from tests.gallery import Gallery, gallery, until

SHOW = """
series:
  members: {images: portraits, align: face}
works:
  everyone: {caption: "{count} members"}
"""
FADING = """
  equalized: {finish: equalize}
  modes: {by: clusters}
display: {hold: 0.1s, fade: 2s}
"""
CAPTION = (1400, 960, 1920, 1080)
FACE = (900, 400, 1020, 520)


def delay(room: Gallery, box: tuple[int, int, int, int], act: Callable[[], object]) -> float:
    before = room.screenshot(box)
    act()
    start = time.monotonic()
    until(lambda: (room.screenshot(box) != before).any(), every=0.02)
    return time.monotonic() - start


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    portraits, folder = sorted((data / "congress").glob("*.jpg")), scratch / "wall" / "portraits"
    folder.mkdir(parents=True)
    for file in portraits[:400]:
        (folder / file.name).symlink_to(file)
    (show := folder.parent / "show.yaml").write_text(SHOW)
    os.environ["EXHIBIT_CACHE"] = str(scratch / "wall" / "cache")
    with gallery(show, (1920, 1080)) as room:
        first = delay(room, FACE, room.play)
        yield "From the command to the first face, 400 portraits, cold cache", "", f"{first:.1f} s"
        room.settle("members", 400)

        delays = []
        for file in portraits[400:408]:
            time.sleep(2)
            delays.append(delay(room, CAPTION, lambda file=file: shutil.copy(file, folder)))
        yield (
            "From closing a dropped portrait to the wall changing, 8 times",
            "within 1 s",
            f"median {median(delays):.2f} s, worst {max(delays):.2f} s",
        )

        time.sleep(2)
        saved = delay(room, FACE, lambda: show.write_text(SHOW.replace('"}', '", finish: levels}')))
        yield (
            "From saving the show with a new finish to the wall changing",
            "within 1 s",
            f"{saved:.2f} s",
        )

        show.write_text(SHOW + FADING)
        time.sleep(8)
        room.kill()
        time.sleep(1)
        room.play()
        start = time.monotonic()
        until(lambda: room.screenshot(FACE).any(), every=0.02)
        back = time.monotonic() - start
        yield "From a restart after `kill -9` to the last picture", "within 2 s", f"{back:.1f} s"

        for file in portraits[408:]:
            shutil.copy(file, folder)
            time.sleep(0.12)
        rate = room.status()["fade_rate"]
        yield (
            "Crossfades while 8 portraits a second join 8 pictures",
            "60 frames a second",
            f"{rate}",
        )
