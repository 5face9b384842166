"""Who is in a group, batch by batch. No pixels: a part only names what its sums are made of."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from exhibit.studio.visitors.recipe import Recipe
from exhibit.studio.visitors.visitor import Visitor

SEGMENTS = 10  # to a window, which is what bounds its disk use
MARKS = 2**64


@dataclass(frozen=True, slots=True)
class Part:
    """Consecutive members of one group, whose sums are never parted again."""

    start: int
    end: int
    """How many had arrived in the group before its first member, and with its last."""
    count: int
    digest: int
    """The sum of its members' marks."""
    trail: int
    """The same, for all who had arrived in the group by its `end`."""
    newest: float
    """When its last member joined."""
    folded: tuple[str, ...] = ()
    """The names of stored sums."""
    kept: tuple[Visitor, ...] = ()

    def __add__(self, later: "Part") -> "Part":
        return Part(
            self.start,
            later.end,
            self.count + later.count,
            (self.digest + later.digest) % MARKS,
            later.trail,
            later.newest,
            self.folded + later.folded,
            self.kept + later.kept,
        )


def joined(parts: Sequence[Part]) -> Part:
    return reduce(Part.__add__, parts)


@dataclass(frozen=True, slots=True)
class Batches:
    """A group's whole batches, the oldest first, and the batch that is still filling."""

    rank: float | None = None
    """Its place among groups that have a natural order, such as weekdays."""
    arrived: int = 0
    trail: int = 0
    closed: tuple[Part, ...] = ()
    open: Part | None = None

    @property
    def parts(self) -> tuple[Part, ...]:
        return (*self.closed, self.open) if self.open else self.closed

    def emptied(self) -> "Batches":
        return replace(self, closed=(), open=None)

    def within(self, seconds: float | None, now: float) -> "Batches":
        """Without the parts whose every member has left the window."""
        if seconds is None:
            return self

        def stays(part: Part | None) -> bool:
            return part is not None and abs(now - part.newest) <= seconds

        return replace(
            self,
            closed=tuple(filter(stays, self.closed)),
            open=self.open if stays(self.open) else None,
        )

    def admitting(self, visitor: Visitor, recipe: Recipe, batch: int) -> "Batches":
        now, trail = visitor.kept.joined, (self.trail + visitor.mark) % MARKS
        group = replace(self.within(recipe.within, now), arrived=self.arrived + 1, trail=trail)
        part = Part(self.arrived, group.arrived, 1, visitor.mark, trail, now, kept=(visitor,))
        part = group.open + part if group.open else part
        if part.count < batch:
            return replace(group, open=part)
        return replace(group, closed=_closing(group.closed, part, recipe, batch), open=None)


def _closing(closed: tuple[Part, ...], new: Part, recipe: Recipe, batch: int) -> tuple[Part, ...]:
    if recipe.last:
        shares = closed and closed[-1].count < batch * math.ceil(recipe.last / SEGMENTS / batch)
    elif recipe.within:
        slot = recipe.within / SEGMENTS
        shares = closed and closed[-1].newest // slot == new.newest // slot
    else:  # the latest batch stays apart, so that an export can stand one batch back
        return (joined(closed), new) if closed else (new,)
    closed = (*closed[:-1], closed[-1] + new) if shares else (*closed, new)
    while recipe.last and sum(part.count for part in closed[1:]) >= recipe.last:
        closed = closed[1:]
    return closed
