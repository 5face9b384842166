"""Everything that is done one way on Linux and another on macOS or Windows."""

import ctypes
import mmap
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO

PLATFORM = sys.platform

_NICENESS = 10
_SHARING_WAITS = (0.01, 0.05, 0.2, 1.0) if sys.platform == "win32" else ()  # seconds


def start_worker(arguments: Sequence[str], defaults: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """A fresh interpreter that inherits only its standard streams, and is deaf to Ctrl-C.

    `defaults` are for the environment.
    """
    own_group = 0
    if sys.platform == "win32":
        own_group = subprocess.CREATE_NEW_PROCESS_GROUP
    return subprocess.Popen(
        # -P keeps the working folder, which may be open to the public, off the import path.
        [sys.executable, "-P", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**defaults, **os.environ},
        start_new_session=sys.platform != "win32",
        creationflags=own_group,
    )


def take_standard_streams() -> tuple[IO[bytes], IO[bytes]]:
    """A worker's pipes, in binary, moved to where no library can read from or print into them.

    On Windows a library that loads while a thread is reading standard input would wait for it.
    """
    inward, outward = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return inward, outward


@contextmanager
def exiting_when_asked() -> Iterator[None]:
    """Turns the system's request to end into `SystemExit`, so that `finally` blocks run."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    if sys.platform == "win32":
        request = signal.SIGBREAK  # Windows never delivers SIGTERM
    else:
        request = signal.SIGTERM
    before = signal.signal(request, lambda *_: sys.exit(0))
    try:
        yield
    finally:
        signal.signal(request, before)


def lower_priority() -> None:
    """Lets other processes go first. Call it before starting threads: Linux sets it for each."""
    if sys.platform == "win32":
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.SetPriorityClass(
            this_process, subprocess.BELOW_NORMAL_PRIORITY_CLASS
        )
    else:
        os.nice(_NICENESS)


def lower_thread_priority() -> None:
    """For this thread and those that it starts. Elsewhere than Linux it would slow them all."""
    if sys.platform == "linux":
        os.nice(_NICENESS)


def limit_memory(limit: int) -> None:
    """Bytes that this process may allocate, with no core dump past them. Only Linux enforces it."""
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_DATA)
        limit = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def release_pages(mapping: mmap.mmap) -> None:
    """Hands back the memory of a mapped file. Windows trims mappings by itself."""
    if sys.platform != "win32":
        mapping.madvise(mmap.MADV_DONTNEED)


def release_free_memory() -> None:
    """glibc keeps what large arrays have freed, until it is asked for it."""
    if _is_glibc():
        ctypes.CDLL(None).malloc_trim(0)


def _is_glibc() -> bool:
    return sys.platform == "linux" and hasattr(ctypes.CDLL(None), "gnu_get_libc_version")


def owner_only(path: str, flags: int) -> int:
    """An `opener` for `open`. On Windows a file takes its rights from its folder."""
    return os.open(path, flags, 0o600)


def sync_file(stream: IO[bytes] | IO[str]) -> None:
    """Makes what was written survive a power cut."""
    stream.flush()
    os.fsync(stream.fileno())
    if sys.platform == "darwin":  # where fsync stops at the drive's cache
        import fcntl

        with suppress(OSError):  # which a network share cannot be told to empty
            fcntl.fcntl(stream.fileno(), fcntl.F_FULLFSYNC)


def sync_folder(folder: Path) -> None:
    """Makes the names of new files survive a power cut. Windows cannot, and NTFS logs them."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(draft: Path, path: Path) -> None:
    _when_unshared(lambda: draft.replace(path))


def remove_file(path: Path) -> None:
    """If it is there."""
    _when_unshared(lambda: path.unlink(missing_ok=True))


def _when_unshared(change: Callable[[], object]) -> None:
    """Windows refuses to replace or delete a file while a reader or a virus scanner has it open."""
    for wait in _SHARING_WAITS:
        with suppress(PermissionError):
            change()
            return
        time.sleep(wait)
    change()


def is_plain_x11() -> bool:
    """Whether windows go to an X server, with no Wayland compositor behind it."""
    on_x11 = sys.platform == "linux" and bool(os.environ.get("DISPLAY"))
    return on_x11 and not os.environ.get("WAYLAND_DISPLAY")


@contextmanager
def c_stderr_muted() -> Iterator[None]:
    """Hides what C libraries print meanwhile, by repointing the C library's `stderr` stream.

    Python writes to the descriptor, so what other threads print still appears. Only glibc and
    macOS let the stream be repointed.
    """
    if sys.platform != "darwin" and not _is_glibc():
        yield
        return
    name = "__stderrp" if sys.platform == "darwin" else "stderr"
    stream = ctypes.c_void_p.in_dll(ctypes.CDLL(None), name)
    usual, stream.value = stream.value, _null_stream()
    try:
        yield
    finally:
        stream.value = usual


@cache
def _null_stream() -> int:
    """Never closed, since another thread may be about to write to it."""
    fopen = ctypes.CDLL(None).fopen
    fopen.restype = ctypes.c_void_p
    return int(fopen(os.devnull.encode(), b"w"))
