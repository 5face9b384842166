"""Saves a picture of the manual, small and with its credit."""

from pathlib import Path

from PIL import Image

MEDIA = Path(__file__).parents[2] / "media"

PORTRAITS = "Portraits: US Government Printing Office and the @unitedstates project"
DRAWN = "Drawn by exhibit"

_MOST_BYTES_A_PIXEL = 0.16


def save(image: Image.Image, name: str, credit: str) -> None:
    file = MEDIA / f"{name}.jpg"
    file.parent.mkdir(exist_ok=True)
    for quality in range(88, 60, -6):
        image.save(file, quality=quality, optimize=True, progressive=True, comment=credit)
        if file.stat().st_size <= _MOST_BYTES_A_PIXEL * image.width * image.height:
            return
