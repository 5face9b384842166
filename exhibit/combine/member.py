"""What selecting and grouping know of an image."""

import heapq
from collections.abc import Sequence
from datetime import datetime
from typing import Protocol, TypeVar

import numpy as np

from exhibit.core.fields import Fields
from exhibit.core.geometry import Array
from exhibit.measure.likeness import Likeness


class Member(Protocol):
    @property
    def key(self) -> str:
        """A hash of the content. Sorting by it gives a fair sample that ignores names and order."""

    @property
    def fields(self) -> Fields: ...

    @property
    def moment(self) -> datetime | None: ...

    def descriptor(self, likeness: Likeness) -> Array: ...


M = TypeVar("M", bound=Member)


def sample_of(members: Sequence[M], count: int) -> list[M]:
    return heapq.nsmallest(count, members, key=lambda member: member.key)


def described(members: Sequence[Member], likeness: Likeness) -> Array:
    """A row for each member."""
    return np.array([member.descriptor(likeness) for member in members], np.float32)
