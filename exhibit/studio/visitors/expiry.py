"""When a kept picture's time is up, whatever is done to the clock."""

import math

from exhibit.store.visitors.register import Kept, Register

NOTE_EVERY = 5  # seconds between notes of the time, while any picture is kept
_SLACK = 2  # seconds by which two processes may disagree, having read the clock moments apart


def is_due(visitor: Kept, keep: float, now: float) -> bool:
    """A shorter `keep` applies to everyone, and a longer one only to those who were told of it."""
    promised = math.inf if visitor.keep is None else visitor.keep
    return now - visitor.since >= min(keep, promised)


def went_back(register: Register, now: float) -> bool:
    return now < register.note("clock", now) - _SLACK


def is_worth_noting(register: Register, keep: float, now: float) -> bool:
    latest = register.latest()
    if not latest or (latest.keep is None and keep == math.inf):
        return False
    return went_back(register, now) or now - register.note("clock", 0) >= NOTE_EVERY


def note_time(register: Register, now: float, unseen: float = NOTE_EVERY) -> None:
    """If the clock went back, pictures keep their age, and gain what may have passed `unseen`."""
    noted = register.note("clock", now)
    if went_back(register, now):
        register.age(noted - now + unseen)
        noted = now
    register.set_note("clock", max(noted, now))
