"""What a folder holds: a series, or one for each subfolder if these are of different kinds."""

import glob
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median_high

from exhibit.core.errors import ExhibitError, Mistake, Unusable
from exhibit.core.files import missing
from exhibit.core.table import Table
from exhibit.core.units import Size
from exhibit.curate.draft import facts
from exhibit.curate.draft.facts import Division
from exhibit.curate.draft.kinds import PEOPLE, Glance, Image, Kind, family, glance, kind_of, spread
from exhibit.sources.folders import Folders
from exhibit.sources.formats import IMAGE_NAME, VIDEO_NAME, read_headers
from exhibit.sources.formats.reader import Header
from exhibit.studio.workshop import Workshop

_GLANCES = 16
_GLANCES_A_FOLDER = 3
_LEAD = 4  # glances
_MOST_SERIES = 6
_HEADERS = 400  # files opened to count pages and read EXIF dates
_MOST_FOLDERS = 24
_FRAMES = 300  # of a video

Headers = dict[Path, list[Header]]


@dataclass(frozen=True)
class Holding:
    root: Path
    """The folder, or the one PDF or video."""
    places: list[Path]
    kind: Kind
    is_score: bool
    count: int
    """Of images, pages or frames. Estimated, where many files hold several."""
    size: Size
    step: int = 1
    table: Table | None = None
    pattern: str | None = None
    folders: int = 0
    divisions: list[Division] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Why each table that lies there cannot be used."""


def holdings(root: Path, workshop: Workshop) -> list[Holding]:
    if not root.exists():
        raise Mistake(missing(root))
    listed = [Path(file) for file in Folders([root]).look().files]
    files = [file for file in listed if IMAGE_NAME.search(file.name) or file == root]
    files = files or [file for file in listed if VIDEO_NAME.search(file.name)]
    headers = _headers(spread(files, _HEADERS), workshop)
    glances = _glances(headers, _GLANCES, workshop)
    if not glances:
        raise ExhibitError(f"{root} holds no image that can be read")
    parts: dict[Path, list[Path]] = defaultdict(list)
    for file in files if root.is_dir() else ():
        parts[root / file.relative_to(root).parts[0]].append(file)
    if 1 < len(parts) <= _MOST_SERIES and all(map(Path.is_dir, parts)):
        own = {part: _headers(spread(held, _HEADERS), workshop) for part, held in parts.items()}
        seen = {part: _glances(own[part], _GLANCES_A_FOLDER, workshop) for part in parts}
        families = [family(each) for each in seen.values() if each]
        if len({kind for kind, share in families if share == 1}) > 1:
            return [
                _holding(part, parts[part], own[part], _glances(own[part], _GLANCES, workshop))
                for part in parts
                if seen[part]
            ]
    return [_holding(root, files, headers, glances)]


def _headers(files: Sequence[Path], workshop: Workshop) -> Headers:
    def read(file: Path) -> list[Header]:
        try:
            return [header for header in read_headers(file) if not header.composite]
        except (OSError, Unusable):
            return []

    return {file: found for file, found in workshop.each(read, files, lambda file: 1) if found}


def _images(headers: Headers) -> list[Image]:
    return [(file, header) for file in headers for header in headers[file]]


def _glances(headers: Headers, count: int, workshop: Workshop) -> list[Glance]:
    """In rounds that each span the collection, until one kind is well ahead of all the others."""
    images, rounds = spread(_images(headers), count), -(-count // _LEAD)
    glances: list[Glance] = []
    for done in range(rounds):
        glances += filter(None, workshop.run(lambda image: glance(*image), images[done::rounds]))
        most = max(Counter(each.kind for each in glances).values(), default=0)
        is_settled = most - (len(glances) - most) >= _LEAD
        workshop.progress("Looking", rounds if is_settled else done + 1, rounds)
        if is_settled:
            break
    return glances


def _holding(root: Path, files: list[Path], headers: Headers, glances: list[Glance]) -> Holding:
    images = _images(headers)
    kind, sizes = kind_of(glances, images), [header.size for _, header in images]
    size = median_high(width for width, _ in sizes), median_high(height for _, height in sizes)
    is_score = 2 * sum(each.is_score for each in glances) > len(glances)
    count = len(images) * len(files) // min(len(files), _HEADERS)
    places, step = [root], 1
    if glances[0].header.seconds is not None:
        step = max(1, count // _FRAMES)
        if root.is_dir():  # a video joins only if it is named, or its suffix is
            suffixes = sorted({file.suffix.lower() for file in files})
            places = [root / "**" / f"*{glob.escape(suffix)}" for suffix in suffixes]
    if not root.is_dir():
        return Holding(root, places, kind, is_score, count // step, size, step)

    (table, unread), pattern = facts.find_table(root, files), facts.find_date_pattern(files)
    # A scan's or a portrait's EXIF date says when it was copied, which is no way to group it.
    dated = kind in ("view", "scenes")
    taken = {file: found[0].taken if dated else None for file, found in headers.items()}
    if table or pattern:
        taken = dict.fromkeys(files) | taken
    rows = facts.fields_of(table, pattern, taken)
    divisions = list(facts.divisions(rows, 2 if kind == "view" else 5))
    folders = Counter(file.parent.relative_to(root).as_posix() for file in files)
    if _may_group(kind, list(folders)) and min(folders.values()) > 1:
        spelt = {name: _spelt(name) for name in folders if name != "."}
        names = {old: new for old, new in spelt.items() if new != old}
        distinct = len({new.casefold() for new in spelt.values()}) == len(spelt)
        divisions.insert(0, Division("folder", len(folders), 1, names=names if distinct else None))
    known = table, pattern, len(folders), divisions[:2], unread
    return Holding(root, places, kind, is_score, count // step, size, step, *known)


def _spelt(folder: str) -> str:
    words = folder.replace("_", " ").replace("/", ", ").strip() or folder
    return words[0].upper() + words[1:]


def _may_group(kind: Kind, folders: Sequence[str]) -> bool:
    """Folders of people may be named for what the people are, so only dated ones are taken."""
    if not 1 < len(folders) <= _MOST_FOLDERS or facts.are_personal(folders):
        return False
    return kind not in PEOPLE or all(any(map(str.isdigit, name)) for name in folders)
