"""The parts that a collection is made of."""

import math

import cv2
import numpy as np
from pydantic import Field

from exhibit.combine.bands import bands, enlarged, release
from exhibit.combine.factors import amounts_of, factorised
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.method import Method
from exhibit.combine.mixing import mixtures, thumbnails
from exhibit.core.geometry import Array

_SAMPLE = 400  # members that the bases are fitted on
_FITTED_PIXELS = 500_000  # in all their thumbnails together
_LARGEST_THUMBNAIL = 96
_WHITE_PERCENTILE = 99.8
_INDEPENDENT = 1e-3  # bases more alike than this share their fine detail


class Nmf(Method):
    """Non-negative basis images, which add up to every member, the strongest first."""

    keyword = "nmf"
    shorthand = "count"
    rereads = True

    count: int = Field(6, ge=1, le=64, description="How many, up to the number of images.")
    seed: int = Field(0, ge=0, description="Another seed finds other parts.")

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        """Thumbnails settle the broad shapes. Fine detail is that of least squares."""
        total = len(stack.members)
        side = min(_LARGEST_THUMBNAIL, round(math.sqrt(_FITTED_PIXELS / min(total, _SAMPLE))))
        chunks = (
            thumbnails(group, stack, range(start, min(start + _SAMPLE, total)), side)
            for start in range(0, total, _SAMPLE)
        )
        sample = next(chunks)
        count = min(self.count, total)
        amounts, bases = factorised(_flat(sample), count, self.seed, stack.check_wanted)
        amounts = np.vstack([amounts, *(amounts_of(_flat(chunk), bases) for chunk in chunks)])

        order = np.argsort(-amounts.sum(axis=0) * bases.sum(axis=1), kind="stable")
        whites = np.maximum(np.percentile(bases, _WHITE_PERCENTILE, axis=1), bases.max(axis=1) / 2)
        whites = np.maximum(whites, 1e-4)
        amounts, bases = (amounts * whites)[:, order], (bases / whites[:, None])[order]
        pictures = mixtures(group, stack, np.linalg.pinv(amounts, _INDEPENDENT))
        for picture, basis in zip(pictures, bases.reshape(count, *sample.shape[1:]), strict=True):
            _match_broadly(group, picture, basis)
        return {str(number): picture for number, picture in enumerate(pictures, 1)}


def _flat(images: Array) -> Array:
    return images.reshape(len(images), -1)


def _match_broadly(group: Group, picture: Array, thumbnail: Array) -> None:
    lacking = thumbnail - group.reduced(picture.__getitem__, max(thumbnail.shape[:2]))
    if picture.shape != thumbnail.shape:
        lacking = cv2.resize(lacking, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    for rows in bands(group.size):
        picture[rows] = np.clip(picture[rows] + enlarged(lacking, group.size, rows), 0, 1)
        release(picture)
