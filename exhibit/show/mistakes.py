"""Puts what is wrong with a show into a curator's words, each after its file and line."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from pydantic import ValidationError

from exhibit.core.errors import Mistake, suggestion
from exhibit.core.options import BadKey

Location = tuple[str | int, ...]
Problems = Iterable[tuple[Location, str]]

MOST_TOLD = 50
_EXPECTED = {
    "model_type": "keys with values, as in {key: value}",
    "dict_type": "keys with values, as in {key: value}",
    "tuple_type": "a list, as in [a, b]",
    "string_type": 'text. Put "quotes" around text that holds braces or a colon',
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "float_parsing": "a number, as in 0.5",
    "float_type": "a number, as in 0.5",
    "bool_parsing": "yes or no",
}


def raise_any(located: Callable[[Location, str], str], problems: Problems) -> None:
    told = [located(*problem) for problem in islice(problems, MOST_TOLD + 1)]
    if len(told) > MOST_TOLD:
        told[-1] += " (more mistakes may follow)"
    if told:
        raise Mistake("\n".join(dict.fromkeys(told))) from None


def problems_in(error: ValidationError) -> Iterator[tuple[Location, str]]:
    """A key is not called missing beside one that is misspelt."""
    errors = error.errors(include_url=False)
    misspelt = {each["loc"][:-1] for each in errors if each["type"] == "extra_forbidden"}
    for each in errors:
        if each["type"] != "missing" or each["loc"][:-1] not in misspelt:
            yield each["loc"], _explained(each)


def _explained(error: Mapping[str, Any]) -> str:
    kind, given = error["type"], error["input"]
    key = next((step for step in reversed(error["loc"]) if isinstance(step, str)), "the show")
    if isinstance(given, BadKey):
        return given.advice
    if kind == "missing":
        return (
            f"'{key}' {'is missing' if isinstance(error['loc'][-1], str) else 'needs more values'}"
        )
    if kind == "value_error":
        return f"{key}: {error['ctx']['error']}"
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", error["ctx"]["expected"])
        return f"{key}: unknown choice '{given}'. {suggestion(str(given), choices)}"
    if kind == "too_long":
        return f"{key}: more than the limit of {error['ctx']['max_length']:,} entries"
    if kind == "too_short" and not given:
        return f"'{key}' is empty"
    written = f" (got '{given}')" if isinstance(given, str) else ""
    if kind in _EXPECTED:
        return f"{key}{written}: expected {_EXPECTED[kind]}"
    return f"{key}{written}: {error['msg'].removeprefix('Input ')}"
