"""Gathers a show and all that it reads into one folder, which plays wherever it is carried."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from exhibit.core.errors import ExhibitError, Mistake
from exhibit.core.files import missing, read_text
from exhibit.core.limits import MAX_SHOW_BYTES
from exhibit.core.names import split_index
from exhibit.curate.rewriting import with_paths
from exhibit.curate.schema import SCHEMA_FILE, schema_text
from exhibit.output.rendering import Pathlike
from exhibit.show.loading import check_sources, load_show
from exhibit.show.model import Show
from exhibit.sources.folders import Folders, root_of
from exhibit.store.data import DataFolder
from exhibit.studio.catalogue import Catalogue
from exhibit.studio.workshop import Progress, Workshop

_OUTSIDE = "sources"
_ANNOTATED = ("box", "points")
_ANNOTATIONS = (".txt", ".names", ".yaml", ".yml", ".tem", ".pts")


@dataclass(frozen=True)
class Packed:
    show: Path
    files: int
    bytes: int
    notes: list[str]


def pack(
    show: Pathlike,
    output: Pathlike,
    *,
    data: Pathlike | None = None,
    progress: Progress | None = None,
) -> Packed:
    """Copies into a new or empty folder, and then checks that the copy holds the same series."""
    original, folder = load_show(show), Path(os.path.normpath(Path(output).absolute()))
    check_sources(original)
    _check_room(original, folder)
    places, singles = list(_places(original)), list(_singles(original))
    if absent := [path for path in singles if not path.exists()]:
        raise Mistake(missing(absent[0]))
    listing = Folders(places).look()
    if lost := [path for path in listing.unreachable if os.path.lexists(path)]:
        raise ExhibitError(f"{lost[0]} cannot be reached or read")
    annotations = [path for path in singles if path.is_dir()] + list(_annotated(original))
    files = [*map(Path, listing.files), *filter(Path.is_file, singles)]
    files += [file for each in annotations for file in _annotations_in(each)]
    plan = _Plan(original, [*map(root_of, places), *singles, *annotations])

    name, kept = Path(show).name, DataFolder.of(Path(show), data)
    folder.parent.mkdir(parents=True, exist_ok=True)
    # Hidden until it is whole, so that a pack that was cut short is never taken for one.
    with tempfile.TemporaryDirectory(prefix=".packing-", dir=folder.parent) as scratch:
        draft, files = Path(scratch, "pack"), list(dict.fromkeys(files))
        draft.mkdir()
        for root in filter(Path.is_dir, [*map(root_of, places), *singles]):
            (draft / plan.place(root)).mkdir(parents=True, exist_ok=True)
        for done, file in enumerate(files, 1):
            (copy := draft / plan.place(file)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
            if progress:
                progress("Copying", done, len(files))
        moved = partial(plan.rewritten, [*places, *singles])
        text = with_paths(read_text(Path(show), MAX_SHOW_BYTES), moved)
        (draft / name).write_text(text, encoding="utf-8")
        (draft / SCHEMA_FILE).write_text(schema_text(), encoding="utf-8")
        if (kept.path / "approvals").is_dir():  # or what was refused would count as approved
            (own := DataFolder.of(draft / name)).create()
            shutil.copytree(kept.path / "approvals", own.path / "approvals")
        _check_copy(original, load_show(draft / name), progress)
        sizes = [file.stat().st_size for file in draft.rglob("*") if file.is_file()]
        folder.mkdir(exist_ok=True)
        for entry in sorted(draft.iterdir(), key=lambda entry: entry.name == name):
            shutil.move(entry, folder / entry.name)
    notes = [
        f"The visitors of '{title}' are not packed. `exhibit backup` carries them"
        for title, series in original.series.items()
        if series.has_visitors
    ]
    return Packed(Path(output) / name, len(sizes), sum(sizes), notes)


class _Plan:
    """What lies under the show's folder keeps its place. The rest keep theirs among themselves."""

    def __init__(self, show: Show, roots: Sequence[Path]) -> None:
        self._show, self._home = show, Path(os.path.normpath(show.folder))
        outside = [root.parent.parts for root in roots if not root.is_relative_to(self._home)]
        self._shared = len(os.path.commonprefix(outside))  # noqa: RUF071
        self._outside = _OUTSIDE
        while os.path.lexists(self._home / self._outside):
            self._outside += "+"

    def place(self, path: Path) -> Path:
        if path.is_relative_to(self._home):
            return path.relative_to(self._home)
        parts = (part.strip(":\\/").replace("\\", "-") for part in path.parts[self._shared :])
        return Path(self._outside, *parts)  # with no drive's colon

    def rewritten(self, known: Sequence[Path], written: str) -> str | None:
        """None for what is no known path, or holds as it is written."""
        for name, index in ((written, None), split_index(written)):
            given = Path(name.strip().replace("\\", "/"))
            if (path := self._show.path(given)) in known and self.place(path) != given:
                return self.place(path).as_posix() + (f"#{index}" if index else "")
        return None


def _places(show: Show) -> Iterator[Path]:
    places = (place for series in show.series.values() for place in series.images)
    return (show.path(place) for place in places if isinstance(place, Path))


def _singles(show: Show) -> Iterator[Path]:
    """Whatever the show names besides images."""
    prints = [show.print, *(work.print for work in show.works.values())]
    named = [show.display.font, *(each.profile for each in prints if each)]
    for series in show.series.values():
        annotations = getattr(series.align, "boxes", None) or getattr(series.align, "points", None)
        device = series.camera.setup(show.folder).device if series.camera else None
        named += [series.metadata, annotations and Path(annotations)]
        named += [device] if isinstance(device, Path) else []
    sitters = (each for work in show.works.values() for each in work.method.sitters())
    guests = (Path(split_index(each)[0]) for each in sitters if isinstance(each, str))
    named += [guest for guest in guests if show.path(guest).is_file()]
    return (show.path(path) for path in named if path)


def _annotated(show: Show) -> Iterator[Path]:
    """The folders in which an aligner looks by itself for a file of each image's marks."""
    for series in (each for each in show.series.values() if each.align.keyword in _ANNOTATED):
        for root in (root_of(show.path(p)) for p in series.images if isinstance(p, Path)):
            twin = Path(*("labels" if part == "images" else part for part in root.parts))
            for folder in filter(Path.is_dir, dict.fromkeys([root, twin, root.parent / "labels"])):
                yield folder
                if folder != root:  # the classes' names lie above the labels
                    beside = (path for path in folder.parent.iterdir() if path.is_file())
                    yield from (path for path in beside if path.suffix.lower() in _ANNOTATIONS)


def _annotations_in(path: Path) -> Iterator[Path]:
    for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
        if file.suffix.lower() in _ANNOTATIONS and file.is_file():
            yield file


def _check_room(show: Show, folder: Path) -> None:
    if os.path.lexists(folder) and (not folder.is_dir() or any(folder.iterdir())):
        raise Mistake(f"{folder} is not an empty folder, and will not be written over")
    for place in _places(show):
        root = root_of(place)
        takes_only_files = place.parent == root != place and place.suffix
        if folder.resolve().is_relative_to(root.resolve()) and not takes_only_files:
            raise Mistake(
                f"{folder} lies within {root}, so the copies would join the show. "
                "Choose a folder outside it"
            )


def _check_copy(original: Show, copy: Show, progress: Progress | None) -> None:
    if stray := [p for p in (*_places(copy), *_singles(copy)) if not p.is_relative_to(copy.folder)]:
        raise ExhibitError(f"the path of {stray[0]} cannot be rewritten. Write it out plainly")
    with closing(Workshop(progress)) as workshop:
        for name, series in original.series.items():
            if any(isinstance(place, Path) for place in series.images) and (
                _contents(original, name, workshop) != _contents(copy, name, workshop)
            ):
                raise ExhibitError(
                    f"the copy of '{name}' differs from the original, so nothing was packed. If no "
                    "file was changing, move its table and annotations beside its images"
                )


def _contents(show: Show, name: str, workshop: Workshop) -> dict[str, object]:
    """The fields of each image, by a key that covers its content, override and annotations."""
    catalogue = Catalogue(show, name, workshop)
    catalogue.look()
    catalogue.survey()
    return {
        item.key: catalogue.metadata.about(item.path, item.index or 1, None)[0]
        for item in catalogue.items
    }
