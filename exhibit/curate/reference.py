"""The manual's reference page, from the show's model and the operators. Run it to print it."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from datetime import time
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BeforeValidator, PlainValidator

from exhibit.core import units
from exhibit.core.options import Options
from exhibit.core.text import Words
from exhibit.curate.keys import FAMILIES, Key, keys_of, summary, unwrapped
from exhibit.show.model import Show

REWRITE = "python -m exhibit.curate.reference > docs/reference.md"

_OPENING = f"""# Reference

Every key of a show file, and every operator. This page is generated from the code:
`{REWRITE}`.

Paths start from the show file's folder. Times and lengths carry units, as in `12s` and `5cm`. An
operator is a bare name, or `{{name: {{option: value}}}}`. An option marked * can be given alone:
`{{clusters: 6}}` is `{{clusters: {{count: 6}}}}`.
"""
_KINDS = {
    int: "whole number",
    float: "number",
    bool: "yes or no",
    Path: "path",
    Words: "text",
    time: "time of day",
}
_READERS: dict[Any, str] = {
    units.seconds: "time",
    units.colour: "colour",
    units.aspect: "shape",
    units.screen_size: "pixels",
}
_HEADINGS = {"DerivedFields": "Fields", "Entry": "Playlist entry", "Every": "Timed trigger"}


def reference() -> str:
    sections = dict.fromkeys(models_in(Show))
    lines = [_OPENING, "| Key | Operators |", "|---|---|"]
    met = Counter(_heading(model).lower() for model in sections)
    for family in FAMILIES.values():
        links = []
        for name in (operator.keyword for operator in family.operators):
            # Markdown numbers a heading that it has met before.
            links.append(f"[`{name}`](#{name}{f'-{met[name]}' if met[name] else ''})")
            met[name] += 1
        lines.append(f"| `{family.key}` | {', '.join(links)} |")
    lines += ["", "## The show file", ""]
    for model in sections:
        lines += [f"### {_heading(model)}", "", *_table(model, list(keys_of(model)))]
    for base, family in FAMILIES.items():
        shared = list(keys_of(base))
        lines += [f"## {family.title}", ""]
        lines += ["All of them take these options.", "", *_table(base, shared)] if shared else []
        for operator in family.operators:
            own = [key for key in keys_of(operator) if not any(_same(key, each) for each in shared)]
            lines += [f"### {operator.keyword}", "", summary(operator), "", *_table(operator, own)]
    return "\n".join(lines)


def models_in(model: type[Options], above: tuple[type, ...] = ()) -> Iterator[type[Options]]:
    """The model and those within it, short of the operators."""
    yield model
    for key in keys_of(model):
        for kind in _leaves(key.annotation):
            if _is_section(kind) and kind not in (model, *above):
                yield from models_in(kind, (model, *above))


def _is_section(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, Options) and kind not in FAMILIES


def _leaves(annotation: Any) -> Iterator[Any]:
    """The types, choices and marks that an annotation is made of."""
    kind, marks = unwrapped(annotation)
    yield from marks
    if get_origin(kind) is Literal or not get_args(kind):
        yield kind
        return
    for argument in get_args(kind)[get_origin(kind) is dict :]:
        yield from _leaves(argument)


def _same(key: Key, other: Key) -> bool:
    return all(getattr(key, each) == getattr(other, each) for each in ("name", "description")) and (
        key.field.default == other.field.default
    )


def _heading(model: type) -> str:
    return (
        _HEADINGS.get(model.__name__) or re.sub(r"\B([A-Z])", r" \1", model.__name__).capitalize()
    )


def _table(model: type[Options], keys: list[Key]) -> list[str]:
    rows = [
        f"| `{key.name}`{'*' if key.name == model.shorthand else ''} | {_takes(key)} "
        f"| {_default(key)} | {key.description.replace('|', '&#124;')} |"
        for key in keys
    ]
    return ["| Key | Takes | Default | Meaning |", "|---|---|---|---|", *rows, ""] if rows else []


def _unit(key: Key) -> str | None:
    readers = (each for each in _leaves(key.annotation) if _is_reader(each))
    return next((_READERS[each.func] for each in readers if each.func in _READERS), None) or (
        "time" if key.name == "keep" else None
    )


def _is_reader(mark: Any) -> bool:
    return isinstance(mark, BeforeValidator | PlainValidator)


def _takes(key: Key) -> str:
    if unit := _unit(key):
        return unit
    leaves = list(_leaves(key.annotation))
    bounds = {
        n: getattr(each, n) for each in leaves for n in ("ge", "gt", "le") if hasattr(each, n)
    }
    words = []
    for kind in leaves:
        if get_origin(kind) is Literal:
            words += [f"`{choice}`" for choice in get_args(kind)]
        elif _is_section(kind):
            words.append(f"[{_heading(kind).lower()}](#{_heading(kind).lower().replace(' ', '-')})")
        elif isinstance(kind, type) and kind in FAMILIES:
            words.append(f"[{kind.__name__.lower()}](#{FAMILIES[kind].title.lower()})")
        elif kind in (int, float) and bounds:
            words.append(_range(bounds))
        elif isinstance(kind, type) and kind in (str, *_KINDS):
            words.append(_KINDS.get(kind, "text"))
    many = {tuple: "list: ", dict: "by name: "}.get(_container(key.annotation), "")
    return many + ", ".join(dict.fromkeys(words))


def _container(annotation: Any) -> Any:
    kind, _ = unwrapped(annotation)
    present = [each for each in get_args(kind) if each is not type(None)]
    is_optional = len(present) == 1 < len(get_args(kind))
    return _container(present[0]) if is_optional else get_origin(kind)


def _range(bounds: dict[str, float]) -> str:
    low = (
        f"{bounds['ge']:g}"
        if "ge" in bounds
        else f"over {bounds['gt']:g}"
        if "gt" in bounds
        else ""
    )
    if "le" in bounds:
        return f"{low or 'up'} to {bounds['le']:g}"
    return f"{low} or more" if "ge" in bounds else low


def _default(key: Key) -> str:
    if key.field.is_required():
        return "required"
    value, unit = key.field.get_default(call_default_factory=True), _unit(key)
    if isinstance(value, Options):
        value = getattr(value, "keyword", None)
    if value is None or value in ("", (), {}):
        return ""
    if isinstance(value, bool):
        return "`yes`" if value else "`no`"
    if unit == "time":
        return f"`{value / 60:g}min`" if value >= 60 else f"`{value:g}s`"
    if unit == "colour":
        return f'`"{units.hex_code(value)}"`'
    if isinstance(value, tuple):
        return "`{}x{}`".format(*value) if unit == "pixels" else f"`[{', '.join(map(str, value))}]`"
    return f"`{value:g}`" if isinstance(value, float) else f"`{value}`"


if __name__ == "__main__":
    sys.stdout.buffer.write(reference().encode())
