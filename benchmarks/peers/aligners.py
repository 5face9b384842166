"""Aligned means, with NumPy and OpenCV."""

import cv2
import numpy as np

from benchmarks.peers.arrays import mean_of, save
from benchmarks.peers.task import Task, threads


def warped(image: np.ndarray, matrix: np.ndarray, task: Task, flags: int = 0) -> np.ndarray:
    flags |= cv2.INTER_LINEAR
    return cv2.warpAffine(image, matrix, task.size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def fit(task: Task) -> None:
    def covering(file: str) -> np.ndarray:
        image = cv2.imread(file)
        whole = np.array(image.shape[1::-1])
        width, height = kept = np.rint(task.size / max(task.size / whole)).astype(int)
        x, y = (whole - kept) // 2
        crop = image[y : y + height, x : x + width]
        return cv2.resize(crop, task.size, interpolation=cv2.INTER_AREA)

    save(task, mean_of(task.each(covering)))


def straight_page(file: str, task: Task) -> np.ndarray:
    """Turned until its rows of ink are sharpest, with its print centred and its paper white."""
    image = cv2.imread(file)
    grey = cv2.cvtColor(cv2.resize(image, None, fx=0.25, fy=0.25), cv2.COLOR_BGR2GRAY)
    y, x = np.nonzero(cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1])

    def sharpness(degrees: float) -> float:
        rows = np.bincount((y + 100 - x * np.tan(np.radians(degrees))).astype(int))
        return rows @ rows

    angle = max(np.arange(-5, 5.1, 0.5), key=sharpness)
    angle = max(angle + np.arange(-0.4, 0.41, 0.1), key=sharpness)
    matrix = cv2.getRotationMatrix2D((0, 0), angle, 1)
    low, high = np.percentile(4 * np.column_stack([x, y]) @ matrix[:, :2].T, (0.5, 99.5), axis=0)
    scale = 0.75 * task.size[0] / (high - low)[0]
    matrix *= scale
    matrix[:, 2] = (
        task.size[0] / 2 - scale * (low + high)[0] / 2,
        0.1 * task.size[1] - scale * low[1],
    )
    paper = np.median(image[::40, ::40], axis=(0, 1))
    return cv2.transform(warped(image, matrix, task), np.diag(255 / paper))


def page(task: Task) -> None:
    save(task, mean_of(task.each(lambda file: straight_page(file, task))))


def features(task: Task) -> None:
    """ORB features and a homography onto the first view."""

    def described(image: np.ndarray) -> tuple:
        half = cv2.pyrDown(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
        places, descriptors = cv2.ORB.create(1000).detectAndCompute(half, None)
        return 2 * cv2.KeyPoint.convert(places), descriptors

    first_places, first = described(cv2.imread(task.files[0]))

    def registered(file: str) -> np.ndarray:
        places, descriptors = described(image := cv2.imread(file))
        matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(descriptors, first)
        own, its = np.array([(match.queryIdx, match.trainIdx) for match in matches]).T
        matrix, _ = cv2.findHomography(places[own], first_places[its], cv2.RANSAC, 3)
        return cv2.warpPerspective(image, matrix, task.size, borderMode=cv2.BORDER_REPLICATE)

    save(task, mean_of(task.each(registered)))


def box(task: Task) -> None:
    def centred(file: str, row: dict[str, str]) -> np.ndarray:
        low, high = np.array([*row.values()], float).reshape(2, 2)
        scale = 0.8 * np.sqrt(np.prod(task.size) / np.prod(high - low))
        shift = (task.size - scale * (low + high)) / 2
        return warped(cv2.imread(file), np.column_stack([scale * np.eye(2), shift]), task)

    save(task, mean_of(task.each(centred, task.table("boxes"))))


def points(task: Task) -> None:
    shapes = np.array([[*row.values()] for row in task.table("points")], np.float32)
    shapes = shapes.reshape(len(shapes), -1, 2)
    target = shapes.mean(axis=0)

    def fitted(file: str, shape: np.ndarray) -> np.ndarray:
        matrix, _ = cv2.estimateAffinePartial2D(shape, target, method=cv2.LMEDS)
        return warped(cv2.imread(file), matrix, task)

    save(task, mean_of(task.each(fitted, shapes)))


def congeal(task: Task) -> None:
    """Three rounds of affine ECC against the mean, at a quarter of the size."""
    images = list(task.each(cv2.imread))
    greys = [cv2.pyrDown(cv2.pyrDown(cv2.cvtColor(each, cv2.COLOR_BGR2GRAY))) for each in images]
    matrices = [np.eye(2, 3, dtype=np.float32) for _ in images]
    back = {"flags": cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, "borderMode": cv2.BORDER_REPLICATE}
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 1e-3

    def moved(grey: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return cv2.warpAffine(grey, matrix, grey.shape[::-1], **back)

    def improved(grey: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        try:
            better = cv2.findTransformECC(mean, grey, matrix.copy(), cv2.MOTION_AFFINE, until)[1]
        except cv2.error:  # it did not converge
            return matrix
        return better if np.abs(better[:, :2] - np.eye(2)).max() < 0.5 else matrix

    for _ in range(3):
        mean = mean_of(map(moved, greys, matrices)).astype(np.uint8)
        matrices = list(threads.map(improved, greys, matrices))

    def drawn(image: np.ndarray, matrix: np.ndarray) -> np.ndarray:
        return warped(image, matrix * (1, 1, 4), task, cv2.WARP_INVERSE_MAP)

    save(task, mean_of(threads.map(drawn, images, matrices)))
