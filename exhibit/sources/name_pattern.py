"""Fields read from a file's name."""

import re
import unicodedata
from pathlib import Path

from exhibit.core.limits import MAX_NAME_FIELDS
from exhibit.core.names import field_name

_SHAPES = {
    "year": r"\d{4}",
    "month": r"\d{1,2}|[a-z]{3,9}",
    # Whole, even where the pattern goes on with the sign that the date itself is divided by.
    "date": r"\d{4}[-_.]\d\d[-_.]\d\d|\d\d[-_.]\d\d[-_.]\d{4}|[^/]+?",
    **dict.fromkeys(["day", "hour", "minute", "second"], r"\d{1,2}"),
}
_ANY = r"[^/]+?"


class NamePattern:
    """Reads fields from a file's name, as `cam_{year}_{month}_{day}_{rest}` describes it."""

    def __init__(self, pattern: str) -> None:
        pieces = re.split(r"\{([^{}]+)\}", _composed(pattern).replace("\\", "/"))
        self.names = [field_name(name) for name in pieces[1::2]]
        if not 0 < len(self.names) <= MAX_NAME_FIELDS:
            raise ValueError(
                f"'{pattern}' must hold from 1 to {MAX_NAME_FIELDS} fields, as in 'cam_{{year}}'"
            )
        if any(set(piece) & set("{}") for piece in pieces[::2]):
            raise ValueError(f"'{pattern}' has a brace with no name or no partner")
        for one, between, other in zip(self.names, pieces[2::2], self.names[1:], strict=False):
            if not between and one not in _SHAPES and other not in _SHAPES:
                raise ValueError(f"nothing shows where {{{one}}} ends and {{{other}}} begins")
        self._depth = sum(piece.count("/") for piece in pieces[::2])
        expression = re.escape(pieces[0])
        for position, (name, after) in enumerate(zip(self.names, pieces[2::2], strict=True)):
            piece = f"({_SHAPES.get(name, _ANY)}){re.escape(after)}"
            if following := self.names[position + 1 : position + 2]:
                # Atomic, so that a name that does not match fails at once.
                ahead = f"(?={_SHAPES.get(following[0], _ANY)})"
                piece = f"(?>{piece}{ahead})" if after else piece
            expression += piece
        self._expression = re.compile(expression, re.IGNORECASE)

    def read(self, file: Path) -> dict[str, str]:
        folders = file.parts[-1 - self._depth : -1]
        for name in (file.stem, file.name):
            if match := self._expression.fullmatch(_composed("/".join([*folders, name]))):
                return dict(zip(self.names, match.groups(), strict=True))
        return {}


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
