"""A face's offset from a mean: exaggerated, reversed, or set on another mean."""

from typing import Annotated

from pydantic import Field

from exhibit.combine.bands import enlarged
from exhibit.combine.facespace.fitting import filled
from exhibit.combine.facespace.offsets import COLOUR_BEYOND, displaced, face_mask
from exhibit.combine.facespace.space import Look
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods.in_face_space import InFaceSpace, Sitter, layered
from exhibit.combine.sums import Sums
from exhibit.combine.where import Where
from exhibit.core.geometry import Array
from exhibit.core.options import ONE_OR_MANY

Amounts = Annotated[tuple[Annotated[float, Field(ge=-5, le=5)], ...], ONE_OR_MANY]


class Displacing(InFaceSpace):
    shorthand = "of"

    amount: Amounts
    colour: float | None = Field(
        None,
        ge=0,
        le=1,
        description="How fast the colours change past amounts of 1 and -1, and around an antiface. "
        f"By default {COLOUR_BEYOND} where shape carries the likeness, and otherwise 1.",
    )

    def displace(self, group: Group, base: Sums, face: Sums, mean: Sums) -> dict[str, Array]:
        """A picture for each amount."""
        is_bent = self.shape and group.shape is not None
        beyond = (COLOUR_BEYOND if is_bent else 1) if self.colour is None else self.colour

        faces = face_mask(group.shape) if is_bent and group.shape else None

        def look(amount: float) -> Look:
            def part(rows: slice) -> Look:
                # Where the face does not reach, it has no offset.
                grounded = (base, group.sums), (face, mean), (mean, group.sums)
                onto, own, usual = (
                    Look(filled(sums, ground, rows), sums.mean_shape() if is_bent else None)
                    for sums, ground in grounded
                )
                inside = None if faces is None else enlarged(faces, group.size, rows)
                return displaced(onto, own, usual, amount, beyond, inside)

            return Look(group.painted(lambda rows: part(rows).colour), part(slice(1)).shape)

        several = len(self.amount) > 1
        return layered({_label(each) if several else "": look(each) for each in self.amount})


def _label(amount: float) -> str:
    """In words, since a file's name would lose the sign."""
    return f"{'minus ' if amount < 0 else ''}{abs(amount):g}"


class Caricature(Displacing):
    """A face, or a group, carried away from the mean or through it to its opposite."""

    keyword = "caricature"

    of: Sitter | None = Field(
        None,
        description="A file, in the series or outside it, or a group. "
        "Without it, each group of `by` is set against all that the work selects.",
    )
    amount: Amounts = Field(
        (2,),
        min_length=1,
        max_length=64,
        description="0 is the mean, 1 the face, 2 a caricature and -1 the antiface. "
        "A list gives a picture for each.",
    )

    def sitters(self) -> list[str | Where | None]:
        return [self.of]

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        if self.lacks_sitters(group):
            return {}
        face, mean = group.singles[0], group.sums
        if self.of is None:
            face, mean = mean, face
        return self.displace(group, mean, face, mean)
