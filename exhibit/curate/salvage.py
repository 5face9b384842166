"""Reads as much as can be read of a faulty show, so that one mistake does not hide the others."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from exhibit.core.errors import Mistake
from exhibit.core.options import BadKey, plain
from exhibit.show.document import Node
from exhibit.show.loading import make_show
from exhibit.show.mistakes import MOST_TOLD
from exhibit.show.model import Show

_ROUNDS = 20
_WRONG_NAME = re.compile("there is no work|names no series|needs a series")
_STAND_IN = {"images": {"sample": "skies"}}
# Without these, the rest of a series or work still means what it did.
_INCIDENTAL = {"caption", "finish", "print", "layout", "method", "aspect", "overrides", "approve"}


@dataclass
class Salvage:
    show: Show | None = None
    """With only the works that can be tried."""
    mistakes: list[str] = field(default_factory=list)
    lost: dict[str, set[str]] = field(default_factory=dict)
    """By series, the keys that could not be read. `*` is a key that is unknown, or all of them."""


def salvage(document: Node, file: Path) -> Salvage:
    found = Salvage()

    def attempt(given: Any) -> Show | None:
        try:
            return make_show(given, file, document)
        except Mistake as mistake:
            found.mistakes += str(mistake).splitlines()
            return None

    given = document.plain()
    found.show = attempt(given)
    if found.show or not isinstance(given, dict) or len(found.mistakes) > MOST_TOLD:
        return found
    given = {plain(key): value for key, value in given.items()}
    doubtful: dict[str, dict[str, set[str]]] = {"series": found.lost, "works": {}}
    for _ in range(_ROUNDS):
        try:
            Show.model_validate(given)
            break
        except ValidationError as error:
            before = json.dumps(given)
            for problem in error.errors():
                _mend(given, problem["loc"], problem["input"], doubtful)
            if not isinstance(given.get("series"), dict) or json.dumps(given) == before:
                return found
    else:
        return found
    told = len(found.mistakes)
    attempt(given)
    if found.lost:  # anything but a wrong name may only follow from what was dropped
        found.mistakes[told:] = filter(_WRONG_NAME.search, found.mistakes[told:])
    found.show = _with_sound_works(given, file, document, set(doubtful["works"]))
    return found


def _mend(
    given: dict[str, Any], at: tuple[Any, ...], value: Any, doubtful: dict[str, dict[str, set[str]]]
) -> None:
    """Respells the key at fault if its meaning is plain, and otherwise drops it."""
    section = plain(at[0]) if at else ""
    if section in ("display", "print") and at[1:] and _is_map(given.get(section)):
        given[section] = {k: v for k, v in given[section].items() if plain(k) != plain(at[1])}
        return
    if section not in doubtful or len(at) == 1:
        if len(at) > 1 or not _respelt(given, section, value):
            given.pop(section, None)
            if section == "works" or isinstance(value, BadKey):
                given.pop("playlist", None)  # it may name works that went with the key
        return
    entries = given.get(section)
    if not isinstance(entries, dict) or at[1] not in entries:
        return
    entry = entries[at[1]]
    keys = [key for key in entry if plain(key) == plain(at[2])] if at[2:] and _is_map(entry) else []
    if keys and len(at) == 3 and _respelt(entry, keys[0], value):
        return
    lost = plain(keys[0]) if keys and not (len(at) == 3 and isinstance(value, BadKey)) else "*"
    if keys:
        del entry[keys[0]]
    if section == "series" and not keys and at[2:] and _is_map(entry):
        return  # a second fault in a key that is already gone
    if section == "series" and not keys:
        entries[at[1]] = dict(_STAND_IN)
    elif section == "works" and lost not in _INCIDENTAL and (keys or not at[2:] or not entry):
        entries[at[1]] = {"series": next(iter(given.get("series") or [""]))}
    if lost not in _INCIDENTAL:
        doubtful[section].setdefault(at[1], set()).add(lost)


def _is_map(value: Any) -> bool:
    return isinstance(value, dict)


def _respelt(mapping: dict[str, Any], key: str, value: Any) -> bool:
    meant = isinstance(value, BadKey) and re.search(r"Did you mean '(\w+)'", value.advice)
    if not meant or key not in mapping or meant[1] in map(plain, mapping):
        return False
    mapping[meant[1]] = mapping.pop(key)
    return True


def _with_sound_works(
    given: dict[str, Any], file: Path, document: Node, unsound: set[str]
) -> Show | None:
    def made(works: dict[str, Any]) -> Show | None:
        try:
            return make_show(given | {"works": works, "playlist": None}, file, document)
        except Mistake:
            return None

    bare, written = made({}), given.get("works") or {}
    if not bare or not written:
        return bare
    works = {name: work for name, work in written.items() if name not in unsound}
    sound = {name: work for name, work in works.items() if made({name: work})}
    for name in [name for name in works if name not in sound]:  # panels need the works they name
        sound |= {name: works[name]} if made(sound | {name: works[name]}) else {}
    return made(sound) if sound else bare.model_copy(update={"works": {}})
