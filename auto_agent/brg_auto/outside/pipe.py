"""A child process that is asked a line and answers a line, within a time."""

import atexit
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Full, Queue, SimpleQueue

MAX_LINE = 2**20  # bytes

_BACKLOG = 16  # lines; a child that prints more than this unasked is left waiting
_PARTING = 0.5  # seconds in which to leave by itself


class Stalled(Exception):
    pass


class Ended(Exception):
    pass


class Pipe:
    """Threads do the reading and the writing, since a child may block either."""

    def __init__(self, command: Sequence[str]) -> None:
        """Raises OSError."""
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True
        )
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: Queue[bytes] = Queue(_BACKLOG)
        self._closed = False
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()
        _open.add(self)

    def ask(self, line: bytes, seconds: float) -> bytes:
        self._questions.put(line + b"\n")
        try:
            answer = self._answers.get(timeout=seconds)
        except Empty:
            raise Stalled from None
        if not answer:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_PARTING)
            status = self._process.poll()
            raise Ended("closed its output" if status is None else f"exited with status {status}")
        return answer

    def discard_lines(self, seconds: float) -> None:
        """Drops what was printed out of turn, so that it is not taken for the next answer."""
        with suppress(Empty):
            for _ in range(4 * _BACKLOG):
                if not self._answers.get(timeout=seconds):
                    self._answers.put(b"")
                    return

    def close(self, *, at_once: bool = False) -> None:
        """Ends the child, and whatever it started."""
        _open.discard(self)
        self._closed = True
        self._questions.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0 if at_once else _PARTING)
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.kill()
        self._process.wait()

    def _write(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as stdin:
            while line := self._questions.get():
                stdin.write(line)
                stdin.flush()

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stdout:
            line = b"\n"
            while line and not self._closed:
                line = stdout.readline(MAX_LINE)
                while (line.strip() or not line) and not self._closed:
                    with suppress(Full):
                        self._answers.put(line, timeout=_PARTING)
                        break


_open: set[Pipe] = set()


@atexit.register
def close_all() -> None:
    """For a process that is ending: a child in an endless loop would not notice."""
    for pipe in list(_open):
        pipe.close(at_once=True)
