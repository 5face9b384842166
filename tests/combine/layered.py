"""Runs arrays through the studio, as a user's files would go."""

from pathlib import Path

import cv2
import numpy as np

from exhibit import Studio, make_show


def save(file, pixels):
    file.parent.mkdir(parents=True, exist_ok=True)
    if pixels.ndim == 3:
        pixels = pixels[..., [2, 1, 0, 3][: pixels.shape[2]]]
    cv2.imwrite(str(file), pixels)


def folder_of(images, folder):
    for number, pixels in enumerate(images):
        save(folder / f"{number:04}.png", pixels)
    return folder


def show_of(images, works, **series):
    return make_show({"series": {"all": {"images": images, **series}}, "works": works})


def composites(images, box=None, series=None, **work):
    with Studio(show_of(images, {"work": work}, **(series or {})), box) as studio:
        return list(studio.composites())


def picture(images, method, box=None, **series):
    (only,) = composites(images, box, series, method=method)
    return only.draw().colour


def names(composite):
    """The file names of a picture's members, without their extension."""
    ((_, group),) = composite.origins
    return [Path(member.item.file).stem for member in group.members]


def noise(count, shape=(13, 17, 3), depth=np.uint8, seed=0):
    random = np.random.default_rng(seed)
    return random.integers(0, np.iinfo(depth).max, (count, *shape), depth, endpoint=True)


def scenes(count, size=(96, 64), seed=0):
    """Smooth and distinct, so that they look alike at any size."""
    coarse = noise(count, (3, 4, 3), seed=seed)
    return np.array([cv2.resize(each, size, interpolation=cv2.INTER_CUBIC) for each in coarse])


def flats(levels):
    return [np.full((8, 8, 3), level, np.uint8) for level in levels]


def with_holes(images, seed=0):
    """RGBA copies, each clear at a third of its pixels, and a mask of those."""
    holes = np.random.default_rng(seed).random(images.shape[:3]) < 1 / 3
    holes[0] = holes[1] = False
    alpha = np.where(holes, 0, 255).astype(np.uint8)
    return np.concatenate([images, alpha[..., None]], axis=3), holes


def with_nan(images, holes):
    return np.where(holes[..., None], np.nan, images / 255)
