"""The mean per-pixel RGB distance between members, measured on their thumbnails."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from exhibit.combine.kmeans import excesses
from exhibit.combine.member import Member, described
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness

SAMPLE = 1024  # members that are compared pair by pair
_FINE_UP_TO = 256  # more members than this are compared at half the resolution
_AT_ONCE = 1000  # members described together, to bound memory


class Neighbours:
    """A sample of the members. Any other member goes where the one most like it goes."""

    def __init__(self, sample: Sequence[Member], likeness: Likeness = "pixels") -> None:
        self._likeness = likeness
        self._is_fine = len(sample) <= _FINE_UP_TO
        pixels = self._pixels(sample)
        known = ~np.isnan(pixels)
        self._usual = np.nansum(pixels, axis=0) / np.maximum(known.sum(axis=0), 1)
        self.pixels = np.where(known, pixels, self._usual).astype(np.float32)
        """By member, pixel and channel. The mean stands in where a member does not reach."""
        self._places = {member.key: place for place, member in enumerate(sample)}

    def distances(self) -> Array:
        planes = np.ascontiguousarray(self.pixels.transpose(2, 0, 1))
        table = np.zeros((len(self.pixels),) * 2)
        for row in range(1, len(table)):
            squares = np.square(planes[:, :row] - planes[:, row, None])
            table[row, :row] = np.sqrt(squares.sum(axis=0)).mean(axis=1)
        return table + table.T

    def places(self, members: Sequence[Member]) -> list[int]:
        """For each member, its own place in the sample or that of the nearest."""
        new = [member for member in members if member.key not in self._places]
        for start in range(0, len(new), _AT_ONCE):
            some = new[start : start + _AT_ONCE]
            self._places.update(zip((m.key for m in some), self._nearest(some), strict=True))
        return [self._places[member.key] for member in members]

    def _nearest(self, members: Sequence[Member]) -> Iterable[int]:
        # Whole levels in double precision multiply exactly, so the batch never sways the answer.
        known, new = (
            np.rint(np.nan_to_num(pixels - self._usual)).reshape(len(pixels), -1).astype(float)
            for pixels in (self.pixels, self._pixels(members))
        )
        return excesses(new, known).argmin(axis=1).tolist()

    def _pixels(self, members: Sequence[Member]) -> Array:
        rows = described(members, self._likeness)
        if self._likeness != "pixels":
            return 255 * rows[:, None]  # as one pixel of many channels, fine enough to round
        if not self._is_fine:
            side = round((rows.shape[1] / 3) ** 0.5)
            column = rows.reshape(-1, side, 3)
            rows = cv2.resize(column, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return rows.reshape(len(members), -1, 3)
