"""Lists the files that a series names: folders with their subfolders, globs and single files."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from stat import S_ISREG
from typing import NamedTuple

from exhibit.core.names import folded, natural
from exhibit.sources.formats import IMAGE_NAME, VIDEO_NAME

# Pictures that cannot be read are met, so that they are reported. Sidecars are passed over.
UNREADABLE_NAME = re.compile(
    r"\.(cr[23w]|nef|nrw|arw|dng|raf|orf|rw2|pef|srw|3fr|iiq"
    r"|ps[db]|xcf|jxl|exr|hdr|svg|eps|tga|djvu?)$",
    re.I,
)
_HOUSEKEEPING = re.compile(r"[.~]|(@eaDir|__MACOSX|\$RECYCLE\.BIN|#recycle|lost\+found)$")


class Stamp(NamedTuple):
    """Changes whenever a file's content may have."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


IsWhole = Callable[[str, Stamp], bool]


@dataclass
class Listing:
    files: dict[str, Stamp] = field(default_factory=dict)
    """Place by place, and in natural order within each."""
    unreachable: list[str] = field(default_factory=list)
    origins: dict[str, int] = field(default_factory=dict)
    """Which place each file was found in."""
    barren: list[int] = field(default_factory=list)
    """The places in which nothing was found."""


def root_of(place: Path) -> Path:
    """The file or folder itself, or for a glob the folder above its first wildcard."""
    while glob.has_magic(str(place)) and not os.path.exists(place) and place != place.parent:
        place = place.parent
    return place


class Folders:
    """Remembers the last listing, because a folder that cannot be reached has not been emptied."""

    def __init__(self, places: Sequence[Path]) -> None:
        self.places = places
        self._last = Listing()
        self._devices: dict[str, int] = {}
        self._roots: dict[Path, Path] = {}

    def look(self) -> Listing:
        listing = Listing()
        for position, place in enumerate(self.places):
            found = self._look_in(place)
            listing.unreachable += found.unreachable
            if lost := tuple(path + os.sep for path in found.unreachable):
                kept = self._last.files.items()
                found.files |= {
                    file: stamp for file, stamp in kept if (file + os.sep).startswith(lost)
                }
            if not found.files and not found.unreachable:
                listing.barren.append(position)
            for file in sorted(found.files.keys() - listing.files.keys(), key=_natural_path):
                listing.files[file], listing.origins[file] = found.files[file], position
        self._last = listing
        return listing

    def root(self, place: Path) -> Path:
        return self._roots.get(place) or root_of(place)

    def _look_in(self, place: Path) -> Listing:
        found, root = Listing(), self.root(place)
        if os.path.isdir(root):
            self._roots[place] = root
            self._walk(str(root), place.relative_to(root).parts or ("**",), found, set())
        else:
            self._add_named(root, found)
        return found

    def _add_named(self, path: Path, listing: Listing) -> None:
        try:
            if S_ISREG((status := path.stat()).st_mode):  # opening a pipe would wait for ever
                listing.files[str(path)] = Stamp.of(status)
        except OSError:
            deleted = IMAGE_NAME.search(path.name) or VIDEO_NAME.search(path.name)
            if not (deleted and os.path.isdir(path.parent)):
                listing.unreachable.append(str(path))

    def _walk(
        self, folder: str, wanted: Sequence[str], listing: Listing, above: set[object]
    ) -> None:
        """Not `glob`, which takes a folder that it cannot read for an empty one."""
        try:
            status = Path(folder).stat()
            with os.scandir(folder) as found:
                entries = [entry for entry in found if not _HOUSEKEEPING.match(entry.name)]
        except OSError:
            listing.unreachable.append(folder)
            return
        # An unmounted share leaves an empty folder behind, on another device.
        if not entries and self._devices.get(folder, status.st_dev) != status.st_dev:
            listing.unreachable.append(folder)
            return
        self._devices[folder] = status.st_dev
        # Cloud drives and some shares on Windows give every folder the number 0.
        identity = status.st_dev, status.st_ino or os.path.realpath(folder)
        if identity in above:
            return  # a link that leads back up
        for entry in entries:
            try:
                if entry.is_dir():
                    for rest in [] if entry.name.endswith(".data") else _within(entry.name, wanted):
                        self._walk(entry.path, rest, listing, above | {identity})
                elif entry.is_file():
                    if _is_picture(entry.name) and _is_wanted(entry.name, wanted):
                        listing.files[entry.path] = Stamp.of(entry.stat())
                elif entry.path in self._devices:
                    listing.unreachable.append(entry.path)  # a link to a folder that has gone
            except FileNotFoundError:
                continue
            except OSError:
                listing.unreachable.append(entry.path)


def _natural_path(file: str) -> tuple[str, str]:
    """Without the extension, so that `a.jpg` comes before `a copy.jpg`."""
    return natural(file.rpartition(".")[0]), file


def _is_picture(name: str) -> bool:
    return any(kind.search(name) for kind in (IMAGE_NAME, VIDEO_NAME, UNREADABLE_NAME))


def _fits(name: str, pattern: str) -> bool:
    """Brackets are a set of letters, as in `[A-C]*.jpg`, or themselves, as in `[old] *.jpg`."""
    name, pattern = folded(name), folded(pattern)
    return fnmatchcase(name, pattern) or (
        "[" in name and fnmatchcase(name, pattern.replace("[", "[[]"))
    )


def _is_wanted(name: str, wanted: Sequence[str]) -> bool:
    return set(wanted[:-1]) <= {"**"} and (wanted[-1] == "**" or _fits(name, wanted[-1]))


def _within(folder: str, wanted: Sequence[str]) -> list[Sequence[str]]:
    """What is left of a glob inside a subfolder. A folder that ends the glob is taken whole."""
    if wanted[0] == "**":
        return [wanted, *(_within(folder, wanted[1:]) if wanted[1:] else [])]
    if not _fits(folder, wanted[0]):
        return []
    return [wanted[1:] or ("**",)]
