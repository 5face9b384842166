"""Principal components, with NumPy. They are found on a sample of pixels, and drawn in full."""

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.peers.arrays import save, stretched
from benchmarks.peers.task import Task, threads

threadpool_limits(1, "blas")  # its threads would fight with those of `mixed`


def sampled(images: list[np.ndarray]) -> np.ndarray:
    """A row for each image, of every eighth pixel each way."""
    return np.array([image[::8, ::8].ravel() for image in images], np.float32)


def mixed(weights: np.ndarray, images: list[np.ndarray]) -> np.ndarray:
    """A picture for each row of weights. Only one line of the images is float at a time."""
    weights = np.float32(weights)

    def line(y: int) -> np.ndarray:
        return weights @ np.array([image[y].ravel() for image in images], np.float32)

    lines = list(threads.map(line, range(len(images[0]))))
    return np.stack(lines, axis=1).reshape(-1, *images[0].shape)


def _components(task: Task) -> tuple[list[np.ndarray], np.ndarray]:
    """The images, and a row of their weights for each component."""
    rows = sampled(images := list(task.each(cv2.imread)))
    rows -= rows.mean(axis=0)
    return images, np.linalg.eigh(rows @ rows.T)[1].T[:0:-1]


def eigen(task: Task) -> None:
    images, weights = _components(task)
    save(task, *map(stretched, mixed(weights[:6], images)))


def reconstruct(task: Task) -> None:
    images, weights = _components(task)
    counts = [0, *(2**n for n in range((len(weights) - 1).bit_length())), len(weights)]
    steps = np.array([weights[:count, 0] @ weights[:count] for count in counts])
    save(task, *mixed(1 / len(images) + steps, images))


def walk(task: Task) -> None:
    images, weights = _components(task)
    weights, random = weights[:30], np.random.default_rng(0)
    speeds, phases = random.integers(1, 4, len(weights)), random.uniform(0, 7, len(weights))
    path = np.sin(np.linspace(0, 2 * np.pi, 24, endpoint=False)[:, None] * speeds + phases)
    save(task, *mixed(1 / len(images) + path @ weights / len(images) ** 0.5, images))
