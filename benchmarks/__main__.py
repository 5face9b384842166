"""Runs benchmarks and writes their figures into docs/benchmarks.md.

    python -m benchmarks DATA [NAME...]

DATA holds the collections. A NAME such as `speed.wall` runs one module; the default is all but the
half-hour `speed.soak`.
"""

import compileall
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "benchmarks.md"


def names() -> list[str]:
    files = (file for kind in ("speed", "accuracy") for file in sorted((HERE / kind).glob("*.py")))
    found = [
        f"{file.parent.name}.{file.stem}" for file in files if "\ndef rows(" in file.read_text()
    ]
    return [name for name in found if name != "speed.soak"]


def table(name: str, data: Path, scratch: Path) -> str:
    module = import_module(f"benchmarks.{name}")
    lines = ["| What | Target | Measured |", "|---|---|---|"]
    for row in module.rows(data, scratch) if name.startswith("speed") else module.rows(data):
        lines.append(f"| {' | '.join(row)} |")
        print(lines[-1], flush=True)
    return "\n".join(lines)


def main(data: str, *chosen: str) -> None:
    compileall.compile_dir(HERE.parent / "exhibit", quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as scratch:
        for name in chosen or names():
            section = f"<!-- {name} -->\n{table(name, Path(data).absolute(), Path(scratch))}\n"
            page = PAGE.read_text(encoding="utf-8")
            old = re.search(rf"<!-- {name} -->\n(\|.*\n)*", page)
            page = page.replace(old[0], section) if old else f"{page}\n{section}"
            PAGE.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
