"""What a peer in Python is given. It imports no library, so each peer pays only for its own."""

import csv
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

threads = ThreadPoolExecutor(os.cpu_count())


@dataclass(frozen=True)
class Task:
    folder: Path
    output: Path
    """A file, or with no suffix a folder for PNGs."""
    size: tuple[int, int]

    @property
    def files(self) -> list[str]:
        return sorted(map(str, self.folder.glob("images/*.jpg")))

    def each(self, function: Callable[..., Any], *more: Iterable[Any]) -> Iterator[Any]:
        """A function of every file, on all cores."""
        return threads.map(function, self.files, *more)

    def table(self, name: str) -> list[dict[str, str]]:
        """A row for each file, without its name."""
        with (self.folder / f"{name}.csv").open(newline="") as stream:
            rows = {row.pop("file"): row for row in csv.DictReader(stream)}
        return [rows[Path(file).name] for file in self.files]

    def column(self, name: str) -> list[str]:
        return [row[name] for row in self.table("metadata")]

    def file(self, number: int = 0, suffix: str = ".png") -> str:
        if self.output.suffix:
            return str(self.output)
        self.output.mkdir(exist_ok=True)
        return str(self.output / f"{number:02}{suffix}")
