"""Reading, summing and writing with OpenCV, for the peers that use NumPy."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable

import cv2
import numpy as np

from benchmarks.peers.task import Task, threads


def mean_of(images: Iterable[np.ndarray | None]) -> np.ndarray:
    """Float32, from 0 to 255. An image that is None is left out."""
    total, count = None, 0
    for image in images:
        if image is not None:
            total = np.zeros(image.shape, np.float32) if total is None else total
            cv2.accumulate(image, total)
            count += 1
    return total / count


def mean_picture(task: Task) -> np.ndarray:
    return mean_of(task.each(cv2.imread))


def means_by(images: Iterable[np.ndarray], groups: Iterable[Hashable]) -> dict:
    groups, totals = list(groups), defaultdict(lambda: np.zeros(image.shape, np.float32))
    for image, group in zip(images, groups, strict=True):
        cv2.accumulate(image, totals[group])
    return {group: totals[group] / count for group, count in sorted(Counter(groups).items())}


def thumbnails(images: Iterable[np.ndarray]) -> np.ndarray:
    """A row for each image, to compare them by."""
    small = threads.map(
        lambda image: cv2.resize(image[::4, ::4], (16, 16), interpolation=cv2.INTER_AREA), images
    )
    return np.array([each.ravel() for each in small], np.float32)


def to_bytes(picture: np.ndarray) -> np.ndarray:
    return cv2.convertScaleAbs(cv2.max(picture, (0, 0, 0, 0)))


def stretched(picture: np.ndarray) -> np.ndarray:
    return cv2.normalize(picture, None, 0, 255, cv2.NORM_MINMAX)


def save(task: Task, *pictures: np.ndarray) -> None:
    """As exhibit does, it gives a TIFF 16 bits and a WebP a quality of 95."""

    def write(number: int, picture: np.ndarray) -> None:
        match (file := task.file(number)).rpartition(".")[2]:
            case "tif":
                plain = [cv2.IMWRITE_TIFF_COMPRESSION, cv2.IMWRITE_TIFF_COMPRESSION_NONE]
                cv2.imwrite(file, (picture * 257 + 0.5).astype(np.uint16), plain)
            case "webp":
                cv2.imwrite(file, to_bytes(picture), [cv2.IMWRITE_WEBP_QUALITY, 95])
            case "pdf":
                from PIL import Image

                Image.fromarray(to_bytes(picture)[..., ::-1]).save(file, quality=98)
            case _:
                cv2.imwrite(file, to_bytes(picture))

    list(threads.map(write, range(len(pictures)), pictures))
