"""Starts child processes, and sees that none outlives the process that started it."""

import asyncio
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from brg_auto.outside.groups import own_group

_PATIENCE = 10  # seconds for a child to leave by itself


class Children:
    """Each child watches its stdin, which the system closes however this process ends."""

    def __init__(self, log: Path | None = None) -> None:
        self._log = log  # for their stderr, which is otherwise dropped
        self._running: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for child in self._running:
            _let_go(child)
        for child in self._running:
            try:
                child.wait(_PATIENCE)
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()

    def reap(self) -> int:
        """Forgets the children that have ended, and counts the rest."""
        for child in [child for child in self._running if child.poll() is not None]:
            _let_go(child)
            self._running.remove(child)
        return len(self._running)

    def start(
        self, *arguments: str, secrets: Mapping[str, str] | None = None, piped: bool = False
    ) -> subprocess.Popen[bytes]:
        """Runs `brg`. Secrets go in its environment, since anyone can read a command line."""
        environment = {k: v for k, v in os.environ.items() if k == "BRG_HOME" or k[:4] != "BRG_"}
        with (self._log or Path(os.devnull)).open("ab") as log:
            # Popen, because Windows' selector loop has no asyncio subprocesses. -P keeps a file
            # in the user's folder from standing in for a library.
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "battlerange", *arguments, "--child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE if piped else subprocess.DEVNULL,
                stderr=log,
                env=environment | dict(secrets or {}),
                **own_group(sys.platform),  # Ctrl-C is for the parent to handle
            )
        self._running.append(child)
        return child

    def failure(self) -> str | None:
        """The last words of the children, if one has failed."""
        if not any(child.poll() for child in self._running):
            return None
        words = self._log.read_text(errors="replace").strip() if self._log else ""
        return words.rpartition("\n")[2].removeprefix("brg: ") or "a helper process was killed"


def _let_go(child: subprocess.Popen[bytes]) -> None:
    assert child.stdin is not None
    child.stdin.close()


@contextmanager
def unwinding_at_signals() -> Iterator[None]:
    """A signal to end raises an exception, as Ctrl-C does, so that every `finally` is run."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    before = {n: signal.signal(n, leave) for n in ending_signals() if n != signal.SIGINT}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def ending_signals() -> list[int]:
    """The signals to end that this system has, less any that is ignored, as under nohup."""
    numbers = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP")]
    return [n for n in numbers if n and signal.getsignal(n) is not signal.SIG_IGN]


def on_shutdown(stop: Callable[[], object], *, child: bool = False) -> None:
    """Calls `stop` on the running loop at a signal to end or, in a child, when the parent ends."""
    loop = asyncio.get_running_loop()

    def request(*_: object) -> None:
        with suppress(RuntimeError):  # the loop has already closed
            loop.call_soon_threadsafe(stop)

    for number in ending_signals():
        signal.signal(number, request)

    def watch_parent() -> None:
        while os.read(0, 1024):
            pass
        request()

    if child:
        threading.Thread(target=watch_parent, daemon=True).start()
