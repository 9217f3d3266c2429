"""Runs a visitor's client in a pseudo-terminal.

It is not the client's controlling terminal, so no key can suspend the client or signal it.
"""

import asyncio
import os
import re
import signal
import site
import subprocess
import sys
import tempfile
import termios
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from brg_engine.errors import InputError
from brg_server.ssh.limits import fitted
from brg_server.ssh.ticket import SHOWN_OUT, Ticket

_GRACE = 5  # seconds for a client to leave by itself
_CHUNK = 65536
# All that a client gets of the server's environment: the time zone, and what Python needs to start.
_INHERITED = ("TZ", "LD_LIBRARY_PATH", "PYTHONHOME", "PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
_TRUE_COLOR = re.compile(r"alacritty|contour|foot|ghostty|kitty|wezterm|-direct")


def check_terminal(kind: str | None) -> str:
    """Raises InputError unless the game can be drawn on a terminal with this TERM."""
    if kind is None:
        raise InputError("the game needs a terminal; run ssh from one, or with -t")
    if kind in ("dumb", "unknown") or not re.fullmatch(r"[A-Za-z0-9][\w.+-]{0,63}", kind, re.ASCII):
        raise InputError(f"the game cannot draw on a TERM of {kind!r:.40}; try TERM=xterm-256color")
    return kind


def environment(home: Path, kind: str) -> dict[str, str]:
    """SSH does not pass COLORTERM on, so true color is known only by the terminal's name."""
    return {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
        "BRG_HOME": str(home),
        "HOME": str(home),
        "PYTHONUSERBASE": site.getuserbase(),  # which Python would look for under HOME
        "PYTHONUTF8": "1",
        "TERM": kind,
        "COLORTERM": "truecolor" if _TRUE_COLOR.search(kind) else "",
        "TEXTUAL_COLOR_SYSTEM": "truecolor",  # or Settings could not choose a richer palette
    }


class LastWords(NamedTuple):
    text: str
    is_fault: bool  # and so for the host's log only


class Terminal:
    """Runs the module `client`, or raises OSError. `show` gets what it draws. Await `ended`."""

    def __init__(
        self,
        client: str,
        ticket: Ticket,
        home: Path,
        kind: str,
        size: tuple[int, int],
        show: Callable[[bytes], None],
    ) -> None:
        self._show = show
        self._loop = asyncio.get_running_loop()
        self._closed = asyncio.Event()
        self._deadline: asyncio.TimerHandle | None = None
        words = msgspec.json.encode(ticket).decode()
        with ExitStack() as files, ExitStack() as theirs:
            self._errors = files.enter_context(tempfile.TemporaryFile(dir=home))
            self._master, slave = os.openpty()
            files.callback(os.close, self._master)
            theirs.callback(os.close, slave)
            _prepare(slave, size)
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", client, words],
                stdin=slave,
                stdout=slave,
                stderr=self._errors,  # a traceback is no business of the visitor's
                cwd=home,
                env=environment(home, kind),
                start_new_session=True,
            )
            self._files = files.pop_all()
        os.set_blocking(self._master, False)
        self.resume()

    def press(self, keys: bytes) -> None:
        """Keys that the client has no room for are dropped, as at a real terminal."""
        with suppress(OSError):
            os.write(self._master, keys)

    def resize(self, size: tuple[int, int]) -> None:
        termios.tcsetwinsize(self._master, fitted(*size)[::-1])
        self._process.send_signal(signal.SIGWINCH)

    def pause(self) -> None:
        """The client then waits, so that a slow line fills no buffer here."""
        if not self._deadline:
            self._loop.remove_reader(self._master)

    def resume(self) -> None:
        if not self._closed.is_set():
            self._loop.add_reader(self._master, self._read)

    def stop(self) -> None:
        if not self._deadline:
            self._deadline = self._loop.call_later(_GRACE, self._process.kill)
            self._process.terminate()
            self.resume()

    async def ended(self) -> LastWords | None:
        """Waits for the client to end. It has no last words if it was quit or stopped."""
        with self._files:
            try:
                await self._closed.wait()
                status = await asyncio.to_thread(self._process.wait)
            finally:
                self._loop.remove_reader(self._master)
                self._process.kill()
            if self._deadline:
                self._deadline.cancel()
            if self._deadline or not status:
                return None
            self._errors.seek(0)
            words = self._errors.read().decode(errors="replace").strip()
            line = words.rpartition("\n")[2][:200] or f"exit status {status}"
            return LastWords(line, is_fault=status != SHOWN_OUT)

    def _read(self) -> None:
        try:
            data = os.read(self._master, _CHUNK)
        except BlockingIOError:
            return
        except OSError:  # how Linux says that the other end has closed
            data = b""
        if data:
            self._show(data)
        else:
            self._loop.remove_reader(self._master)
            self._closed.set()


def _prepare(terminal: int, size: tuple[int, int]) -> None:
    """Keys that are pressed while the client is starting are not echoed, and stop nothing."""
    modes = termios.tcgetattr(terminal)
    modes[0] &= ~termios.IXON
    modes[3] &= ~(termios.ECHO | termios.ISIG)
    termios.tcsetattr(terminal, termios.TCSANOW, modes)
    termios.tcsetwinsize(terminal, fitted(*size)[::-1])
