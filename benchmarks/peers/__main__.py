import sys
from importlib import import_module
from pathlib import Path

from benchmarks.peers.task import Task

name, folder, output, size = sys.argv[1:]
module, function = name.split(".")
width, height = map(int, size.split("x"))
task = Task(Path(folder), Path(output), (width, height))
getattr(import_module(f"benchmarks.peers.{module}"), function)(task)
