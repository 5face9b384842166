"""What it costs to ask for nothing new: the help, an unchanged render, and nine more works."""

import json
import shutil
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from benchmarks import page
from benchmarks.speed.timing import EXHIBIT, script, timed

REPEATS = 7
WORKS = {
    "everyone": {},
    "decades": {"by": "birth_decade"},
    "chambers": {"by": "chamber", "layout": "row"},
    "modes": {"by": {"clusters": 4}},
    "growing": {"by": "buildup"},
    "senate": {"where": {"chamber": "Senate"}, "finish": "levels"},
    "textured": {"finish": "texture"},
    "spread": {"method": "variance"},
    "middle": {"method": "median"},
    "components": {"method": "eigen"},
}


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    # A copy, so that no other program's reading is counted.
    congress = shutil.copytree(data / "congress", scratch / "congress")
    faces = {"images": str(congress), "metadata": str(congress / "metadata.csv"), "align": "face"}
    yield "`exhibit --help`, over `import cv2`", *_over_import(2, *EXHIBIT, "--help")

    opened = {}
    for count in 1, len(WORKS):
        render = _render(scratch / f"works-{count}", faces, dict([*WORKS.items()][:count]))
        opened[count] = _openings(congress, render, scratch / f"cache-{count}")
    yield (
        "Times that each image of `congress` is opened, by a show of ten works and by one of one",
        "no more often",
        page.marked(f"{opened[10]:.1f} and {opened[1]:.1f}", opened[10] > opened[1]),
    )
    yield (
        "An unchanged `render` of those ten works, over `import cv2`",
        *_over_import(6, *render, cache=scratch / "cache-10"),
    )

    render = _render(scratch / "small", {"images": str(data / "webcam-forest-year")}, {})
    timed(*render, cache=scratch / "cache-small")
    yield (
        "An unchanged `render` of one work over 24 images, over `import cv2`",
        *_over_import(6, *render, cache=scratch / "cache-small"),
    )


def _render(folder: Path, series: dict, works: dict) -> list[object]:
    folder.mkdir()
    (folder / "show.yaml").write_text(json.dumps({"series": {"all": series}, "works": works}))
    return [*EXHIBIT, "render", folder / "show.yaml", "-o", folder / "stills"]


def _over_import(goal: int, *command: object, cache: Path | None = None) -> tuple[str, str]:
    ours = timed(*command, cache=cache, repeats=REPEATS).seconds
    ratio = ours / timed(*script("import cv2"), repeats=REPEATS).seconds
    return f"at most {goal}x", page.marked(f"{ratio:.1f}x ({ours:.2f} s)", ratio > goal)


def _openings(folder: Path, command: list[object], cache: Path) -> float:
    """For each JPEG, as Linux reports them, so that those by any library or process count."""
    opened: Counter[str] = Counter()
    handler = events.PatternMatchingEventHandler(patterns=["*.jpg"])
    handler.on_opened = lambda event: opened.update([event.src_path])
    observer = Observer()
    # Without the closings between them, two openings in a row would be reported as one.
    kinds = [events.FileOpenedEvent, events.FileClosedNoWriteEvent]
    observer.schedule(handler, str(folder), event_filter=kinds)
    observer.start()
    try:
        timed(*command, cache=cache)
        time.sleep(1)  # for the last events
    finally:
        observer.stop()
    return opened.total() / len(opened)
