"""Runs benchmarks and writes their figures into docs/benchmarks.md.

A NAME such as `speed.wall` runs one module. The default is all but the half-hour `speed.soak`.
Jobs of `speed.operators` go by names such as `align.face` or `method`, and are only printed.
"""

import argparse
import compileall
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks import page
from benchmarks.speed.operators import running
from benchmarks.speed.operators.jobs import JOBS

HERE = Path(__file__).parent
OPERATORS = "speed.operators"


def modules() -> list[str]:
    files = (file for kind in ("speed", "accuracy") for file in sorted((HERE / kind).glob("*.py")))
    found = [
        f"{file.parent.name}.{file.stem}" for file in files if "\ndef rows(" in file.read_text()
    ]
    return [OPERATORS, *found]


def write_module(name: str, data: Path, scratch: Path) -> None:
    module = import_module(f"benchmarks.{name}")
    rows = []
    for row in module.rows(data, scratch) if name.startswith("speed") else module.rows(data):
        rows.append(row)
        print(page.line(row), flush=True)
    page.write(name, ("What", "Target", "Measured"), rows)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, help="the folder of collections")
    add("names", metavar="NAME", nargs="*", help="modules, jobs, or kinds of job")
    add("--write", action="store_true", help="put the named jobs' rows into the page")
    add("--quick", action="store_true", help="time the named jobs by the command line alone")
    add("--scratch", type=Path, help="keep the collections, shows and pictures here")
    asked = parser.parse_args()
    if asked.write and asked.quick:
        parser.error("--quick leaves columns out, so it cannot go with --write")
    names = asked.names or [name for name in modules() if name != "speed.soak"]
    jobs = {name: [job for job in JOBS if name in (job.name, job.kind)] for name in names}
    if unknown := [name for name in names if not jobs[name] and name not in modules()]:
        known = ", ".join([*modules(), *(job.name for job in JOBS)])
        parser.error(f"no benchmark is named {unknown[0]}. There are: {known}")

    compileall.compile_dir(HERE.parent / "exhibit", quiet=1)  # as installing it does
    with tempfile.TemporaryDirectory() as temporary:
        data, scratch = asked.data.absolute(), (asked.scratch or Path(temporary)).absolute()
        scratch.mkdir(parents=True, exist_ok=True)
        if chosen := [job for name in names for job in jobs[name]]:
            running.run(chosen, data, scratch, write=asked.write, quick=asked.quick)
        for name in names:
            if name == OPERATORS:
                running.run(JOBS, data, scratch, write=True, quick=False)
            elif not jobs[name]:
                write_module(name, data, Path(temporary))


if __name__ == "__main__":
    main()
