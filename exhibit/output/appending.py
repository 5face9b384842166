"""Adds a work to a show file by inserting text, so that the curator's own stays as it is."""

import itertools
import math
import shutil
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from exhibit.core.errors import ExhibitError
from exhibit.core.options import plain
from exhibit.show.document import read_document
from exhibit.show.loading import load_show, make_show
from exhibit.store.files import replacing

_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"  # with which some editors start a file


class Inline(dict[str, Any]):
    """A mapping that is written on one line."""


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(
    Inline, lambda dumper, given: dumper.represent_mapping("tag:yaml.org,2002:map", given, True)
)


def written(values: Any, flow: bool = False) -> str:
    return yaml.dump(
        values,
        Dumper=_Dumper,
        default_flow_style=flow,
        sort_keys=False,
        allow_unicode=True,
        width=math.inf,
    )


def append_work(file: Path, stem: str, work: Mapping[str, Any]) -> str:
    """Returns its name, the stem with the first free number. It joins the playlist too."""
    before = load_show(file)
    taken = set(map(plain, before.works))
    name = next(each for n in itertools.count(1) if plain(each := f"{stem}-{n}") not in taken)
    # A show with no works plays one for each series, which must now be written out.
    unsaid = {} if _part(before.written, "works") else {n: {"series": n} for n in before.series}
    text = file.read_bytes().decode()
    mark, ending = _MARK * text.startswith(_MARK), "\r\n" if "\r\n" in text else "\n"
    text = text.removeprefix(_MARK)
    try:
        text = _extended(text, "works", unsaid | {name: work}, ending)
        if _part(before.written, "playlist"):
            text = _extended(text, "playlist", [name], ending)
        after = make_show(read_document(text, str(file)).plain(), file)
        is_sound = name in after.works and all(
            repr(after.works.get(each)) == repr(before.works[each]) for each in before.works
        )
    except (ExhibitError, yaml.YAMLError):
        is_sound = False
    if not is_sound:
        raise ExhibitError(f"cannot add to {file} without rewriting it. Give it a plain `works:`")
    with replacing(file.resolve()) as draft:
        draft.write_bytes((mark + text).encode())
        with suppress(OSError):
            shutil.copymode(file, draft)
    return name


def _part(show: Mapping[str, Any], key: str) -> Any:
    return next((value for name, value in show.items() if plain(name) == key), None)


def _extended(text: str, key: str, more: dict[str, Any] | list[Any], ending: str) -> str:
    # No-break spaces may indent a show. Their stand-ins leave every position as it is.
    root: Any = yaml.compose(text.replace("\xa0", " "), yaml.SafeLoader)
    name, node = next((pair for pair in root.value if plain(pair[0].value) == key), (None, None))
    if node is None:
        return _added(text, root, {key: more}, ending)
    kind = yaml.MappingNode if isinstance(more, dict) else yaml.SequenceNode
    if isinstance(node, kind):
        return _added(text, node, more, ending)
    start, end = node.start_mark.index, node.end_mark.index
    if isinstance(more, list):  # a list of one, written without brackets
        if isinstance(node, yaml.MappingNode) and not node.flow_style:
            raise ExhibitError("the playlist is not a list")
        return f"{text[:start]}[{text[start:end]}, {_flowing(more)}]{text[end:]}"
    if root.flow_style:
        return f"{text[:start]} {{{_flowing(more)}}}{text[end:]}"
    assert name
    return _below(text[:start] + text[end:], start, name.start_mark.column + 2, more, ending)


def _added(text: str, node: Any, more: Any, ending: str) -> str:
    if not node.flow_style:
        first = node.value[0][0] if isinstance(node, yaml.MappingNode) else node.value[0]
        line = text[text.rfind("\n", 0, first.start_mark.index) + 1 : first.start_mark.index]
        column = len(line) if isinstance(more, dict) else len(line) - len(line.lstrip())
        return _below(text, _end(node), column, more, ending)
    at = _end(_last(node)) if node.value else node.end_mark.index - 1
    return f"{text[:at]}{', ' * bool(node.value)}{_flowing(more)}{text[at:]}"


def _below(text: str, position: int, column: int, more: Any, ending: str) -> str:
    """On new lines, after the one that holds a position."""
    at = text.find("\n", position - 1) + 1 or len(text)
    lines = textwrap.indent(written(more), " " * column).replace("\n", ending)
    return text[:at] + ("" if text[:at].endswith("\n") else ending) + lines + text[at:]


def _flowing(more: Any) -> str:
    return written(more, flow=True).strip()[1:-1]


def _last(node: Any) -> Any:
    return node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]


def _end(node: Any) -> int:
    """Of its last value. A block's own end lies past any comments that follow it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        return node.end_mark.index
    # An alias is marked where its anchor is, so the last value may lie before its own key.
    keys = [node.value[-1][0].end_mark.index] if isinstance(node, yaml.MappingNode) else []
    return max([_end(_last(node)), *keys])
