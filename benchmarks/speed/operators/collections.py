"""The collections that jobs are timed on, each in a small size and one ten times larger.

A collection's folder holds `images`, a `newcomer.jpg` to drop on the wall, and their tables.
"""

import csv
import os
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.speed.operators import variants

GROWTH = 10
NEWCOMER = "newcomer.jpg"

Rows = dict[str, dict[str, object]]
"""One image's row in each table."""


@dataclass(frozen=True)
class Collection:
    name: str
    variant: Callable[[Path, int, np.random.Generator], variants.Variant]
    small: int
    canvas: str
    """The size of the pictures that are made of it."""

    @property
    def counts(self) -> tuple[int, int]:
        return self.small, GROWTH * self.small

    def folders(self, data: Path, scratch: Path) -> list[Path]:
        """The small one and the large one, which are made unless they are there."""
        folders = [scratch / "collections" / f"{self.name}-{count}" for count in self.counts]
        if not all((folder / "metadata.csv").exists() for folder in folders):
            self._make(data, *folders)
        return folders

    def _make(self, data: Path, small: Path, large: Path) -> None:
        names = [NEWCOMER, *(f"images/{number:04}.jpg" for number in range(self.counts[1]))]
        for folder in small, large:
            (folder / "images").mkdir(parents=True, exist_ok=True)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            rows = list(
                pool.map(lambda n: self._write(data, n, large / names[n]), range(len(names)))
            )
        for name in names[: self.small + 1]:
            (small / name).write_bytes((large / name).read_bytes())
        _write_tables(small, rows[: self.small + 1])
        _write_tables(large, rows)

    def _write(self, data: Path, number: int, file: Path) -> Rows:
        random = np.random.default_rng([zlib.crc32(self.name.encode()), number])
        made = self.variant(data, number, random)
        cv2.imwrite(
            str(file), made.pixels, [cv2.IMWRITE_JPEG_QUALITY, int(random.integers(82, 95))]
        )
        fields = {"decade": 1950 + 10 * (number % 6), "shelf": "abcd"[number // 6 % 4]}
        tables = made.marks | {"metadata": fields}
        return {table: {"file": file.name, **row} for table, row in tables.items()}


def _write_tables(folder: Path, images: list[Rows]) -> None:
    for table, first in images[0].items():
        with (folder / f"{table}.csv").open("w", newline="") as stream:
            writer = csv.DictWriter(stream, list(first))
            writer.writeheader()
            writer.writerows(rows[table] for rows in images)


SNAPSHOTS = Collection("snapshots", variants.snapshot, 8, "1800x1200")
PHOTOGRAPHS = Collection("photographs", variants.photograph, 30, "1280x960")
PORTRAITS = Collection("portraits", variants.portrait, 20, "600x750")
COUPLES = Collection("couples", variants.couple, 8, "1200x800")
SITTERS = Collection("sitters", variants.sitter, 20, "1200x1200")
PAGES = Collection("pages", variants.page, 6, "1000x1500")
VIEWS = Collection("views", variants.view, 6, "1440x960")
THINGS = Collection("things", variants.thing, 15, "400x300")
SCENES = Collection("scenes", variants.scene, 80, "320x320")
