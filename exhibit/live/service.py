"""Writes the file that makes a desktop start a show at login."""

import os
import plistlib
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from exhibit.core.errors import Mistake
from exhibit.core.names import safe_name
from exhibit.core.system import PLATFORM
from exhibit.show.loading import load_show
from exhibit.store.files import replacing


def service(
    show: str | os.PathLike[str],
    output: str | os.PathLike[str] | None = None,
    *,
    data: str | os.PathLike[str] | None = None,
    system: str = PLATFORM,
) -> Path:
    """Returns the file. By default it goes where the system looks, and deleting it undoes it."""
    file = Path(show).absolute()
    load_show(file)
    command = [sys.executable, "-P", "-m", "exhibit", "play", str(file)]
    command += ["--data", str(Path(data).absolute())] if data else []
    if any(re.search(r"[\x00-\x1f]", word) for word in command):
        raise Mistake("a path with a line break in it cannot be started at login")
    name = f"exhibit-{safe_name(file.stem)}"
    if system == "darwin":
        usual = Path.home() / "Library" / "LaunchAgents" / f"{name}.plist"
        again = {"SuccessfulExit": False}
        agent = {"Label": name, "ProgramArguments": command, "RunAtLoad": True, "KeepAlive": again}
        content = plistlib.dumps(agent)
    elif system == "win32":
        roaming = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
        programs = roaming / "Microsoft/Windows/Start Menu/Programs"
        usual, content = programs / "Startup" / f"{name}.cmd", _batch_file(command)
    else:
        settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        usual, content = settings / "autostart" / f"{name}.desktop", _desktop_entry(name, command)
    target = Path(output) if output else usual
    if (target.exists() and b"exhibit" not in target.read_bytes()) or target.absolute() == file:
        raise Mistake(f"{target} is some other file. Choose another name")
    with replacing(target) as draft:
        draft.write_bytes(content)
    return target


def _desktop_entry(name: str, command: Sequence[str]) -> bytes:
    """An XDG autostart entry, which every desktop obeys, with or without systemd."""

    def quoted(word: str) -> str:
        escaped = re.sub(r'(["`$\\])', r"\\\1", word)  # for the command line, then for the file
        return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'

    keep_trying = ["sh", "-c", 'until "$@"; do sleep 10; done', "sh", *command]
    lines = ["[Desktop Entry]", "Type=Application", f"Name={name}"]
    return os.fsencode("\n".join([*lines, f"Exec={' '.join(map(quoted, keep_trying))}\n"]))


def _batch_file(command: Sequence[str]) -> bytes:
    line = " ".join(f'"{word}"' for word in command).replace("%", "%%")
    lines = [
        "@echo off",
        "chcp 65001 >nul",
        ":again",
        line,
        "if errorlevel 1 timeout 10 & goto again",
    ]
    return "\r\n".join([*lines, ""]).encode()
