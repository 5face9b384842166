"""From groups to finished pictures: the method, then the finishes, then the layout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from exhibit.combine.methods import Method
from exhibit.core.geometry import Array, Region
from exhibit.core.picture import Patch, Picture, Plate, dithered
from exhibit.core.units import Size, fitted
from exhibit.finish import Finish
from exhibit.finish.finish import Means
from exhibit.finish.layouts import Layout
from exhibit.finish.layouts.layout import Cell
from exhibit.finish.layouts.mount import Mount
from exhibit.finish.layouts.row import Row
from exhibit.show.captions import filled
from exhibit.show.model import Show
from exhibit.studio.collection.canvas import NATURAL_LAYOUT_SIDE, panel_sides
from exhibit.studio.supply import Standing

_MANY = 12  # more pictures than this in one layout are each held no larger than they will appear
_LARGEST_COPY = 600  # pixels: a copy stays in memory, while the picture itself can be paged out


@dataclass(frozen=True)
class Composite:
    """One finished picture of a work."""

    work: str
    group: str
    label: str
    count: int
    caption: str
    picture: Picture
    size: Size
    detail: float | None = None
    """The height in pixels at which a typical source is neither enlarged nor reduced."""
    origins: tuple[tuple[str, Standing], ...] = ()
    """The groups that it was made from, each with the name of its series."""
    words: tuple[tuple[str, str], ...] = ()
    """What its method gives a caption to say, by name."""

    def draw(self) -> Patch:
        return self.picture.draw(Region.whole(self.size))

    def pixels(self) -> Array:
        """8-bit RGB, dithered."""
        return dithered(self.draw().colour, Region.whole(self.size))


@dataclass
class _Draft:
    composite: Composite
    means: Means


@dataclass(frozen=True)
class Darkroom:
    show: Show
    box: Size | None

    def pictures(self, work: str, group: Standing) -> list[Composite]:
        """The pictures of one group, of a work with no layout."""
        drafts = list(self._drafts(work, group, self.show.works[work].method))
        for draft in drafts:
            _finish([draft], self.show.works[work].finish)
        return [draft.composite for draft in drafts]

    def laid_out(self, work: str, groups: Mapping[str, Sequence[Standing]]) -> list[Composite]:
        """The one picture of a layout or of panels, from the groups of each work that it holds."""
        works = self.show.works
        drafts = {name: self._drafts_together(name, groups[name]) for name in groups}
        for finishes in dict.fromkeys(works[name].finish for name in drafts):
            alike = (name for name in drafts if works[name].finish == finishes)
            _finish([draft for name in alike for draft in drafts[name]], finishes)
        if works[work].panels:
            _finish([draft for each in drafts.values() for draft in each], works[work].finish)

        composites = {name: [draft.composite for draft in drafts[name]] for name in drafts}
        for name, each in composites.items():
            if each and (layout := works[name].layout):
                composites[name] = [self._joined(name, layout, each)]
        if not works[work].panels:
            return composites[work]
        panels = [each for name in works[work].panels for each in composites[name]]
        return [self._joined(work, works[work].layout or Row(), panels)] if panels else []

    def _drafts(self, name: str, standing: Standing, method: Method) -> Iterator[_Draft]:
        work, group = self.show.works[name], standing.group()
        moments = (moment for finish in work.finish for moment in finish.moments)
        means = {moment: group.totals[moment].mean() for moment in moments}
        origins = ((str(work.series), standing),)
        for label, picture in method.pictures(group).items():
            named = name, standing.name, label, standing.count
            composite = Composite(*named, "", picture, standing.size, standing.detail, origins)
            composite = replace(composite, words=tuple(method.words(group, label).items()))
            yield _Draft(self._captioned(composite, method.caption), means)

    def _drafts_together(self, name: str, groups: Sequence[Standing]) -> list[_Draft]:
        work, groups = self.show.works[name], [group for group in groups if group.count]
        method = work.method
        if len(groups) > 1:
            method = method.alike([group.group for group in groups])
        if len(groups) <= _MANY:
            return [draft for group in groups for draft in self._drafts(name, group, method)]
        cells = [Cell(group.name, group.size[0] / group.size[1]) for group in groups]
        sides = panel_sides(self.show, work, cells, self.box)
        return [
            _reduced(draft, side)
            for group, side in zip(groups, sides, strict=True)
            for draft in self._drafts(name, group, method)
        ]

    def _joined(self, work: str, layout: Layout, parts: Sequence[Composite]) -> Composite:
        def label(part: Composite) -> str:
            if layout.labels is not None:
                return self._filled(layout.labels.within(self.show.languages), part)
            name = layout.usual_label(", ".join(filter(None, (part.group, part.label))))
            return name if part.work == work else part.caption or name

        lettering = layout.lettering(self.show.lettering)
        cells = [Cell(part.group, part.picture.aspect, label(part)) for part in parts]
        plan = layout.plan(cells, lettering)
        mount = Mount(plan, [part.picture for part in parts], lettering)
        scales = [plan.extent.height / box.height for box in plan.boxes]
        scaled = list(zip(parts, scales, strict=True))
        natural = round(min(part.size[1] * scale for part, scale in scaled))
        size = fitted(
            plan.aspect, self.box or (NATURAL_LAYOUT_SIDE, min(natural, NATURAL_LAYOUT_SIDE))
        )
        detail = min((part.detail * scale for part, scale in scaled if part.detail), default=None)
        origins = tuple({id(each[1]): each for part in parts for each in part.origins}.values())
        composite = Composite(work, "", "", _count(origins), "", mount, size, detail, origins)
        return self._captioned(composite)

    def _captioned(self, composite: Composite, usual: str = "") -> Composite:
        work = self.show.works[composite.work]
        caption = self._filled(work.caption or ("" if work.layout else usual), composite)
        return replace(composite, caption=caption)

    def _filled(self, text: str, composite: Composite) -> str:
        words = {name: getattr(composite, name) for name in ("count", "group", "label", "work")}
        words |= {"variance": "", **dict(composite.words)}
        series = ", ".join(self.show.series_of(composite.work))
        return filled(text, words | {"series": series, "title": self.show.title})


def _finish(drafts: Sequence[_Draft], finishes: Sequence[Finish]) -> None:
    """Gives the drafts one tone scale."""
    for finish in finishes if drafts else ():
        pictures = [draft.composite.picture for draft in drafts]
        finished = finish.apply(pictures, [draft.means for draft in drafts])
        for draft, picture in zip(drafts, finished, strict=True):
            draft.composite = replace(draft.composite, picture=picture)


def _reduced(draft: _Draft, side: int) -> _Draft:
    picture = draft.composite.picture
    if side >= min(picture.side or max(draft.composite.size), _LARGEST_COPY):
        return draft
    patch = picture.whole(side)
    plate = Plate(patch.colour, patch.coverage)
    plate.aspect = picture.aspect  # not that of its rounded size
    return _Draft(replace(draft.composite, picture=plate), draft.means)


def _count(origins: Sequence[tuple[str, Standing]]) -> int:
    """An image in several groups counts once. Visitors are not listed, so go by their groups."""
    listed = {member.key for _, group in origins for member in group.members}
    unlisted: dict[str, dict[str, int]] = {}
    for series, group in origins:
        if not group.members:
            unlisted.setdefault(series, {})[group.name] = group.count
    count = len(listed) + sum(each.get("") or sum(each.values()) for each in unlisted.values())
    return min(count, sum(group.count for _, group in origins))
