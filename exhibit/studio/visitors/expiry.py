"""Keeps the age of pictures true, whatever is done to the clock."""

import math

from exhibit.store.visitors.register import Register

NOTE_EVERY = 5  # seconds between notes of the time, while any picture is kept
UNKNOWN = 1e9  # seconds, longer than any `keep`: what may pass while no process is watching
_SLACK = 2  # seconds by which two processes may disagree, having read the clock moments apart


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
