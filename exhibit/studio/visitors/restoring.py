"""Puts a backup's sums in place of a series' own, which are first set aside."""

import os
import shutil
from dataclasses import replace
from typing import Any

from exhibit.store.visitors.archive import Archive
from exhibit.store.visitors.register import Kept, Register
from exhibit.store.visitors.sealed import Damaged, Seal
from exhibit.store.visitors.vault import Vault
from exhibit.studio.visitors.ledger import Ledger

_ABOUT_SUMS = ("canvas", "recipes", "ledger", "overlap", "exported", "lost", "clock")


def restore_series(
    vault: Vault, archive: Archive, entry: dict[str, Any], aside: Vault | None
) -> None:
    """Call it while `folding`. Kept visitors whom the backup lacks stay, and join its sums."""
    ledger = Ledger.read(entry["ledger"])
    seals = {name: Seal.new() for name in ledger.folded_names()}
    ledger.replace_parts(lambda part: replace(part, folded=(seals[part.folded[0]].name,)))
    for name, seal in seals.items():
        moments = []
        for moment, content in archive.pieces(name):
            vault.files.write(seal, moment, content)
            moments.append(moment)
        if "value" not in moments:
            raise Damaged("the backup lacks some of its sums. Nothing was changed")
    vault.files.sync()

    with vault.writing() as register:
        kept, held = register.kept(), set(entry["kept"])
        fits = register.note("canvas", {}).get("settings") == entry["canvas"]["settings"]
        leaving = [each for each in kept if each.seal.name in held or not fits]
        staying = sum(not each.ticket.held for each in kept if each.seal.name not in held) * fits
        if aside:
            _set_aside(vault, register, leaving, aside)
        register.strike(leaving)
        recipes = list(dict.fromkeys([*entry["ledger"], *register.note("recipes", ())]))
        notes = {"canvas": entry["canvas"], "ledger": ledger.stored(), "overlap": entry["overlap"]}
        notes |= {"recipes": recipes, "count": entry["count"] + staying, "exported": {}, "lost": {}}
        for name, content in notes.items():
            register.set_note(name, content)
        register.set_seals(seals.values(), ledger.folded_names())


def _set_aside(vault: Vault, register: Register, leaving: list[Kept], aside: Vault) -> None:
    """Only pictures that are kept for ever go with the sums, as nothing erases them there."""
    seals, lasting = register.seals(), [each for each in leaving if each.keep is None]
    for name in [*seals, *(each.seal.name for each in lasting)]:
        for file in vault.files.pieces(name):
            try:
                os.link(file, aside.files.folder / file.name)
            except OSError:  # not every file system has links
                shutil.copy(file, aside.files.folder)
    aside.files.sync()
    with aside.writing() as copy:
        for name in _ABOUT_SUMS:
            if (content := register.note(name)) is not None:
                copy.set_note(name, content)
        counted = sum(not each.ticket.held for each in register.kept())
        copy.set_note("count", register.count() - counted)
        copy.set_seals(seals.values(), seals)
        for each in lasting:
            copy.enter(each, each.seal.name)
