"""A work's prototypes as arrays, for use as priors in other programs."""

import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from exhibit.combine.methods.variance import Variance
from exhibit.core import units
from exhibit.core.errors import Mistake
from exhibit.core.geometry import Array, Region
from exhibit.core.names import folded, safe_name
from exhibit.core.units import Size
from exhibit.output.rendering import Pathlike, note_empty_works
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.files import replacing
from exhibit.studio.studio import Studio
from exhibit.studio.supply import Standing
from exhibit.studio.workshop import Progress

_MARK = b"Prototypes written by exhibit"  # the archive's comment
_UNSCALED = Variance(white=1)


@dataclass(frozen=True)
class Prototypes:
    """Each array has a row for each group."""

    names: Array
    count: Array
    mean: Array
    """`float32` sRGB from 0 to 1, shaped (group, height, width, 3)."""
    variance: Array
    """The sample variance of the same values, in the same shape."""
    coverage: Array
    """Shaped (group, height, width). Where it is 0, no image reaches and the others are 0."""
    file: Path | None = None


def prototypes(
    show: Show | Pathlike,
    output: Pathlike | None = None,
    works: Sequence[str] = (),
    *,
    size: str | Size = "512x512",
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> dict[str, Prototypes]:
    """By work, from its `where` and `by` alone. With `output`, each is saved there as WORK.npz."""
    show = load_show(show)
    try:
        box = units.screen_size(size)
    except ValueError as error:
        raise Mistake(f"size: {error}") from None
    chosen = list(dict.fromkeys(works)) or [n for n in show.works if not _refusal(show, n)]
    for name in chosen or show.works:
        if name in show.works and (reason := _refusal(show, name)):
            raise Mistake(f"'{name}' has no prototypes to export: {reason}")
    files = _files(Path(output), chosen) if output else {}
    bare = {"method": _UNSCALED, "finish": (), "layout": None}
    plain = {name: work.model_copy(update=bare) for name, work in show.works.items()}
    show, kept, made = show.model_copy(update={"works": plain}), DataFolder.of(show.file, data), {}
    with Studio(show, box, works=chosen, data=kept, progress=progress) as studio:
        check_sources(studio.show)
        for name in chosen:
            if groups := studio.settle(str(plain[name].series)).groups(name):
                made[name] = _gathered(groups, files.get(name))
        note_empty_works(studio.report(), show, chosen, set(made))
    for each in made.values():
        if each.file:
            _save(each, each.file)
    return made


def _refusal(show: Show, name: str) -> str | None:
    if show.works[name].panels:
        return "it is made of other works. Name those"
    if show.series[str(show.works[name].series)].has_visitors:
        return "exact sums of visitors, taken twice, could give back a newcomer's face"
    return None


def _files(folder: Path, works: Sequence[str]) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for name in works:
        stem = safe_name(name) or "work"
        while folded(stem) in (folded(file.stem) for file in files.values()):
            stem += "+"
        file = files[name] = folder / f"{stem}.npz"
        if os.path.lexists(file) and not _is_ours(file):
            raise Mistake(f"{file} was not made by exhibit, so it will not be written over")
    return files


def _is_ours(file: Path) -> bool:
    if not file.is_file() or not zipfile.is_zipfile(file):
        return False
    with zipfile.ZipFile(file) as archive:
        return archive.comment == _MARK


def _gathered(groups: Sequence[Standing], file: Path | None) -> Prototypes:
    region = Region.whole(groups[0].size)
    shape = len(groups), region.height, region.width
    mean, variance = np.empty((2, *shape, 3), np.float32)
    coverage = np.ones(shape, np.float32)
    for row, standing in enumerate(groups):
        group = standing.group()
        patch = group.mean_plate().draw(region)
        mean[row], variance[row] = patch.colour, _UNSCALED.pictures(group)[""].draw(region).colour
        if patch.coverage is not None:
            coverage[row] = patch.coverage
    mean[coverage == 0] = variance[coverage == 0] = 0
    names, counts = zip(*((each.name, each.count) for each in groups), strict=True)
    return Prototypes(np.array(names), np.array(counts), mean, variance, coverage, file)


def _save(made: Prototypes, file: Path) -> None:
    with replacing(file) as draft:
        np.savez(draft, **{name: array for name, array in vars(made).items() if name != "file"})
        with zipfile.ZipFile(draft, "a") as archive:
            archive.comment = _MARK
