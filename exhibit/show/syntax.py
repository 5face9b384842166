"""Turns a YAML parser's complaint into advice on the slip that most likely caused it."""

import re

import yaml

from exhibit.core.limits import MAX_SHOW_DEPTH

TOO_DEEP = f"nested deeper than the limit of {MAX_SHOW_DEPTH}"
BACKSLASH = "write a path with / in place of \\, or put it in 'single quotes'"
_SLIPS_ANYWHERE = [
    ("^```", "remove the ``` lines around the show"),
    (r"^ *\t", "indent with spaces, not tabs"),
    (r'"[^"]*\\', BACKSLASH),
    ("[\u201c\u201d\u201e]", 'use "straight" quotes, not curly ones'),
    (r"^[^{]*:\s+\{\w+\}", 'text that starts with { needs "quotes"'),
    (r"(:|^ *-)\s+[*@`%]|[\[,] *\*", 'text that starts with this sign needs "quotes"'),
    (r":\s+#[0-9a-fA-F]{3}", '# starts a comment. Put "quotes" around a colour'),
    (r"""\s'[^']*\w'\w""", 'put "double quotes" around text that holds an apostrophe'),
]
_SLIPS = [
    *_SLIPS_ANYWHERE,
    (r"""^[^{\[]*:\s+(".*"|'.*'|\[.*\])\s*[^\s#]""", "put quotes around the whole of the text"),
    (r"^[^{\[]*\w:\s[^{\[]*:(\s|$)", 'text that holds a colon needs "quotes"'),
    (r"^\s*[\w-]+:[^\s]", "put a space after the colon"),
]


def syntax_advice(error: yaml.MarkedYAMLError, lines: list[str], name: str) -> str:
    marks = [mark.line for mark in (error.problem_mark, error.context_mark) if mark]
    at = min(marks[0], len(lines) - 1)
    lines = [line[:500] for line in lines]
    if "nesting" in (error.problem or ""):
        return f"{name}:{at + 1}: {TOO_DEEP}"
    if "flow" in (error.context or "") or "quoted" in (error.context or ""):
        for line in (at, min(marks[-1], at)):
            for sign, advice in _SLIPS_ANYWHERE:
                if re.search(sign, lines[line]):
                    return f"{name}:{line + 1}: {advice}"
        if "flow" in (error.context or "") and re.search(
            r"\w: [^,{\[\"']*\{\w+\}|\{\w+\} \w", lines[at]
        ):
            return f'{name}:{at + 1}: text that holds braces needs "quotes"'
        return f"{name}:{marks[-1] + 1}: a bracket or quote opened here is not closed"
    for line, slips in ((at, _SLIPS), (max(at - 1, 0), _SLIPS[-1:])):
        for sign, advice in slips:
            if re.search(sign, lines[line]):
                return f"{name}:{line + 1}: {advice}"
    line = marks[-1] if "simple key" in (error.context or "") else at
    return (
        f"{name}:{line + 1}: {error.problem}. Check the indentation, and the colon after each key"
    )
