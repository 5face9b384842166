"""A rectangle of the screen, in pixels."""

from collections.abc import Iterator
from typing import NamedTuple

from exhibit.core.geometry import Array
from exhibit.core.units import Size


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def size(self) -> Size:
        return self.width, self.height

    def of(self, frame: Array) -> Array:
        """A view of that part."""
        return frame[self.y : self.y + self.height, self.x : self.x + self.width]

    def holds(self, x: int, y: int) -> bool:
        return 0 <= x - self.x < self.width and 0 <= y - self.y < self.height

    def covers(self, other: "Box") -> bool:
        last = other.x + other.width - 1, other.y + other.height - 1
        return self.holds(other.x, other.y) and self.holds(*last)

    def without(self, hole: "Box") -> list["Box"]:
        """What lies above, below, left and right of the hole."""
        right, bottom = self.x + self.width, self.y + self.height
        x0, x1 = (min(max(x, self.x), right) for x in (hole.x, hole.x + hole.width))
        y0, y1 = (min(max(y, self.y), bottom) for y in (hole.y, hole.y + hole.height))
        parts = [
            Box(self.x, self.y, self.width, y0 - self.y),
            Box(self.x, y1, self.width, bottom - y1),
            Box(self.x, y0, x0 - self.x, y1 - y0),
            Box(x1, y0, right - x1, y1 - y0),
        ]
        return [part for part in parts if min(part.size)]

    def centring(self, size: Size) -> "Box":
        return Box(
            self.x + (self.width - size[0]) // 2, self.y + (self.height - size[1]) // 2, *size
        )

    def cells(self, columns: int, rows: int, gap: int) -> Iterator["Box"]:
        """Row by row."""
        across, down = (self.width + gap) / columns, (self.height + gap) / rows
        size = max(1, int(across - gap)), max(1, int(down - gap))
        for row in range(rows):
            for column in range(columns):
                yield Box(self.x + round(column * across), self.y + round(row * down), *size)
