"""Renders the pictures of the README and the kiosk's page: python -m docs.pictures.readme DATA"""

import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

import exhibit
from exhibit.store.samples import sample_folder
from tests.gallery import gallery, write_video

MEDIA = Path(__file__).parents[2] / "media"
DECADES = {"field": {"name": "birth_decade", "min_count": 20}}


def save(pixels: np.ndarray, name: str) -> None:
    Image.fromarray(pixels).save(MEDIA / f"{name}.jpg", quality=86, optimize=True)


def composites(data: Path) -> None:
    congress = data / "congress"
    series = {
        "members": {"images": congress, "metadata": congress / "metadata.csv", "align": "face"},
        "novel": {"images": data / "book-goethe", "align": "page", "aspect": "4:5"},
        "sonata": {"images": data / "score-beethoven", "align": "page", "aspect": "4:5"},
    }
    works = {
        "novel": {"method": "palimpsest"},
        "everyone": {"series": "members", "finish": "levels"},
        "sonata": {"method": "palimpsest"},
        "triptych": {"panels": ["novel", "everyone", "sonata"]},
        "decades": {"series": "members", "by": DECADES, "finish": "levels", "layout": "row"},
        "clusters": {"series": "members", "by": "clusters", "finish": "levels", "layout": "row"},
    }
    show = exhibit.make_show({"series": series, "works": works})
    with exhibit.Studio(show, (1800, 900), works=["triptych", "decades", "clusters"]) as studio:
        for composite in studio.composites():
            save(composite.pixels(), composite.work)


def kiosk(folder: Path) -> None:
    """Drawn portraits stand in for visitors, each in another part of the frame."""

    def frames():
        for number, file in enumerate(sorted(sample_folder("portraits").glob("*.jpg"))[-6:]):
            left = 400 * (number % 2)
            room = cv2.copyMakeBorder(
                cv2.imread(str(file)), 0, 0, left, 400 - left, cv2.BORDER_REPLICATE
            )
            yield from (cv2.add(room, (n % 2,) * 4) for n in range(22 * 5))

    write_video(folder / "queue.avi", frames(), rate=5)
    (folder / "show.yaml").write_text("series: {visitors: {camera: queue.avi}}")
    with gallery(folder / "show.yaml", (1280, 720)) as room:
        room.play()
        while True:
            room.reach("invite")
            time.sleep(2.5)
            if room.series("visitors")["count"] >= 5:
                return save(room.screenshot(), "kiosk")
            room.do("key", "space")
            time.sleep(8)


if __name__ == "__main__":
    composites(Path(sys.argv[1]).absolute())
    with tempfile.TemporaryDirectory() as scratch:
        kiosk(Path(scratch))
