"""The tables of docs/benchmarks.md, each of which follows a comment that names it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "benchmarks.md"

Row = Sequence[str]


def line(row: Row) -> str:
    return f"| {' | '.join(row)} |"


def marked(text: str, is_missed: bool) -> str:
    return f"**{text}**" if is_missed else text


def read(name: str) -> list[Row]:
    """A table's rows, without its heading."""
    found = _find(name, PAGE.read_text(encoding="utf-8"))
    return [each[2:-2].split(" | ") for each in found[1].splitlines()[2:]] if found else []


def write(name: str, heading: Row, rows: Iterable[Row]) -> None:
    """A table that the page lacks goes at its end."""
    lines = [f"<!-- {name} -->", line(heading), "|---" * len(heading) + "|", *map(line, rows), ""]
    text, table = PAGE.read_text(encoding="utf-8"), "\n".join(lines)
    old = _find(name, text)
    PAGE.write_text(text.replace(old[0], table) if old else f"{text}\n{table}", encoding="utf-8")


def _find(name: str, text: str) -> re.Match[str] | None:
    return re.search(rf"<!-- {re.escape(name)} -->\n((?:\|.*\n)*)", text)
