import os
import time

import psutil
import pytest

from exhibit.live.process import Child
from tests.gallery import until

# Lets a child find the module below among its own.
SITE = "import exhibit.live, os; exhibit.live.__path__.append(os.path.dirname(__file__))"
READER = """
import os, sys
from exhibit.core.errors import Unusable
from exhibit.live.guard import ReportingGuard

def run(link, files):
    print("a library's chatter", sys.stdin.read(), flush=True)
    guard, said = ReportingGuard(link), []
    for file in files:
        try:
            with guard.around(file):
                if file == "fatal.jpg":
                    os._exit(1)
            said.append("read")
        except Unusable as reason:
            said.append(str(reason))
    link.send((os.getpid(), said))
    link.take()
"""


@pytest.fixture
def child(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(SITE)
    (tmp_path / "reader.py").write_text(READER)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    child = Child("reader", lambda: (["good.jpg", "fatal.jpg", "later.jpg"],), 60)
    yield child
    child.stop()


def test_a_fresh_child_goes_on_without_the_file_that_crashed_it_twice(child, tmp_path):
    with (tmp_path / "private").open("w") as private:
        os.set_inheritable(private.fileno(), True)
        ((process, said),) = until(lambda: list(child.poll(time.monotonic())))
    assert said == ["read", "reading it crashed the program, twice", "read"] and child.starts == 3
    assert private.name not in [each.path for each in psutil.Process(process).open_files()]
