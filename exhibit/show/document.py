"""Reads YAML as plain text values that remember their lines.

YAML's own typing would read `4:5` as 245, `10:00` as 600 and `no` as false. Here every scalar stays
text until the model says what it is.
"""

import os
import re
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from exhibit.core.errors import Mistake
from exhibit.core.files import missing, read_text
from exhibit.core.limits import MAX_SHOW_BYTES, MAX_SHOW_DEPTH, MAX_SHOW_VALUES, MAX_VALUE_LENGTH
from exhibit.core.options import plain
from exhibit.show.syntax import BACKSLASH, TOO_DEEP, syntax_advice

_CURLY_QUOTED = re.compile(
    "[\u201c\u201d\u201e]([^\u201c\u201d\u201e]*)[\u201c\u201d]|[\u2018\u2019]([^\u2018]*)\u2019"
)
_LOST_COLOUR = re.compile(r"\s+(#(?:[0-9a-f]{3}){1,2})\s*(#.*)?", re.IGNORECASE)
_LOST_NUMBER = re.compile(r" #\d")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


@dataclass
class Node:
    line: int
    value: "str | list[Node] | dict[str, Node] | None"
    values: int = 1
    """How many it holds. Here, and in `length` and `height`, aliases count as written out."""
    length: int = 0
    height: int = 1

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def line_of(self, path: Sequence[str | int]) -> int:
        """The line of the value at a path, or of the nearest thing to it that was written."""
        if not path:
            return self.line
        if isinstance(self.value, list) and isinstance(path[0], int) and path[0] < len(self.value):
            return self.value[path[0]].line_of(path[1:])
        if not isinstance(self.value, dict):
            return self.line
        for skipped, step in enumerate(path):
            for key, node in sorted(self.value.items(), key=lambda entry: entry[0] != step):
                if plain(key) == plain(step):
                    return node.line_of(path[skipped + 1 :])
        if len(self.value) == 1:  # an operator's name, which the path leaves out
            return next(iter(self.value.values())).line_of(path)
        return self.line


def located(
    file: Path | None, document: Node | None, path: Sequence[str | int], message: str
) -> str:
    """The message on one line, after the file and line of the value at that path."""
    message = " ".join(message.splitlines())
    return f"{file}:{document.line_of(path)}: {message}" if document else message


def load_document(path: Path) -> Node:
    if os.path.isdir(path):
        raise Mistake(f"{path} is a folder. Give a show file, such as show.yaml")
    if not os.path.exists(path):
        raise Mistake(missing(path))
    return read_document(read_text(path, MAX_SHOW_BYTES), str(path))


def with_plain_spaces(text: str) -> str:
    """Word processors and web pages indent with no-break spaces."""
    return re.sub(r"(?m)(^|(?<=:))[ \xa0]+", lambda gap: " " * len(gap[0]), text)


def read_document(text: str, name: str) -> Node:
    text = with_plain_spaces(text)
    lines = re.split("\r\n|[\r\n\x85\u2028\u2029]", text)  # as YAML counts them
    try:
        return _Reader(yaml.parse(text, _Loader), lines, name).document()
    except yaml.MarkedYAMLError as error:
        raise Mistake(syntax_advice(error, lines, name)) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise Mistake(f"{name}:{line}: not plain text. Save it again as UTF-8 text") from None


class _Reader:
    def __init__(self, events: Iterator[Any], lines: list[str], name: str) -> None:
        self._events, self._lines, self._name = events, lines, name
        self._anchors: dict[str, Node] = {}

    def document(self) -> Node:
        nodes = [
            self._node(next(self._events), 0)
            for event in self._events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
        nodes = [node for node in nodes if node.value is not None]
        if len(nodes) > 1:
            raise self._mistake(nodes[1].line, "a second show starts here. Remove the '---' above")
        return nodes[0] if nodes else Node(1, None)

    def _node(self, event: Any, depth: int) -> Node:
        node = Node(event.start_mark.line + 1, None)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self._mistake(node.line, "a value that starts with * needs quotes")
            node = self._anchors[event.anchor]
        elif isinstance(event, yaml.ScalarEvent):
            node.value, node.length = _scalar(event), len(event.value)
            if node.length > MAX_VALUE_LENGTH:
                problem = f"longer than the limit of {MAX_VALUE_LENGTH:,} characters"
                raise self._mistake(node.line, f"{problem}. Is a quote left open?")
            self._check_nothing_lost(event)
        elif depth < MAX_SHOW_DEPTH:
            self._fill(node, isinstance(event, yaml.MappingStartEvent), depth)
        if depth + node.height > MAX_SHOW_DEPTH:
            raise self._mistake(node.line, TOO_DEEP)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _check_nothing_lost(self, event: Any) -> None:
        """Refuses what is good YAML, but would quietly drop part of what was meant."""
        line, end = event.start_mark.line + 1, event.end_mark
        after = "".join(self._lines[end.line : end.line + 1])[end.column : end.column + 200]
        if event.style == '"' and re.search(r"[\0-\t\v-\x1f\x85]", event.value):
            raise self._mistake(line, BACKSLASH)
        if (event.tag and event.tag.startswith("!")) or (event.anchor and not event.value):
            raise self._mistake(line, 'text that starts with ! or & needs "quotes"')
        if not event.style and not event.value and (colour := _LOST_COLOUR.fullmatch(after)):
            raise self._mistake(line, f'# starts a comment. Write the colour as "{colour[1]}"')
        if (
            not event.style
            and re.search(r"[^\W\d]{2}\W?$", event.value)
            and _LOST_NUMBER.match(after)
        ):
            raise self._mistake(
                line, '# starts a comment. Put "quotes" around the text, or a space after the #'
            )

    def _fill(self, node: Node, is_mapping: bool, depth: int) -> None:
        children = []
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            children.append(child := self._node(event, depth + 1))
            node.values += child.values
            node.length += child.length
            node.height = max(node.height, child.height + 1)
            if node.values > MAX_SHOW_VALUES or node.length > MAX_SHOW_BYTES:
                limit = f"{MAX_SHOW_VALUES:,} values or {MAX_SHOW_BYTES // 10**6} MB"
                raise self._mistake(node.line, f"past the limit of {limit}, aliases included")
        node.value = self._mapping(children) if is_mapping else children

    def _mapping(self, children: list[Node]) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        inherited: dict[str, Node] = {}
        for key, node in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key.value, str):
                raise self._mistake(key.line, "expected a name before the colon")
            if key.value in entries:
                first = entries[key.value].line
                raise self._mistake(key.line, f"'{key.value}' is already given at line {first}")
            merged = (
                [each.value for each in node.value]
                if isinstance(node.value, list)
                else [node.value]
            )
            if key.value == "<<" and all(isinstance(each, dict) for each in merged):
                inherited |= ChainMap(*merged)
            else:
                entries[key.value] = Node(
                    key.line, node.value, node.values, node.length, node.height
                )
        return inherited | entries

    def _mistake(self, line: int, message: str) -> Mistake:
        return Mistake(f"{self._name}:{line}: {message}")


def _scalar(event: yaml.ScalarEvent) -> str | None:
    if event.style:
        return event.value
    if quoted := _CURLY_QUOTED.fullmatch(event.value):
        return quoted[1] or quoted[2] or ""
    return None if event.value in ("", "~", "null") else event.value
