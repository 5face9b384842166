"""A walk through face space on the wall, at 1080p under Xvfb."""

import time
from collections.abc import Iterator
from pathlib import Path

from tests.gallery import gallery, until

SHOW = """
series:
  faces: {{images: '{folder}', align: face}}
works:
  walk: {{method: {{walk: {{steps: 12, amount: 1.5}}}}}}
display: {{fade: 2s}}
"""
MEASURED = 13  # seconds: longer than the wall's own memory of its frames


def rows(data: Path, scratch: Path) -> Iterator[tuple[str, str, str]]:
    show = scratch / "morph.yaml"
    show.write_text(SHOW.format(folder=data / "london" / "neutral_front"))
    with gallery(show, (1920, 1080)) as room:
        room.play()
        until(lambda: room.series("faces").get("settled"), 100)
        time.sleep(MEASURED)
        yield "A morph at 1080p", "60 frames a second", str(room.status()["fade_rate"])
