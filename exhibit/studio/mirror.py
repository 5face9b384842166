"""A face that belongs to no series, seen in the space of one that is curated.

The face is only ever held in memory: it enters neither the cache nor scratch.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from exhibit.align.aligner import Aligner, Reference
from exhibit.align.face.aligner import Portrait
from exhibit.align.face.landmarks import Landmarks, mean_face, rigid_fit
from exhibit.combine.bands import as_float, enlarged
from exhibit.combine.facespace.basis import Basis
from exhibit.combine.facespace.fitting import SAMPLE, Fitted
from exhibit.combine.facespace.flow import Reshaping
from exhibit.combine.facespace.offsets import COLOUR_BEYOND, displaced, face_mask
from exhibit.combine.facespace.space import Look
from exhibit.combine.group import Group, Stack
from exhibit.combine.methods import Method
from exhibit.core.draw import draw
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Picture, Plate
from exhibit.core.pixels import Source, as_rgb, size_of
from exhibit.show.kiosk import FaceSpace
from exhibit.show.model import Show, Work
from exhibit.store.data import DataFolder
from exhibit.studio.collection import Collection
from exhibit.studio.studio import Studio
from exhibit.studio.workshop import Guard

_BOX = (640, 640)  # about what a camera sees of a face
_FEWEST_COMPONENTS, _MOST_COMPONENTS = 4, 64
_MEMBERS_A_COMPONENT = 4  # with fewer, single members show through as ghosts
_SURROUNDINGS = 0.5  # how much of its offset counts outside a face
_WORK = "face space"


class _DrawnAhead(Method):
    keyword = "basis"
    rereads = True
    most_members = SAMPLE

    def layer(self, group: Group, stack: Stack) -> dict[str, Array]:
        count = max(_FEWEST_COMPONENTS, len(stack.members) // _MEMBERS_A_COMPONENT)
        return vars(Basis.of(Fitted(group, stack, min(count, _MOST_COMPONENTS), with_shape=True)))


@dataclass(frozen=True)
class Mirror:
    options: FaceSpace
    aligner: Aligner
    reference: Reference
    basis: Basis

    def reflections(self, source: Source, portrait: Portrait) -> Iterator[tuple[str, int, Picture]]:
        """What each picture is, how many components it holds, and the picture."""
        mean, rest = self.basis.mean, self.reference.shape
        assert rest
        face = self._look(source, portrait)
        inside = enlarged(face_mask(rest), size_of(mean.colour), slice(None))
        # A gallery's walls say nothing of the visitor, and would use up the strongest components.
        heed = as_rgb(_SURROUNDINGS + (1 - _SURROUNDINGS) * inside)
        ground = as_rgb(mean.colour)
        heeded = Look(ground + (face.colour - ground) * heed, face.shape)
        steps = list(self.basis.reconstructions(heeded))

        def picture(look: Look) -> Picture:
            assert look.shape is not None
            return Plate(look.colour, bend=Reshaping.of(rest, look.shape))

        for kind in self.options.show:
            if kind == "reconstruction":
                yield from ((kind, count, picture(look)) for count, look in steps)
            elif kind == "caricature":
                # The head keeps its pose, and only what sets it apart grows.
                seen = self.aligner.place(portrait, self.reference).shape
                assert face.shape is not None and mean.shape is not None
                grown = seen + (self.options.amount - 1) * (face.shape - mean.shape)
                yield kind, 0, picture(Look(face.colour, grown))
            else:
                # The space holds none of the camera's noise, which would come out as a negative.
                clean = Look(steps[-1][1].colour, face.shape)
                yield kind, 0, picture(displaced(mean, clean, mean, -1, COLOUR_BEYOND, inside))

    def _look(self, source: Source, portrait: Portrait) -> Look:
        """With the shape seen from the front, as a camera is above or below most people."""
        ground, face = as_rgb(self.basis.mean.colour), portrait.face
        placement = self.aligner.place(portrait, self.reference)
        layer = draw(source, placement, Region.whole(size_of(ground)))
        colour = as_float(as_rgb(layer.pixels))
        if layer.weight is not None:
            colour = ground + (colour - ground) * as_float(as_rgb(layer.weight))
        pose, _ = rigid_fit(mean_face(), face.points)
        facing = replace(portrait, face=Landmarks(face.points @ pose))
        return Look(colour, self.aligner.place(facing, self.reference).shape)


class MirrorMaker:
    """Follows the curated series in a studio of its own."""

    def __init__(
        self, show: Show, options: FaceSpace, data: DataFolder, guard: Guard | None = None
    ) -> None:
        works = {_WORK: Work(series=options.series).model_copy(update={"method": _DrawnAhead()})}
        self._options, self._aligner = options, show.series[options.series].align
        self.studio = Studio(show.model_copy(update={"works": works}), _BOX, data=data, guard=guard)

    def latest(self) -> Mirror | None:
        """Slow whenever the series has changed. None while it holds no face."""
        collection = self.studio.settle(self._options.series)
        assert isinstance(collection, Collection)
        groups, frame = collection.groups(_WORK), collection.layering.frame
        if not groups or not frame:
            return None
        basis = Basis(**groups[0].group().layered)
        return Mirror(self._options, self._aligner, frame.reference, basis)
