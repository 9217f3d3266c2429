"""A child process that is asked a line and answers a line, within a time."""

import atexit
import os
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from queue import Empty, Full, Queue, SimpleQueue

from brg_auto.outside import groups
from brg_engine.types.orders import FaultKind

MAX_LINE = 2**20  # bytes

_BACKLOG = 16  # lines; a child that prints more than this unasked is left waiting

_drops_stderr = ContextVar("drops_stderr", default=False)


@contextmanager
def dropping_stderr() -> Iterator[None]:
    """Whatever a child that is started meanwhile writes to stderr is dropped."""
    token = _drops_stderr.set(True)
    try:
        yield
    finally:
        _drops_stderr.reset(token)


class Fault(Exception):
    """Its message completes "the bot ...", and may go on with a traceback."""

    def __init__(self, message: str, kind: FaultKind = FaultKind.ERROR, refused: str = "") -> None:
        super().__init__(message)
        self.kind, self.refused = kind, refused


class Pipe:
    """Threads do the reading and the writing, since a child may block either."""

    def __init__(self, command: Sequence[str], folder: Path | None = None) -> None:
        """Raises OSError."""
        self._questions: SimpleQueue[bytes] = SimpleQueue()
        self._answers: Queue[bytes] = Queue(_BACKLOG)
        self._closed = False
        self._closing = threading.Lock()
        with starting:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL if _drops_stderr.get() else None,
                env=os.environ | {"PYTHONHASHSEED": "0"},  # a set's order is the same in every run
                **groups.own_group(sys.platform),
            )
            _open.add(self)
            groups.tell_warden(self._process.pid, alive=True)
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()

    def ask(self, line: bytes, seconds: float) -> bytes:
        """Raises Fault, or Empty if the time runs out."""
        self._questions.put(line + b"\n")
        if answer := self._answers.get(timeout=seconds):
            return answer
        if self._closed:  # by another thread, which may be ending this whole process
            with starting:
                raise Fault("was stopped")
        if self._exits_within(groups.PARTING):
            raise Fault(f"exited with status {self._process.returncode}")
        raise Fault("closed its output")

    def discard_lines(self, seconds: float) -> None:
        """Drops what was printed out of turn, so that it is not taken for the next answer."""
        with suppress(Empty):
            for _ in range(4 * _BACKLOG):
                if not self._answers.get(timeout=seconds):
                    self._answers.put(b"")
                    return

    def hang_up(self) -> None:
        """Closes the child's input, which asks it to exit, and wakes whoever waits for it."""
        self._closed = True
        self._questions.put(b"")
        with suppress(Full):
            self._answers.put_nowait(b"")

    def close(self, seconds: float = groups.PARTING) -> bool:
        """Ends the child and whatever it started. Returns whether it left in time by itself."""
        with self._closing:
            if self not in _open:
                return True
            self.hang_up()
            if not (left := self._exits_within(seconds)):
                groups.terminate(self._process.pid)
                self._exits_within(groups.PARTING)
            groups.kill(self._process.pid)
            self._process.kill()
            self._process.wait()
            groups.tell_warden(self._process.pid, alive=False)
            _open.discard(self)
            return left

    def _exits_within(self, seconds: float) -> bool:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        return self._process.returncode is not None

    def _write(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as stdin:
            while line := self._questions.get():
                stdin.write(line)
                stdin.flush()

    def _read(self) -> None:
        """It reads on to the end, so that a child's parting words do not break its pipe."""
        assert self._process.stdout is not None
        with self._process.stdout as stdout:
            line = b"\n"
            while line:
                line = stdout.readline(MAX_LINE)
                while (line.strip() or not line) and not self._closed:
                    with suppress(Full):
                        self._answers.put(line, timeout=groups.PARTING)
                        break


_open: set[Pipe] = set()
starting = threading.Lock()  # no child starts while this is held


@atexit.register
def close_all() -> None:
    """For a process that is ending: a child in an endless loop would not notice."""
    pipes = list(_open)
    for pipe in pipes:
        pipe.hang_up()
    for pipe in pipes:
        pipe.close()
    groups.dismiss_warden()
