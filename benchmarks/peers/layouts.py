"""Several means on one labelled sheet, with NumPy and OpenCV. Small panels are decoded small."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from benchmarks.peers.arrays import means_by, save, to_bytes
from benchmarks.peers.groupings import branches
from benchmarks.peers.task import Task


def row(task: Task) -> None:
    means = means_by(_read(task, cv2.IMREAD_REDUCED_COLOR_4), task.column("decade"))
    _hang(task, [[*means.items()]])


def grid(task: Task) -> None:
    means = [*means_by(_read(task, cv2.IMREAD_REDUCED_COLOR_2), task.column("decade")).items()]
    _hang(task, [means[:3], means[3:]])


def tree(task: Task) -> None:
    levels = branches(list(_read(task, cv2.IMREAD_REDUCED_COLOR_4)))
    _hang(task, [[("", picture) for picture in level] for level in levels])


def atlas(task: Task) -> None:
    places = zip(task.column("shelf"), task.column("decade"), strict=True)
    shelves = {}
    for (shelf, decade), mean in means_by(_read(task, cv2.IMREAD_REDUCED_COLOR_4), places).items():
        shelves.setdefault(shelf, []).append((f"{shelf} {decade}", mean))
    _hang(task, [*shelves.values()])


def _read(task: Task, reduction: int) -> Iterator[np.ndarray]:
    return task.each(lambda file: cv2.imread(file, reduction))


def _hang(task: Task, rows: Sequence[Sequence[tuple[str, np.ndarray]]]) -> None:
    step = task.size[0] // max(map(len, rows))
    width, height = step - 10, (step - 10) * task.size[1] // task.size[0]
    sheet = np.zeros((len(rows) * (height + 40), task.size[0], 3), np.uint8)
    for down, panels in enumerate(rows):
        for across, (label, picture) in enumerate(panels):
            x = int(task.size[0] * (across + 0.5) / len(panels) - width / 2)
            y = down * (height + 40) + 10
            panel = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
            sheet[y : y + height, x : x + width] = to_bytes(panel)
            cv2.putText(
                sheet, label, (x, y + height + 20), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3
            )
    save(task, sheet)
