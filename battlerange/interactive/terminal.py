"""Puts the terminal back even if the client is killed outright, which no handler can catch.

Run as a script, this file is the watcher. It imports nothing of the game, so it starts at once.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

# Mouse, focus, paste and resize reports off; the keyboard, wrapping, cursor and main screen back.
_RESET = (
    "\x1b[?1000l\x1b[?1003l\x1b[?1006l\x1b[?1015l\x1b[?1016l\x1b[?1004l\x1b[?2004l\x1b[?2048l"
    "\x1b[<u\x1b[?2026l\x1b[?7h\x1b[0m\x1b[?25h\x1b[?1049l"
)


@contextmanager
def guarded_terminal() -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    terminal = sys.stdout.fileno()
    with subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
    ) as watcher:
        assert watcher.stdin is not None and watcher.stdout is not None
        watcher.stdout.read(1)  # it has noted the terminal's settings
        try:
            yield
        finally:
            with suppress(OSError):
                os.write(watcher.stdin.fileno(), b".")


def _watch() -> None:
    import termios

    settings = termios.tcgetattr(2)
    os.write(1, b".")
    if os.read(0, 1):
        return
    with suppress(OSError, termios.error):
        os.write(2, _RESET.encode())
        # A shell may have taken the terminal back already. Only the game turns Ctrl-C off.
        if not termios.tcgetattr(2)[3] & termios.ISIG:
            termios.tcsetattr(2, termios.TCSAFLUSH, settings)


if __name__ == "__main__":
    _watch()
