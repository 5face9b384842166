"""Numbers as spreadsheets write them: `1,234.5`, `1.234,5`, `1 234,5`, `$12`, `40%`."""

import re
from collections.abc import Iterable

_EXACT_DIGITS = 15  # a float holds no more, so longer numbers are names and stay text
_UNITS = re.compile(r"^([+-]?)[$€£¥] ?| ?[%$€£¥]$")
_PLAIN = re.compile(r"-?\d{1,15}")
_POINTED = re.compile(r"-?\d{1,15}\.(?:\d{1,2}|\d{4,})")  # three digits could be thousands
_SPELLINGS = {
    # Thousands, or India's lakhs, are set off by the other mark, a space or an apostrophe.
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:([{other} '])\d{{3}}(?:\1\d{{3}})*|(?:,\d\d)+,\d{{3}}))"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]\d{{1,3}}|[eE]\d)?"
    )
    for mark, other in (".,", ",.")
}
_SIGNS = str.maketrans(
    "\N{MINUS SIGN}\N{EN DASH}\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}"
    "\N{RIGHT SINGLE QUOTATION MARK}",
    "--   '",
) | {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}  # as East Asian keyboards type them


def readings(written: object) -> dict[str, float]:
    """What the text comes to with each decimal mark that it allows. `1,234` has two readings."""
    text = str(written).strip()
    if _PLAIN.fullmatch(text):
        return dict.fromkeys(_SPELLINGS, float(text))
    if _POINTED.fullmatch(text):
        return {".": float(text)}
    text = _UNITS.sub(r"\1", text.translate(_SIGNS))
    if text.isdigit() and len(text) > _EXACT_DIGITS:
        return {}
    found = {}
    for mark, spelling in _SPELLINGS.items():
        if spelling.fullmatch(text):
            digits = re.sub(rf"[^\deE+{mark}-]", "", text).replace(mark, ".")
            if digits.count(".") <= 1 and abs(amount := float(digits)) < float("inf"):
                found[mark] = amount
    return found


def is_doubtful(written: object) -> bool:
    return len(set(readings(written).values())) > 1


def number(written: object, mark: str | None = None) -> float | None:
    """The number in a cell, or None for other text.

    The decimal `mark` settles `1,234` and `1.234`. Without it a point is decimal, and `1,234`,
    which could be either, is no number.
    """
    found = readings(written)
    if len(set(found.values())) < 2:
        return next(iter(found.values()), None)
    return found[mark] if mark else None if "," in str(written) else found["."]


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that these cells show to be decimal: `2,5` and `1.234.567` both show a comma."""
    marked = (readings(cell) for cell in cells if "," in cell or "." in cell)
    return {mark for found in marked if len(found) == 1 for mark in found}
