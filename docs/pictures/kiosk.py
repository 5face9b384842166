"""Plays a kiosk under Xvfb, and takes the manual's picture: python -m docs.pictures.kiosk"""

import tempfile
import time
from pathlib import Path

import cv2
from PIL import Image

from docs.pictures.saving import DRAWN, save
from exhibit.store.samples import sample_folder
from tests.gallery import gallery, write_video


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
                return save(Image.fromarray(room.screenshot()), "kiosk", DRAWN)
            room.do("key", "space")
            time.sleep(8)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kiosk(Path(scratch))
