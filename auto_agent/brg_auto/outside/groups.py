"""Process groups, by which a bot is ended together with whatever it started.

Run as a program, this is the warden. It is told of each group, and ends those that are left when
its input closes, which happens even if its parent is killed outright.
"""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from typing import Any

PARTING = 0.5  # seconds in which to leave, after each request to

_CREATE_NEW_PROCESS_GROUP = 0x200  # which `subprocess` names only on Windows


def own_group(platform: str) -> dict[str, Any]:
    """Popen's arguments for a child that Ctrl-C does not reach."""
    if platform == "win32":
        return {"creationflags": _CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def terminate(leader: int) -> None:
    """Windows has no gentle way, and can find a process's children only while it lives."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True)
    else:
        with suppress(OSError):
            os.killpg(leader, signal.SIGTERM)


def kill(leader: int) -> None:
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def tell_warden(leader: int, *, alive: bool) -> None:
    with suppress(OSError):  # the match goes on, even if the warden has been killed
        if orders := _warden().stdin:
            orders.write(b"%d\n" % (leader if alive else -leader))


def dismiss_warden() -> None:
    if _warden.cache_info().currsize:
        with suppress(subprocess.TimeoutExpired):
            _warden().communicate(timeout=PARTING)  # which closes its input
        _warden.cache_clear()


@cache
def _warden() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        bufsize=0,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **own_group(sys.platform),
    )


def _keep_watch() -> None:
    leaders: set[int] = set()
    for number in map(int, sys.stdin):
        if number > 0:
            leaders.add(number)
        else:
            leaders.discard(-number)
    for end in (terminate, kill) if leaders else ():
        time.sleep(PARTING)
        for leader in leaders:
            end(leader)


if __name__ == "__main__":
    _keep_watch()
