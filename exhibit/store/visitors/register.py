"""The SQLite side of a series' visitors, as one transaction sees it."""

import json
import math
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

from exhibit.store.visitors.sealed import Damaged, Seal

FORMAT = 1
SCHEMA = (
    "CREATE TABLE notes (name TEXT PRIMARY KEY, json TEXT NOT NULL)",
    "CREATE TABLE seals (name TEXT PRIMARY KEY, key BLOB NOT NULL)",
    """CREATE TABLE kept (
        serial INTEGER PRIMARY KEY AUTOINCREMENT, number INTEGER NOT NULL,
        code TEXT NOT NULL UNIQUE, held INTEGER NOT NULL, joined REAL NOT NULL,
        since REAL NOT NULL, keep REAL, about TEXT NOT NULL,
        picture TEXT NOT NULL, key BLOB NOT NULL
    )""",
    "CREATE INDEX waiting ON kept (serial) WHERE held",
    "CREATE INDEX passing ON kept (serial) WHERE keep IS NOT NULL",
    """CREATE TABLE visits (
        serial INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, number INTEGER NOT NULL,
        code TEXT NOT NULL, held INTEGER NOT NULL
    )""",
    f"PRAGMA user_version = {FORMAT}",
)
_VISITS_REMEMBERED = 100  # a retry follows its visit within moments


@dataclass(frozen=True, slots=True)
class Ticket:
    number: int
    """As in "You are visitor 1,204"."""
    code: str
    """Removes the visitor, for as long as their picture is kept."""
    held: bool
    """True until an attendant approves."""


@dataclass(frozen=True, slots=True)
class Kept:
    """A visitor whose own picture still exists."""

    serial: int
    ticket: Ticket
    joined: float
    """In seconds since 1970, as the clock then read."""
    since: float
    """The same, but moved back whenever the clock is."""
    keep: float | None
    """The seconds that they were promised. None is for ever."""
    about: dict[str, Any]
    seal: Seal


class Register:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self.has_destroyed_keys = False

    def check(self) -> None:
        if self._run("PRAGMA quick_check").fetchone() != ("ok",):
            raise Damaged("the register of visitors is damaged")

    def note(self, name: str, default: Any = None) -> Any:
        row = self._run("SELECT json FROM notes WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set_note(self, name: str, content: Any) -> None:
        self._run("REPLACE INTO notes VALUES (?, ?)", [name, json.dumps(content)])

    def add_to(self, name: str, amount: int) -> None:
        self.set_note(name, self.note(name, 0) + amount)

    def revision(self) -> tuple[int, int]:
        """The second number rises with each newcomer, and the first with any other change."""
        (latest,) = self._run("SELECT coalesce(max(serial), 0) FROM kept").fetchone()
        return self.note("revision", 0), latest

    def revise(self) -> None:
        self.add_to("revision", 1)

    def count(self) -> int:
        """Everyone who has joined, folded or not, but for those who await approval."""
        return self.note("count", 0)

    def is_empty(self) -> bool:
        return not self.count() and not self.latest()

    def kept(self, after: int = 0) -> list[Kept]:
        """In order of arrival."""
        return self._kept("WHERE serial > ? ORDER BY serial", after)

    def due(self, keep: float, now: float, limit: int = -1) -> list[Kept]:
        """A shorter `keep` applies to everyone, and a longer only to those who were told of it."""
        test = "keep IS NOT NULL AND ?1 - since >= keep"
        if keep < math.inf:
            test = "?1 - since >= min(coalesce(keep, ?2), ?2)"
        return self._kept(f"WHERE {test} ORDER BY serial LIMIT ?3", now, keep, limit)

    def held(self) -> list[Kept]:
        return self._kept("WHERE held ORDER BY serial")

    def earliest(self) -> Kept | None:
        return next(iter(self._kept("ORDER BY serial LIMIT 1")), None)

    def latest(self) -> Kept | None:
        return next(iter(self._kept("ORDER BY serial DESC LIMIT 1")), None)

    def has_promised_erasure(self) -> bool:
        return bool(self._kept("WHERE keep IS NOT NULL ORDER BY serial LIMIT 1"))

    def with_code(self, code: str) -> Kept | None:
        return next(iter(self._kept("WHERE code = ?", code)), None)

    def _kept(self, clause: str, *values: object) -> list[Kept]:
        return [_visitor(row) for row in self._run(f"SELECT * FROM kept {clause}", values)]

    def ticket_of(self, visit: str) -> Ticket | None:
        row = self._run("SELECT number, code, held FROM visits WHERE token = ?", [visit]).fetchone()
        return Ticket(row[0], row[1], bool(row[2])) if row else None

    def enter(self, visitor: Kept, visit: str) -> None:
        """Adds a visitor under the next serial."""
        ticket = [visitor.ticket.number, visitor.ticket.code, visitor.ticket.held]
        times = [visitor.joined, visitor.since, visitor.keep]
        serial = self._run(
            "INSERT INTO kept VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [*ticket, *times, json.dumps(visitor.about), visitor.seal.name, visitor.seal.key],
        ).lastrowid
        self._run("REPLACE INTO visits VALUES (?, ?, ?, ?, ?)", [serial, visit, *ticket])
        self._run("DELETE FROM visits WHERE serial <= ? - ?", [serial, _VISITS_REMEMBERED])
        self.add_to("count", not visitor.ticket.held)

    def approve(self, visitor: Kept) -> None:
        changed = self._run("UPDATE kept SET held = 0 WHERE held AND serial = ?", [visitor.serial])
        self.add_to("count", changed.rowcount)
        self.revise()

    def strike(self, visitors: Iterable[Kept], *, folded: bool = False) -> None:
        """Destroys their keys. Unless they are folded, they no longer count."""
        for visitor in visitors:
            self._run("DELETE FROM kept WHERE serial = ?", [visitor.serial])
            self.has_destroyed_keys = True
            self.add_to("count", 0 if folded or visitor.ticket.held else -1)
        self.revise()

    def note_loss(self, count: int, reason: str) -> None:
        """Of visitors who were erased without being counted."""
        lost = self.note("lost", {})
        self.set_note("lost", lost | {reason: lost.get(reason, 0) + count})
        self.revise()

    def clear(self) -> None:
        """Destroys every key, and all that is known of anyone."""
        for table in ("kept", "seals", "visits"):
            self._run(f"DELETE FROM {table}")
        self.has_destroyed_keys = True
        self._run("DELETE FROM notes WHERE name NOT IN ('revision', 'recipes')")
        self.revise()

    def age(self, seconds: float) -> None:
        self._run("UPDATE kept SET since = since - ?", [seconds])

    def seals(self) -> dict[str, Seal]:
        """Of the folded sums."""
        return {name: Seal(name, key) for name, key in self._run("SELECT * FROM seals")}

    def set_seals(self, new: Iterable[Seal], wanted: Collection[str]) -> None:
        """Adds keys, and destroys those that are not wanted."""
        for seal in new:
            self._run("REPLACE INTO seals VALUES (?, ?)", [seal.name, seal.key])
        for name in self.seals().keys() - set(wanted):
            self._run("DELETE FROM seals WHERE name = ?", [name])
            self.has_destroyed_keys = True

    def sealed_names(self) -> set[str]:
        rows = self._run("SELECT name FROM seals UNION ALL SELECT picture FROM kept")
        return {name for (name,) in rows}


def _visitor(row: tuple[Any, ...]) -> Kept:
    serial, number, code, held, joined, since, keep, about, picture, key = row
    ticket = Ticket(number, code, bool(held))
    return Kept(serial, ticket, joined, since, keep, json.loads(about), Seal(picture, key))
