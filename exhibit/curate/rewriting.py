"""Changes the paths in a show file's text, and leaves its comments and layout as they are."""

import json
import re
from collections.abc import Callable, Iterator

import yaml

from exhibit.combine.methods import METHODS
from exhibit.core.options import plain
from exhibit.show.document import with_plain_spaces

_KEYS = {
    "series": {"series", "images", "metadata", "camera", "device", "boxes", "points", "box"},
    "display": {"font"},
    "print": {"profile"},
    "works": {"profile", "of", "from", "to", *METHODS.keywords},
}
_QUOTES = "\u201c\u201d\u201e\u2018\u2019"


def with_paths(text: str, moved: Callable[[str], str | None]) -> str:
    """`moved` is asked of each value that may be a path, and gives None to leave it."""
    text = with_plain_spaces(text)
    nodes = {
        node.start_mark.index: node
        for document in yaml.compose_all(text, yaml.BaseLoader)
        for node in _paths(document, ())
    }
    for start, node in sorted(nodes.items(), reverse=True):
        if path := moved(node.value if node.style else node.value.strip(_QUOTES)):
            anchor = re.match(r"(&\S+\s+)?", text[start:])
            assert anchor
            written = anchor[0] + json.dumps(path, ensure_ascii=False)
            ending = "\n" if node.style in ("|", ">") else ""
            text = text[:start] + written + ending + text[node.end_mark.index :]
    return text


def _paths(node: yaml.Node, keys: tuple[str, ...]) -> Iterator[yaml.ScalarNode]:
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _paths(value, (*keys, plain(key.value)))
    elif isinstance(node, yaml.SequenceNode):
        for value in node.value:
            yield from _paths(value, keys)
    elif isinstance(node, yaml.ScalarNode) and keys and node.value:
        is_bare_series = keys[0] == "series" and len(keys) == 2
        if is_bare_series or keys[-1] in _KEYS.get(keys[0], ()):
            yield node
