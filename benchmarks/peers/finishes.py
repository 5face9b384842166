"""A mean and then one finish, with NumPy and OpenCV."""

import cv2
import numpy as np

from benchmarks.peers.arrays import mean_of, mean_picture, save, to_bytes
from benchmarks.peers.task import Task


def levels(task: Task) -> None:
    picture = mean_picture(task)
    low, high = map(float, np.percentile(_grey(picture), (0.1, 99.9)))
    save(task, (picture - low) * (255 / (high - low)))


def equalize(task: Task) -> None:
    colours = cv2.cvtColor(to_bytes(mean_picture(task)), cv2.COLOR_BGR2YCrCb)
    colours[..., 0] = cv2.equalizeHist(colours[..., 0])
    save(task, cv2.cvtColor(colours, cv2.COLOR_YCrCb2BGR))


def texture(task: Task) -> None:
    """Each of four octaves is raised to its strength in every eighth image."""
    strengths = []

    def read(file: str, number: int) -> np.ndarray:
        image = cv2.imread(file)
        if number % 8 == 0:
            strengths.append([band.std() for band, _ in _octaves(np.float32(_grey(image)))])
        return image

    picture = mean_of(task.each(read, range(len(task.files))))
    octaves, more = _octaves(_grey(picture)), None
    for (band, size), wanted in reversed(
        [*zip(octaves, np.median(strengths, axis=0), strict=True)]
    ):
        gained = band * (min(wanted / band.std(), 6) - 1)
        more = gained if more is None else gained + cv2.pyrUp(more, dstsize=size)
    save(task, picture + more[..., None])


def sharpen(task: Task) -> None:
    picture = mean_picture(task)
    soft = cv2.GaussianBlur(picture, None, 0.006 * max(task.size))
    save(task, cv2.addWeighted(picture, 2.5, soft, -1.5, 0))


def tone(task: Task) -> None:
    picture = mean_picture(task)
    save(task, 1.2 * picture - 0.2 * picture.mean())


def mono(task: Task) -> None:
    save(task, _grey(mean_picture(task)))


def grain(task: Task) -> None:
    noise = np.random.default_rng(0).standard_normal(task.size[::-1], np.float32)
    noise = cv2.GaussianBlur(noise, None, 0.6)
    save(task, mean_picture(task) + (noise * (0.03 * 255 / noise.std()))[..., None])


def _grey(picture: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)


def _octaves(grey: np.ndarray) -> list[tuple[np.ndarray, tuple[int, int]]]:
    """Finest first, each with its size."""
    found = []
    for _ in range(4):
        size, smaller = grey.shape[::-1], cv2.pyrDown(grey)
        found.append((grey - cv2.pyrUp(smaller, dstsize=size), size))
        grey = smaller
    return found
