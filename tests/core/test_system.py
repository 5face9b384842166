import ast
from pathlib import Path

import pytest

import exhibit
from exhibit.core import system

# What exists everywhere but behaves differently. `mypy --platform win32` finds what is missing.
MODULES = {"ctypes", "fcntl", "msvcrt", "multiprocessing", "platform", "resource", "signal"}
NAMES = {"sys.platform", "os.name", "os.fork", "os.fsync", "os.kill", "os.nice", "os.dup2"}
WORDS = {"madvise", "ProcessPoolExecutor", "start_new_session", "preexec_fn", "pass_fds"}


def platform_dependent(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=names):
                yield from MODULES & {each.name.split(".")[0] for each in names}
            case ast.ImportFrom(module=str(module), names=names):
                yield from MODULES & {module.split(".")[0]}
                yield from NAMES & {f"{module}.{each.name}" for each in names}
                yield from WORDS & {each.name for each in names}
            case ast.Attribute(value=owner, attr=word):
                yield from NAMES & {f"{getattr(owner, 'id', '')}.{word}"} | WORDS & {word}
            case ast.keyword(arg=word):
                yield from WORDS & {word}


def test_only_one_module_depends_on_the_platform():
    root = Path(exhibit.__file__).parent
    found = {
        file.relative_to(root).as_posix(): uses
        for file in root.rglob("*.py")
        if (uses := set(platform_dependent(file.read_bytes())))
    }
    assert found.pop("core/system.py") >= {"sys.platform", "signal", "madvise", "start_new_session"}
    assert not found


def test_a_file_that_a_reader_holds_open_is_waited_for_as_on_windows(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def while_shared(draft, path):
        if refusals:
            raise refusals.pop()
        replace(draft, path)

    monkeypatch.setattr(Path, "replace", while_shared)
    monkeypatch.setattr(system, "_SHARING_WAITS", (0, 0))
    (draft := tmp_path / "draft").write_bytes(b"new")
    system.replace_file(draft, tmp_path / "file")
    assert (tmp_path / "file").read_bytes() == b"new"
    refusals += [PermissionError()] * 3
    with pytest.raises(PermissionError):
        system.replace_file(tmp_path / "file", draft)
