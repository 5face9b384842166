"""Keeps the age of pictures true, whatever is done to the clock."""

import math

from exhibit.store.visitors.register import Register

NOTE_EVERY = 5  # seconds between notes of the time, while any picture is kept
UNKNOWN = 1e9  # seconds, longer than any `keep`: what may pass while no process is watching
_LONGEST_VISIT = 50  # seconds
_SLACK = 2  # seconds by which two processes may disagree, having read the clock moments apart


def went_back(register: Register, now: float, slack: float = _SLACK) -> bool:
    return now < register.note("clock", now) - slack


def is_worth_noting(register: Register, keep: float, now: float) -> bool:
    if not (register.has_promised_erasure() if keep == math.inf else register.latest()):
        return False
    return went_back(register, now) or now - register.note("clock", 0) >= NOTE_EVERY


def note_time(register: Register, now: float, unseen: float, slack: float = _SLACK) -> None:
    """If the clock went back, pictures keep their age, and gain what may have passed `unseen`."""
    noted = register.note("clock", now)
    if went_back(register, now, slack):
        register.age(noted - now + unseen)
        noted = now
    register.set_note("clock", max(noted, now))


def note_visit(register: Register, now: float) -> None:
    """A visit is timed by its photograph, so one that lags a little is no change of the clock."""
    if register.latest():
        note_time(register, now, NOTE_EVERY, _LONGEST_VISIT)
    else:
        register.set_note("clock", now)
