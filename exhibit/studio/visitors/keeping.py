"""Forgets, backs up and restores a show's visitors, whether or not it is playing."""

import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path

from exhibit.core.errors import ExhibitError, Mistake, Vanished
from exhibit.show.loading import load_show
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.visitors import archive
from exhibit.store.visitors.sealed import Damaged
from exhibit.store.visitors.vault import Vault, folder_of, stored_series
from exhibit.studio.visitors.backing_up import Copied, copy_series
from exhibit.studio.visitors.canvas import Canvas
from exhibit.studio.visitors.expiry import UNKNOWN
from exhibit.studio.visitors.folding import ROUND, fold, fold_due, save, stored_ledger, watch_clock
from exhibit.studio.visitors.guestbook import Guestbook, erase
from exhibit.studio.visitors.ledger import Ledger
from exhibit.studio.visitors.leftovers import leftovers
from exhibit.studio.visitors.overlap import Overlap
from exhibit.studio.visitors.recipe import EVERYONE, recipes_of
from exhibit.studio.visitors.restoring import restore_series

Pathlike = str | os.PathLike[str]

_ASIDE = "before-restore-"
_ATTEMPTS = 5


@dataclass(frozen=True)
class Restored:
    counts: dict[str, int]
    """The visitors in the backup, by series."""
    set_aside: Path | None
    """A data folder that holds what was there before, if anything was."""


def forget(show: Show | Pathlike, code: str | None, *, data: Pathlike | None = None) -> bool:
    """Erases the visitor with that code, or with None the latest. False if none is still kept."""
    show, folder, names = _opened(show, data, may_lack_visitors=True)
    vaults = _every_vault(show, folder, names)
    for name in names:
        with suppress(Mistake):  # an edit to the show must never stand in a visitor's way
            _up_to_date(show.model_copy(update={"works": {}}), name, folder)
    if code is None:
        vaults = sorted(vaults, key=_latest_arrival)[-1:]
    if found := any(erase(vault, code) for vault in vaults):
        _drop_slides(folder)
    return found


def forget_everyone(show: Show | Pathlike, *, data: Pathlike | None = None) -> int:
    """Erases every picture and every sum, as after a rehearsal. Returns how many had joined."""
    show, folder, names = _opened(show, data, may_lack_visitors=True)
    erased = 0
    for vault in _every_vault(show, folder, names):
        with vault.folding():
            with vault.writing() as register:
                erased += register.count()
                register.clear()
            vault.sweep()
    for aside in folder.path.glob(f"{_ASIDE}*"):
        shutil.rmtree(aside)
    _drop_slides(folder)
    return erased


def forget_unused(show: Show | Pathlike, *, data: Pathlike | None = None) -> int:
    """Erases the groups that no work of the show names any more. Returns how many."""
    show, folder, names = _opened(show, data)
    erased = 0
    for name in names:
        vault, used = Vault(folder, name), {EVERYONE, *recipes_of(show, name).values()}
        with vault.folding():
            with vault.writing() as register:
                ledger = stored_ledger(register)
                erased += sum(len(ledger[text].groups) for text in ledger.keys() - used)
                rest = Ledger({text: ledger[text] for text in ledger if text in used})
                register.set_note("recipes", list(rest))
                save(register, rest, Overlap.read(register.note("overlap")))
            vault.sweep()
    return erased


def backup(
    show: Show | Pathlike, output: Pathlike, *, data: Pathlike | None = None
) -> dict[str, Copied]:
    """Writes the sums of every series of visitors, in whole batches, to one file."""
    show, folder, names = _opened(show, data)
    books = [_up_to_date(show, name, folder) for name in names]
    _check_not_richer(Path(output), books)
    for _ in range(_ATTEMPTS):
        with suppress(Vanished), archive.writing(Path(output)) as file:
            copied = {}
            for book in books:
                with book.vault.folding():
                    copied[book.name] = copy_series(book, file, time.time())
            return copied
    raise ExhibitError("visitors kept removing themselves during the backup. Try again")


def restore(show: Show | Pathlike, file: Pathlike, *, data: Pathlike | None = None) -> Restored:
    """Puts a backup in place. What was there is set aside within the data folder."""
    show, folder, names = _opened(show, data, must_exist=False)
    stamp = f"{_ASIDE}{datetime.now():%Y-%m-%d-%H%M%S}"
    places = (folder.path / (f"{stamp}-{n}" if n > 1 else stamp) for n in count(1))
    aside = DataFolder(next(place for place in places if not place.exists()))
    with archive.reading(Path(file)) as backed_up:
        entries = {name: backed_up.series[name] for name in names if name in backed_up.series}
        if not entries and len(names) == len(backed_up.series) == 1:
            entries = dict(zip(names, backed_up.series.values(), strict=True))
        if not entries:
            raise Mistake(f"{file} holds {', '.join(backed_up.series)}, not {', '.join(names)}")
        for name, entry in entries.items():
            Canvas.of(show, name).following(entry["canvas"], show, name, file)
        for name, entry in entries.items():
            vault = _usable_vault(folder, name, aside)
            with vault.folding(), vault.explaining():
                _fold_those_in(entry["kept"], show, name, folder)
                with vault.reading() as register:
                    is_empty = register.is_empty()
                try:
                    restore_series(
                        vault, backed_up, entry, None if is_empty else Vault(aside, name)
                    )
                finally:
                    vault.sweep()
    _drop_slides(folder)
    counts = {name: entry["count"] for name, entry in entries.items()}
    return Restored(counts, aside.path if aside.path.exists() else None)


def _opened(
    show: Show | Pathlike,
    data: Pathlike | None,
    *,
    must_exist: bool = True,
    may_lack_visitors: bool = False,
) -> tuple[Show, DataFolder, list[str]]:
    show = load_show(show)
    folder = DataFolder.of(show.file, data)
    names = [name for name, series in show.series.items() if series.has_visitors]
    if not names and not (may_lack_visitors and stored_series(folder)):
        raise Mistake("this show has no visitors: no series has a `camera` with `align: face`")
    if must_exist and not folder.path.is_dir():
        raise Mistake(f"there is no data folder {folder.path}. If it is elsewhere, give --data DIR")
    return show, folder, names


def _every_vault(show: Show, folder: DataFolder, names: list[str]) -> list[Vault]:
    return [*(Vault(folder, name) for name in names), *leftovers(show, folder)]


def _up_to_date(show: Show, name: str, folder: DataFolder) -> Guestbook:
    book, now = Guestbook(show, name, folder), time.time()
    watch_clock(book, now, UNKNOWN)
    with book.vault.reading() as register:
        is_frozen = register.note("frozen")
    if not is_frozen:
        fold_due(book, now)
    return book


def _check_not_richer(file: Path, books: list[Guestbook]) -> None:
    """A nightly backup of a data folder that was lost must not replace the last good one."""
    earlier = {}
    with suppress(ExhibitError), archive.reading(file) as backed_up:
        earlier = backed_up.series
    for book in books:
        had, has = earlier.get(book.name, {}).get("count", 0), book.count()
        if had >= has + book.series.min_group:
            raise Mistake(
                f"{file} holds {had:,} visitors, and the data folder only {has:,}. "
                "Restore it, or give another name"
            )


def _latest_arrival(vault: Vault) -> float:
    with vault.reading() as register:
        latest = register.latest()
    return latest.since if latest else -UNKNOWN


def _drop_slides(folder: DataFolder) -> None:
    """A player replaces them itself."""
    if not folder.is_playing():
        shutil.rmtree(folder.slides, ignore_errors=True)


def _usable_vault(folder: DataFolder, name: str, aside: DataFolder) -> Vault:
    try:
        vault = Vault(folder, name)
        with vault.reading() as register:
            register.check()
    except Damaged:
        aside.create()
        folder_of(aside, name).parent.mkdir(mode=0o700, exist_ok=True)
        folder_of(folder, name).rename(folder_of(aside, name))
        vault = Vault(folder, name)
    return vault


def _fold_those_in(backed_up: list[str], show: Show, name: str, folder: DataFolder) -> None:
    """The backup already counts them, so they go with the sums that are set aside."""
    with suppress(Mistake):
        book, pictures, now = Guestbook(show, name, folder), set(backed_up), time.time()
        fold(book, lambda register: register.due(book.series.keep, now, ROUND))
        fold(
            book,
            lambda register: [
                each
                for each in register.kept()
                if each.seal.name in pictures and each.keep is not None
            ][:ROUND],
        )
