"""Folds the visitors whose time is up into the stored sums, and erases their pictures."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from datetime import date

from exhibit.combine.moments import MOMENTS
from exhibit.core.errors import Vanished
from exhibit.store.visitors.register import Kept, Register
from exhibit.store.visitors.sealed import Damaged, Seal
from exhibit.store.visitors.vault import DiskFull
from exhibit.studio.visitors.batches import Part
from exhibit.studio.visitors.expiry import NOTE_EVERY, is_worth_noting, note_time
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.ledger import Ledger
from exhibit.studio.visitors.overlap import Overlap
from exhibit.studio.visitors.portrait import PIECE
from exhibit.studio.visitors.summing import Summing
from exhibit.studio.visitors.visitor import Visitor

ROUND = 15  # visitors folded at once: sums are written once a round, and all are held in memory


def stored_ledger(register: Register) -> Ledger:
    return Ledger.read(register.note("ledger", {}), register.note("recipes", ()))


def watch_clock(book: Guestbook, now: float, unseen: float = NOTE_EVERY) -> None:
    with book.vault.reading() as register:
        if not is_worth_noting(register, book.series.keep, now):
            return
    with suppress(DiskFull), book.vault.writing() as register:
        note_time(register, now, unseen)


def fold_due(book: Guestbook, now: float) -> None:
    with book.vault.folding():
        fold(book, lambda register: register.due(book.series.keep, now, ROUND))
        _drop_expired(book, now)
        book.vault.sweep()


def fold(book: Guestbook, next_round: Callable[[Register], list[Kept]]) -> None:
    """Goes on until `next_round` is empty. Call it while `folding`."""
    while True:
        with book.vault.reading() as register:
            if not (due := next_round(register)):
                return
            book.canvas = book.canvas_in(register)
            ledger, overlap = stored_ledger(register), Overlap.read(register.note("overlap"))
        try:
            with suppress(Vanished), book.vault.explaining():
                _fold_round(book, due, ledger, overlap)
        except (DiskFull, Damaged) as error:
            _give_up(book, due, "the disk was full" if isinstance(error, DiskFull) else str(error))
        book.vault.sweep()


def _fold_round(book: Guestbook, due: list[Kept], ledger: Ledger, overlap: Overlap) -> None:
    counted = [each for each in due if not each.ticket.held]
    for each in counted:
        overlap[frozenset(ledger.admit(Visitor(each, book), book.series.min_group))] += 1
    seals = write_sums(book, ledger.parts())
    ledger.replace_parts(
        lambda part: (
            replace(part, folded=(seals[part.digest].name,), kept=())
            if part.digest in seals
            else part
        )
    )
    with book.vault.writing() as register:
        present = (register.with_code(each.ticket.code) for each in due)
        if [each and each.ticket for each in present] != [each.ticket for each in due]:
            return  # one was forgotten or approved meanwhile, so these sums are never used
        register.strike(due, folded=True)
        save(register, ledger, overlap, seals.values())


def write_sums(book: Guestbook, parts: Iterable[Part]) -> dict[int, Seal]:
    """Stores, by digest, each part that is not yet one file. Groups of the same people share it."""
    changed = {part.digest: part for part in parts if part.kept or len(part.folded) > 1}
    seals, summing = {digest: Seal.new() for digest in changed}, Summing(book, ROUND)
    for moment in MOMENTS:
        for digest, part in changed.items():
            book.vault.files.write(seals[digest], moment, summing.sums_of(part, moment).packed())
    book.vault.files.sync()
    summing.forget()
    return seals


def save(register: Register, ledger: Ledger, overlap: Overlap, seals: Iterable[Seal] = ()) -> None:
    register.set_note("ledger", ledger.stored())
    register.set_note("overlap", overlap.settled(ledger).stored())
    register.set_seals(seals, ledger.folded_names())
    register.revise()


def _give_up(book: Guestbook, due: list[Kept], reason: str) -> None:
    """The promise to erase comes before the wish to count."""
    book.vault.sweep()
    for each in due:  # first, as that frees the room that the register needs
        book.vault.files.remove(each.seal.name, PIECE)
    with book.vault.writing() as register:
        present = list(filter(None, (register.with_code(each.ticket.code) for each in due)))
        register.strike(present)
        register.note_loss(len(present), reason)


def without_expired(register: Register, ledger: Ledger, now: float) -> Ledger | None:
    """The stored ledger less what has left its windows, or None if nothing has."""
    first = register.earliest()
    horizon = min(now, first.joined) if first else now  # a kept visitor may yet join those batches
    rest = ledger.copied()
    rest.expire(horizon, date.fromtimestamp(horizon).isoformat())
    return rest if len(list(rest.parts())) < len(list(ledger.parts())) else None


def _drop_expired(book: Guestbook, now: float) -> None:
    with book.vault.writing() as register:
        if rest := without_expired(register, stored_ledger(register), now):
            save(register, rest, Overlap.read(register.note("overlap")))
