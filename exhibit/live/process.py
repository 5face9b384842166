"""Child processes that talk over their standard streams, and are restarted if they die or hang.

A child ends when its parent's pipe closes, so even `kill -9` leaves none behind.
"""

import faulthandler
import logging
import os
import pickle
import queue
import subprocess
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import IO, Any

from exhibit.core import system
from exhibit.live.suspects import Handling, Suspects

log = logging.getLogger("exhibit")

_BACK_OFF = (0, 1, 2, 5, 15, 30)  # seconds before each restart in a row
_RECOVERED = 20  # seconds of life after which a child has a clean record
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or glibc keeps, for each thread, the most that it ever needed
}


@dataclass(frozen=True)
class Beat:
    """A sign of life."""


@dataclass(frozen=True)
class Logged:
    level: int
    text: str


class Link:
    """One end of a pair of pipes. Neither sending nor receiving ever waits for the other end."""

    def __init__(self, inward: IO[bytes], outward: IO[bytes], on_end: Callable[[], object]) -> None:
        self._inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._outbox: queue.Queue[Any] = queue.Queue()
        self._beaten = 0.0
        self.stirred = threading.Event()
        """Set when a message comes."""
        self.suspects = Suspects()
        """At the child's end, what its parent knows of earlier crashes."""
        self.reader = threading.Thread(target=self._read, args=(inward, on_end), daemon=True)
        self.reader.start()
        threading.Thread(target=self._write, args=(outward,), daemon=True).start()

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def beat(self, *progress: object) -> None:
        """Shows that this end is alive. Call it as often as you like."""
        if (now := time.monotonic()) - self._beaten > 1:
            self._beaten = now
            self.send(Beat())

    def flush(self) -> None:
        self._outbox.join()

    @property
    def backlog(self) -> int:
        return self._outbox.unfinished_tasks

    def take(self) -> Any:
        return self._inbox.get()

    def received(self) -> Iterator[Any]:
        while not self._inbox.empty():
            yield self._inbox.get()

    def _read(self, stream: IO[bytes], on_end: Callable[[], object]) -> None:
        try:
            with suppress(EOFError, OSError, pickle.UnpicklingError), stream:
                while True:
                    self._inbox.put(pickle.load(stream))
                    self.stirred.set()
        finally:
            on_end()

    def _write(self, stream: IO[bytes]) -> None:
        with suppress(OSError), stream:
            while (message := self._outbox.get()) is not None:
                pickle.dump(message, stream, protocol=5)
                stream.flush()
                self._outbox.task_done()


class Child:
    """Keeps a module's `run(link, *arguments())` running in a process of its own."""

    def __init__(
        self, name: str, arguments: Callable[[], tuple[Any, ...]], patience: float
    ) -> None:
        """`name` is a module of `live`. Silence beyond `patience` is a hang."""
        self._name, self._arguments, self._patience = name, arguments, patience
        self._process: subprocess.Popen[bytes] | None = None
        self._link: Link | None = None
        self._suspects = Suspects()
        self._failures = 0
        self._started = self._heard = self._not_before = 0.0
        self.starts = 0

    def send(self, message: object) -> None:
        if self._link:
            self._link.send(message)

    def send_all(self, outbox: list[Any]) -> None:
        while outbox:
            self.send(outbox.pop(0))

    def poll(self, now: float) -> Iterator[Any]:
        """What it has sent. Call this often: it also starts and restarts the process."""
        if not self._process or not self._link:
            if now >= self._not_before:
                self._start(now)
            return
        ended = not self._link.reader.is_alive()
        for message in self._link.received():
            self._heard = now
            if isinstance(message, Logged):
                log.log(message.level, "%s", message.text)
            elif isinstance(message, Handling):
                self._suspects.note(message)
            elif not isinstance(message, Beat):
                yield message
        if ended or now - self._heard > self._patience:
            log.warning("the %s %s; restarting it", self._name, "stopped" if ended else "hung")
            self._suspects.note_crash()
            self.stop()
            self._failures = 0 if now - self._started > _RECOVERED else self._failures
            self._not_before = now + _BACK_OFF[min(self._failures, len(_BACK_OFF) - 1)]
            self._failures += 1

    def _start(self, now: float) -> None:
        serving = f"import {__name__} as p; p.serve('{self._name}')"
        self._process = system.start_worker(["-c", serving], _ENVIRONMENT)
        assert self._process.stdin and self._process.stdout
        self._link = Link(self._process.stdout, self._process.stdin, lambda: None)
        self._link.send((self._arguments(), self._suspects))
        self._started = self._heard = now
        self.starts += 1

    def stop(self) -> None:
        """Nothing a child holds depends on a tidy end, so it is simply killed."""
        if self._process and self._link:
            self._process.kill()
            self._link.send(None)
            threading.Thread(target=self._process.wait, daemon=True).start()
        self._process = self._link = None
        self._suspects.in_hand.clear()


class _Forward(logging.Handler):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link

    def emit(self, record: logging.LogRecord) -> None:
        self._link.send(Logged(record.levelno, self.format(record)))


def serve(name: str) -> None:
    """The child's side."""
    faulthandler.enable()
    inward, outward = system.take_standard_streams()
    module = import_module(f"exhibit.live.{name}")
    link = Link(inward, outward, lambda: os._exit(0))
    log.addHandler(_Forward(link))
    log.setLevel(logging.INFO)
    try:
        arguments, link.suspects = link.take()
        module.run(link, *arguments)
    except Exception:
        log.error("the %s failed:\n%s", name, traceback.format_exc())
    link.flush()
    os._exit(0)
