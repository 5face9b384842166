"""Failures that are told to the user in plain words, never as a traceback."""

from collections.abc import Iterable


class ExhibitError(Exception):
    """The job cannot be done."""

    exit_status = 1


class Mistake(ExhibitError):
    """The call or the show file is wrong."""

    exit_status = 2


class NoScreen(ExhibitError):
    """There is nowhere to play."""


class Unusable(ExhibitError):
    """One image cannot join. The message is the reason it is set aside."""


class Vanished(ExhibitError):
    """A file changed or went out of reach while in use. Looking again settles it."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or lists them when none is near."""
    import difflib

    spellings = {option.casefold(): option for option in known}
    if nearest := difflib.get_close_matches(word.casefold(), spellings, n=1):
        return f"Did you mean '{spellings[nearest[0]]}'?"
    listed = list(spellings.values())
    if not listed:
        return "There are none."
    return f"Choose from: {', '.join(listed[:20])}{', ...' if len(listed) > 20 else ''}."
