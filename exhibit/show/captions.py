"""Captions: plain text with a few names in braces. Nothing in them is ever evaluated."""

import re
from collections.abc import Mapping

from exhibit.core.errors import suggestion

NAMES = ("count", "group", "label", "work", "series", "title", "variance")
_PLACEHOLDER = re.compile(r"\{ ?(\w[\w:,. -]*?) ?\}")


def check_caption(caption: str) -> str:
    for name in _PLACEHOLDER.findall(caption):
        if name.lower() not in NAMES:
            raise ValueError(f"a caption cannot hold {{{name}}}. {suggestion(name, NAMES)}")
    return caption


def filled(text: str, values: Mapping[str, object]) -> str:
    def value(match: re.Match[str]) -> str:
        found = values.get(match[1].lower(), match[0])
        return f"{found:,}" if isinstance(found, int) else str(found)

    return _PLACEHOLDER.sub(value, text)
