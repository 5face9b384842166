"""The kiosk at 1080p, with a video for a camera."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from exhibit import load_show
from exhibit.live.messages import Look
from exhibit.live.process import Child
from exhibit.stage.kiosk.messages import Joined, Sight, Take, View, Watch
from exhibit.stage.playlist import Rehang
from exhibit.store.data import DataFolder
from tests.gallery import gallery, queue_of, write_video

SHOW = """
series:
  visitors: {camera: queue.avi, min_group: 2, keep: 1min, trigger: TRIGGER}
works:
  everyone: {caption: "{count} visitors"}
  today: {where: {date: today}, finish: levels}
  smiles: {by: smile}
display: {hold: 1s, fade: 2s}
"""


def rehearsal(data: Path, folder: Path, trigger: str) -> Path:
    """A show before which three people take turns, for ever."""
    folder.mkdir(parents=True)
    clips = [data / "kiosk-video" / f"{name}.mkv" for name in ("night", "book", "again")]
    write_video(folder / "queue.avi", queue_of(clips, stay=16, gap=6, rate=30), rate=30)
    (folder / "show.yaml").write_text(SHOW.replace("TRIGGER", trigger))
    return folder / "show.yaml"


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    file = rehearsal(data, scratch / "kiosk", "auto")
    delays = _delays(file, scratch / "kiosk" / "delays.data")
    for what, target, times in zip(
        ("the visitor's picture", "the visitor being safe on disk", "the new average"),
        ("150 ms", "", ""),
        zip(*delays, strict=True),
        strict=True,
    ):
        measured = f"median {median(times) * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms"
        yield f"From the end of the countdown to {what}, {len(times)} times", target, measured

    with gallery(file, (1920, 1080)) as room:
        room.play().reach("invite")
        before, start = room.status(), time.monotonic()
        time.sleep(64)
        after = room.status()
        rate = (after["frames"] - before["frames"]) / (after["time"] - before["time"])
        joined, seconds = after["series"]["visitors"]["count"], time.monotonic() - start
        yield (
            f"Through {joined} visits in {seconds:.0f} s",
            "60 frames a second",
            f"{rate:.1f} overall, {after['fade_rate']} in fades",
        )


def _delays(file: Path, folder: Path) -> list[tuple[float, float, float]]:
    """Stands in for the wall, and times the messages that reach it from the booth and engine."""
    show, data = load_show(file), DataFolder(folder)
    data.create()
    booth = Child("booth", lambda: (show, "visitors", data, (760, 950)), 60)
    engine = Child("engine", lambda: (show, data, (1920, 1080)), 60)
    sight, delays = Sight(), []

    def listen(seconds: float) -> dict[str, float]:
        nonlocal sight
        start, heard = time.monotonic(), {}
        while (now := time.monotonic()) < start + seconds:
            for message in [*booth.poll(now), *engine.poll(now)]:
                if isinstance(message, Sight):
                    sight = message
                elif isinstance(message, View) and message.is_taken:
                    heard.setdefault("picture", now - start)
                elif isinstance(message, Joined):
                    heard.setdefault("safe", now - start)
                    engine.send(Look("visitors"))
                elif isinstance(message, Rehang) and message.work == "everyone" and message.changed:
                    heard.setdefault("average", now - start)
            time.sleep(0.002)
        return heard

    try:
        while len(delays) < 10:
            booth.send(Watch(True, closely=True))
            listen(1.5)
            if sight.track and not sight.guidance:
                booth.send(Take(sight.track, {}))
                booth.send(Watch(False))
                if len(heard := listen(2)) == 3:
                    delays.append((heard["picture"], heard["safe"], heard["average"]))
    finally:
        booth.stop()
        engine.stop()
    return delays[2:]  # the first two only gather a group
