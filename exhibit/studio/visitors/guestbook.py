"""Where visitors join and leave. Any number of processes may hold one for the same series."""

import math
import re
import secrets
from datetime import datetime

import numpy as np

from exhibit.align.face.framing import Frame
from exhibit.core.errors import ExhibitError, Vanished
from exhibit.core.geometry import Array
from exhibit.core.placement import Placement
from exhibit.core.units import fitted
from exhibit.show.model import Show
from exhibit.store.data import DataFolder
from exhibit.store.visitors.register import Kept, Register, Ticket
from exhibit.store.visitors.sealed import Damaged, Seal
from exhibit.store.visitors.vault import DiskFull, Vault
from exhibit.studio.visitors.canvas import Canvas
from exhibit.studio.visitors.expiry import note_visit
from exhibit.studio.visitors.portrait import PIECE, Portrait
from exhibit.studio.visitors.recipe import EVERYONE, recipes_of

CODE_LETTERS = "CDFHJKMNPRTWXY3479"  # no two look alike, and with no vowels they spell nothing
CODE_LENGTH = 6
_SHOWN_BOX = (900, 900)
_FOLD_BYTES = 120  # for a pixel and a recipe: its three sets of sums, all written anew
_SPARE_BYTES = 100_000_000  # for the register, the log and the slides


class Guestbook:
    def __init__(self, show: Show, series: str, data: DataFolder) -> None:
        """Raises `Mistake`, and changes nothing, if the stored visitors cannot follow the show."""
        self.show, self.name, self.series = show, series, show.series[series]
        self._asked = Canvas.of(show, series)
        self.recipes = recipes_of(show, series)
        self.vault = Vault(data, series)
        with self.vault.reading() as register:
            self.canvas = self.canvas_in(register)
            known = set(register.note("recipes", ()))
        if not known >= {EVERYONE, *self.recipes.values()}:
            with self.vault.writing() as register:
                self.enrol(register)

    @property
    def reference(self) -> Frame:
        return self.canvas.reference

    def canvas_in(self, register: Register) -> Canvas:
        if register.is_empty():
            return self._asked
        stored = register.note("canvas")
        return self._asked.following(stored, self.show, self.name, self.vault.folder)

    def enrol(self, register: Register) -> None:
        """From now on this show's groups are fed, whoever does the folding."""
        known = register.note("recipes", [])
        recipes = list(dict.fromkeys([EVERYONE, *known, *self.recipes.values()]))
        if recipes != known:
            register.set_note("recipes", recipes)
            register.revise()

    def join(
        self,
        pixels: Array,
        placement: Placement,
        answers: dict[str, str],
        now: datetime,
        visit: str,
    ) -> Ticket:
        """Durable on return. The same `visit` again gets the same ticket, and counts once."""
        content = Portrait.cut(pixels, placement, self.canvas.size).packed()
        about = {
            "when": now.replace(tzinfo=None).isoformat(timespec="seconds"),
            "measured": {
                name: np.asarray(amount).item() for name, amount in (placement.fields or {}).items()
            },
            "answers": {name: str(answer) for name, answer in answers.items() if answer},
        }
        keep = None if self.series.keep == math.inf else self.series.keep
        moment, seal = now.timestamp(), Seal.new()
        with self.vault.writing() as register:
            if ticket := register.ticket_of(visit):
                return ticket
            self._check_welcome(register)
            try:
                self.vault.files.write(seal, PIECE, content)
                self.vault.files.sync()
            except OSError:
                self.vault.files.remove(seal.name, PIECE)
                raise
            note_visit(register, moment)
            number = register.count() + len(register.held()) + 1
            ticket = Ticket(number, _new_code(register), self.series.approve)
            register.enter(Kept(0, ticket, moment, moment, keep, about, seal), visit)
        return ticket

    def _check_welcome(self, register: Register) -> None:
        if register.note("frozen"):
            raise ExhibitError(f"{self.vault.folder} is a frozen edition, which nobody can join")
        if not self._has_room(register):
            raise DiskFull(f"the disk that holds {self.vault.folder} is too full for a visitor")
        if register.is_empty():
            register.set_note("canvas", self.canvas.stored())
            self.enrol(register)
            register.revise()
        else:
            self.canvas_in(register)

    def forget(self, code: str | None) -> bool:
        """Erases the visitor with that code, or with None the latest. False once folded."""
        return erase(self.vault, code)

    def held(self, now: datetime) -> list[Ticket]:
        """Those who await approval, the earliest first."""
        with self.vault.reading() as register:
            return [each.ticket for each in self._waiting(register, now)]

    def approve(self, code: str, now: datetime) -> bool:
        """False if nobody waits under that code."""
        with self.vault.writing() as register:
            note_visit(register, now.timestamp())
            visitor = register.with_code(_tidied(code))
            if not visitor or visitor not in self._waiting(register, now):
                return False
            register.approve(visitor)
        return True

    def picture(self, code: str) -> Array:
        """A kept visitor as they would join, in RGB, for the attendant's eyes."""
        with self.vault.reading() as register:
            visitor = register.with_code(_tidied(code))
        if not visitor:
            raise Vanished(f"no picture is kept under the code {code}")
        layer = self.portrait(visitor).drawn(fitted(self.reference.aspect, _SHOWN_BOX))
        if layer.weight is None:
            return layer.pixels
        return (layer.pixels * (layer.weight[..., None] / 255)).astype(np.uint8)

    def portrait(self, visitor: Kept) -> Portrait:
        """Raises `Vanished` if it is gone. A picture that cannot be read is erased."""
        try:
            with self.vault.explaining():
                content = self.vault.files.read(visitor.seal, PIECE)
        except Damaged:
            content = None
        if content is not None:
            return Portrait.unpacked(content)
        if erase(self.vault, visitor.ticket.code):
            with self.vault.writing() as register:
                register.note_loss(1, "their picture was damaged")
        raise Vanished("a visitor's picture has been erased")

    def count(self) -> int:
        """Everyone who has joined, but for those who await approval."""
        with self.vault.reading() as register:
            return register.count()

    def has_room(self) -> bool:
        """Whether the disk can take another visitor, and still fold those that it holds."""
        with self.vault.reading() as register:
            return self._has_room(register)

    def _has_room(self, register: Register) -> bool:
        fold = _FOLD_BYTES * math.prod(self.canvas.size) * len(register.note("recipes", ()))
        return self.vault.free_bytes() > 2 * fold + _SPARE_BYTES

    def _waiting(self, register: Register, now: datetime) -> list[Kept]:
        due = {each.serial for each in register.due(self.series.keep, now.timestamp())}
        return [each for each in register.held() if each.serial not in due]


def erase(vault: Vault, code: str | None) -> bool:
    """`Guestbook.forget`, which works even while the show and its stored visitors disagree."""
    with vault.writing() as register:
        visitor = register.latest() if code is None else register.with_code(_tidied(code))
        if not visitor:
            return False
        register.strike([visitor])
    vault.files.remove(visitor.seal.name, PIECE)
    return True


def _new_code(register: Register) -> str:
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        if not register.with_code(code):
            return code


def _tidied(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper()
