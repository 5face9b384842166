"""Ways to combine images, with NumPy and OpenCV."""

import cv2
import numpy as np

from benchmarks.peers.aligners import straight_page
from benchmarks.peers.arrays import mean_of, mean_picture, save, stretched, thumbnails
from benchmarks.peers.groupings import k_means
from benchmarks.peers.task import Task, threads

_LEVELS = np.arange(256, dtype=np.float32) / 255


def mean(task: Task) -> None:
    save(task, mean_picture(task))


def median(task: Task) -> None:
    images = list(task.each(cv2.imread))

    def row(y: int) -> np.ndarray:
        values = cv2.transpose(np.array([image[y].ravel() for image in images]))
        values.sort(kind="stable")  # a radix sort on bytes, which is quicker than `median`
        return values[:, [(len(images) - 1) // 2, len(images) // 2]].mean(axis=1, dtype=np.float32)

    save(task, np.array(list(threads.map(row, range(task.size[1])))).reshape(images[0].shape))


def palimpsest(task: Task) -> None:
    """The pages multiply, as sheets of film do."""
    density = -np.log(np.maximum(_LEVELS, 0.02))
    ink = mean_of(task.each(lambda file: cv2.LUT(straight_page(file, task), density)))
    save(task, 255 * np.exp(-2 * (0.8 * ink + 0.2 * cv2.GaussianBlur(ink, None, 4))))


def illuminated(task: Task) -> None:
    linear = _LEVELS**2.2
    light = mean_of(task.each(lambda file: cv2.LUT(cv2.imread(file), linear)))
    light = 0.8 * light + 0.2 * cv2.blur(light, (41, 41))
    save(task, 255 * (light / np.percentile(light[::4, ::4], 99.5)) ** (1 / 2.2))


def variance(task: Task) -> None:
    sums, squares = np.zeros((2, *task.size[::-1], 3), np.float32)
    for image in task.each(cv2.imread):
        cv2.accumulate(image, sums)
        cv2.accumulateSquare(image, squares)
    spread = squares - sums**2 / len(task.files)
    save(task, spread * (255 / spread.max()))


def unique(task: Task) -> None:
    images = list(task.each(cv2.imread))
    middle = mean_of(images)

    def distance(image: np.ndarray) -> np.ndarray:
        apart = cv2.subtract(image, middle, dtype=cv2.CV_32F)
        return cv2.transform(apart * apart, np.ones((1, 3)))

    picture, furthest = images[0].copy(), distance(images[0])
    for image, far in zip(images, threads.map(distance, images), strict=True):
        cv2.copyTo(image, cv2.compare(far, furthest, cv2.CMP_GT), picture)
        cv2.max(far, furthest, furthest)
    save(task, picture)


def view(task: Task) -> None:
    """Each image weighs as much as a band across its top is near to sky blue."""
    images, (width, height) = list(task.each(cv2.imread)), task.size
    band = np.s_[int(0.16 * height) : int(0.24 * height), int(0.2 * width) : int(0.8 * width)]
    apart = np.array([cv2.mean(image[band])[:3] for image in images]) - (0xD0, 0x90, 0x60)
    weights = np.exp(-((apart / 40) ** 2).sum(axis=1))
    picture, so_far = np.zeros(images[0].shape, np.float32), 1e-30
    for image, weight in zip(images, weights, strict=True):
        so_far += weight
        cv2.accumulateWeighted(image, picture, weight / so_far)
    save(task, picture)


def outliers(task: Task) -> None:
    rows = thumbnails(task.each(lambda file: cv2.imread(file, cv2.IMREAD_REDUCED_COLOR_4)))
    labels, centres = k_means(rows, 4)
    strangest = np.linalg.norm(rows - centres[labels], axis=1).argsort()[:-7:-1]
    save(task, *(cv2.imread(task.files[n]) for n in strangest))


def spectrum(task: Task) -> None:
    window = cv2.createHanningWindow(task.size, cv2.CV_32F)

    def power(file: str) -> np.ndarray:
        grey = cv2.imread(file, cv2.IMREAD_GRAYSCALE).astype(np.float32)
        waves = cv2.dft((grey - grey.mean()) * window, flags=cv2.DFT_COMPLEX_OUTPUT)
        return cv2.transform(waves * waves, np.ones((1, 2)))

    save(task, stretched(np.log(np.fft.fftshift(mean_of(task.each(power))))))
