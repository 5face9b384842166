"""Gathers members' thumbnails into a contact sheet, kept in the cache and memory-mapped."""

import math
import os
import pickle
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path

import numpy as np

from exhibit.combine.bands import release
from exhibit.combine.explorer.sheet import CELLS, TRAITS, ContactSheet, entry, thumbnail_size
from exhibit.core.draw import draw
from exhibit.core.errors import ExhibitError, Unusable
from exhibit.core.geometry import Array, Region
from exhibit.store.bulk import latest_first, make_room
from exhibit.store.cache import ALIGNING_CODE, cache_folder, code_version, fingerprint
from exhibit.studio.catalogue.item import Member
from exhibit.studio.catalogue.reading import Reading
from exhibit.studio.collection.aligning import Frame
from exhibit.studio.workshop import Workshop

_AT_ONCE = 2048  # members written together
_MEMBER_COST = 2e6  # describing a thumbnail takes about as long as decoding so many pixels

Entry = dict[str, Array]


def gathered(
    members: Sequence[Member], frame: Frame, workshop: Workshop
) -> tuple[str, ContactSheet]:
    """The sheet, and the name that it is kept under. It lacks any member that cannot be decoded."""
    members = sorted(members, key=lambda member: member.key)
    family = fingerprint((sheet_version(), frame.key))
    name = f"{family}-{fingerprint([member.key for member in members])}"
    if (sheet := kept_sheet(name)) is not None:
        return name, sheet
    try:
        _folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=_folder(), prefix="draft-") as draft:
            folder = Path(draft, "sheet")
            folder.mkdir()
            _write(folder, _entries(members, frame, family, workshop), len(members), frame)
            shutil.rmtree(_folder() / name, ignore_errors=True)
            with suppress(OSError):  # another process has just made the same
                folder.rename(_folder() / name)
        sheet = _mapped(_folder() / name)  # only now: Windows cannot move a mapped file
    except OSError as error:
        raise ExhibitError(
            f"cannot keep thumbnails in {cache_folder()}: {error.strerror}. "
            "Make room there, or set EXHIBIT_CACHE to another folder"
        ) from None
    make_room(_folder())
    return name, sheet


def kept_sheet(name: str) -> ContactSheet | None:
    with suppress(Exception):  # missing, or damaged in any way
        sheet = _mapped(_folder() / name)
        os.utime(_folder() / name)
        return sheet
    return None


def sheet_version() -> str:
    return code_version(*ALIGNING_CODE, "combine/explorer")


def _folder() -> Path:
    return cache_folder() / "sheets"


def _entries(
    members: Sequence[Member], frame: Frame, family: str, workshop: Workshop
) -> Iterator[tuple[str, Entry]]:
    """Copied where the latest sheet of the same alignment has them, and otherwise drawn."""
    earlier = next((kept_sheet(each.name) for each in latest_first(_folder(), f"{family}-*")), None)
    known = {key: row for row, key in enumerate(earlier.keys.astype(str))} if earlier else {}
    region, reading = Region.whole(thumbnail_size(frame.reference.aspect)), Reading(workshop.guard)

    def entry_of(member: Member) -> Entry | None:
        workshop.check_open()
        placement = member.placed.placement
        shape = np.zeros((0, 2)) if placement.shape is None else placement.shape
        own = {"shapes": shape.astype(np.float32)}
        if earlier and (row := known.get(member.key)) is not None:
            arrays = {"thumbnails": earlier.thumbnails[row], "traits": earlier.traits[..., row]}
            return own | arrays | {name: rows[row] for name, rows in earlier.descriptors.items()}
        with suppress(Unusable), reading.opened(member.item) as source:
            return own | entry(draw(source, placement, region))
        return None

    made = workshop.each(entry_of, members, lambda member: member.item.pixel_count + _MEMBER_COST)
    for done, (member, found) in enumerate(made, 1):
        workshop.progress("Making thumbnails", done, len(members))
        if earlier and not done % _AT_ONCE:
            release(earlier.thumbnails)
        if found:
            yield member.key, found


def _write(folder: Path, entries: Iterator[tuple[str, Entry]], room: int, frame: Frame) -> None:
    """By plain writes, since a full disk met through a mapping would kill the process."""
    keys: list[str] = []
    forms = {}
    with ExitStack() as stack:
        files = {}
        while batch := list(islice(entries, _AT_ONCE)):
            for name, first in batch[0][1].items():
                if name not in files:
                    files[name] = stack.enter_context((folder / name).open("wb"))
                    forms[name] = first.shape, first.dtype
                rows = np.array([each[name] for _, each in batch])
                if name != "traits":
                    files[name].write(rows.data)
                    continue
                for place, row in enumerate(rows.reshape(len(batch), -1).T.copy()):
                    files[name].seek(place * room + len(keys))
                    files[name].write(row.data)
            keys += [key for key, _ in batch]
        if not keys:
            raise ExhibitError("none of the images can be decoded")
        files["traits"].truncate(CELLS**2 * TRAITS * room)
    reference = frame.reference
    index = np.array(keys, "S"), forms, room, reference.aspect, reference.shape
    (folder / "index").write_bytes(pickle.dumps(index))


def _mapped(folder: Path) -> ContactSheet:
    keys, forms, room, aspect, reference = pickle.loads((folder / "index").read_bytes())

    def mapped(name: str) -> Array:
        each, depth = forms[name]
        shape = (*each, room) if name == "traits" else (len(keys), *each)
        if not math.prod(shape):
            return np.zeros(shape, depth)
        return np.asarray(np.memmap(folder / name, depth, "r", shape=shape))

    traits = mapped("traits")[..., : len(keys)]
    return ContactSheet(
        keys,
        aspect,
        mapped("thumbnails"),
        traits,
        {"shape": mapped("shape"), "colour": mapped("colour")},
        mapped("shapes"),
        reference,
    )
