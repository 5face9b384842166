"""The groups as they now stand: the stored ledger, with the kept visitors admitted to it."""

from contextlib import suppress
from datetime import date

from exhibit.core.errors import Vanished
from exhibit.store.visitors.register import Kept
from exhibit.studio.visitors.exports import Exported
from exhibit.studio.visitors.folding import stored_ledger
from exhibit.studio.visitors.guestbook import Guestbook
from exhibit.studio.visitors.ledger import Ledger
from exhibit.studio.visitors.visitor import Visitor


class Present:
    def __init__(self, book: Guestbook) -> None:
        self._book = book
        self._revision: tuple[int, int] | None = None
        self._ledger = Ledger()
        self.stored = Ledger()
        self.visitors: dict[str, Visitor] = {}
        """Those who are kept and count."""
        self.count = self.held = 0
        self.exported: Exported = {}
        self.lost: dict[str, int] = {}
        self.frozen: float | None = None

    def refresh(self) -> None:
        """Newcomers alone are added. After any other change all the kept are admitted again."""
        while True:
            with suppress(Vanished):
                return self._refresh()

    def _refresh(self) -> None:
        book, before = self._book, self._revision
        with book.vault.reading() as register:
            self.exported = register.note("exported", {})
            if (revision := register.revision()) == before:
                return
            self._revision = None  # until the ledger is whole again
            self.count, self.held = register.count(), len(register.held())
            if before and before[0] == revision[0]:
                known, arrivals = {}, register.kept(after=before[1])
            else:
                book.canvas = book.canvas_in(register)
                self.lost, self.frozen = register.note("lost", {}), register.note("frozen")
                self.stored = stored_ledger(register)
                known, arrivals = self.visitors, register.kept()
                self._ledger, self.visitors = self.stored.copied(), {}
        self._admit(arrivals, known)
        self._revision = revision

    def _admit(self, arrivals: list[Kept], known: dict[str, Visitor]) -> None:
        for kept in arrivals:
            if not kept.ticket.held:
                visitor = known.get(kept.seal.name) or Visitor(kept, self._book)
                self.visitors[visitor.key] = visitor
                self._ledger.admit(visitor, self._book.series.min_group)

    def at(self, now: float) -> Ledger:
        ledger, now = self._ledger.copied(), self.frozen or now
        ledger.expire(now, date.fromtimestamp(now).isoformat())
        return ledger
