"""Collections that the product draws itself, so that the demo needs no download.

Each set is a module with a `COUNT` and a `draw(index, rng)` that returns one RGB image and its
fields.
"""

import csv
from importlib import import_module
from os import cpu_count
from pathlib import Path
from typing import Literal

SampleName = Literal["portraits", "pages", "score", "skies"]
SAMPLE_FIELDS: dict[SampleName, tuple[str, ...]] = {
    "portraits": ("era", "year"),
    "pages": ("chapter", "side"),
    "score": ("movement",),
    "skies": ("light",),
}

JPEG_QUALITY = 90
MAX_THREADS = 4  # beyond this the threads mostly wait for the interpreter lock


def draw_sample(name: SampleName, folder: Path) -> None:
    """Fill an empty folder with the set's images and a `metadata.csv`, the same on every call."""
    from concurrent.futures import ThreadPoolExecutor

    from numpy.random import default_rng
    from PIL import Image

    sample = import_module(f"{__name__}.{name}")

    def save(index: int) -> dict[str, str]:
        pixels, fields = sample.draw(index, default_rng([index, *name.encode()]))
        file = f"{name}-{index + 1:03}.jpg"
        Image.fromarray(pixels).save(folder / file, quality=JPEG_QUALITY)
        return {"file": file, **fields}

    with ThreadPoolExecutor(min(MAX_THREADS, cpu_count() or 1)) as pool:
        rows = list(pool.map(save, range(sample.COUNT)))
    with (folder / "metadata.csv").open("w", newline="", encoding="utf-8") as stream:
        table = csv.DictWriter(stream, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
