"""A mean for each group, with NumPy and OpenCV."""

import cv2
import numpy as np

from benchmarks.peers.arrays import mean_of, means_by, save, thumbnails
from benchmarks.peers.task import Task, threads


def decades(task: Task) -> dict[str, np.ndarray]:
    return means_by(task.each(cv2.imread), task.column("decade"))


def k_means(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's cluster, and their centres."""
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.1
    _, labels, centres = cv2.kmeans(rows, count, None, until, 3, cv2.KMEANS_PP_CENTERS)
    return labels.ravel(), centres


def branches(images: list[np.ndarray]) -> list[list[np.ndarray]]:
    """The means at each of four levels, from the root down, as each group parts in two."""
    rows, leaf = thumbnails(images), np.zeros(len(images), int)
    for _ in range(3):
        leaf *= 2
        for group in np.unique(leaf):
            if (own := leaf == group).sum() > 1:
                leaf[own] += k_means(rows[own], 2)[0]
    means, counts = means_by(images, leaf), np.bincount(leaf)

    def under(node: int, height: int) -> np.ndarray:
        own = [n for n in means if n >> height == node]
        return sum(means[n] * float(counts[n] / counts[own].sum()) for n in own)

    return [[under(node, up) for node in np.unique(leaf >> up)] for up in (3, 2, 1, 0)]


def field(task: Task) -> None:
    save(task, *decades(task).values())


def clusters(task: Task) -> None:
    images = list(task.each(cv2.imread))
    save(task, *means_by(images, k_means(thumbnails(images), 6)[0]).values())


def tree(task: Task) -> None:
    levels = branches(list(task.each(cv2.imread)))
    save(task, *(picture for level in levels for picture in level))


def tour(task: Task) -> None:
    """From each image to the nearest that is left, in up to 24 windows that overlap."""
    images = list(task.each(cv2.imread))
    rows, order = thumbnails(images), [0]
    apart = (rows**2).sum(axis=1) - 2 * rows @ rows.T
    for _ in images[1:]:
        apart[:, order[-1]] = np.inf
        order.append(apart[order[-1]].argmin())
    parts = np.array_split(order, min(24, len(order)))
    means = list(threads.map(lambda part: mean_of(images[n] for n in part), parts))
    save(task, *((means[n - 2] + means[n - 1] + means[n]) / 3 for n in range(len(means))))


def buildup(task: Task) -> None:
    total, pictures, last = np.zeros((*task.size[::-1], 3), np.float32), [], len(task.files)
    for count, image in enumerate(task.each(cv2.imread), 1):
        cv2.accumulate(image, total)
        if count.bit_count() == 1 or count == last:
            pictures.append(total / count)
    save(task, *pictures)


def prototypes(task: Task) -> None:
    _, groups, count = np.unique(task.column("decade"), return_inverse=True, return_counts=True)
    sums, squares = np.zeros((2, len(count), *task.size[::-1], 3), np.float32)
    for image, group in zip(task.each(cv2.imread), groups, strict=True):
        cv2.accumulate(image, sums[group])
        cv2.accumulateSquare(image, squares[group])
    each = count.astype(np.float32)[:, None, None, None]
    mean = sums / (255 * each)
    variance = squares / (255**2 * each) - mean**2
    np.savez(task.file(suffix=".npz"), mean=mean, variance=variance, count=count)
