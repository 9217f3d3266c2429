"""However `brg` is stopped, users' bots and their children stop too."""

import signal
import time
from contextlib import suppress

import psutil
import pytest

from tests.support.processes import PATIENCE, _heed_signals, is_alive, running, serving

PYTHON = """
import subprocess
subprocess.Popen(["sleep", "600"])
def plan_motion(bot, unit, view):
    while True: pass
"""
PROGRAM = """exec:sh -c 'trap "" TERM; sleep 600 & wait'"""
SLOW = "--bot-timeout=600"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def sleepers(process):
    with suppress(psutil.NoSuchProcess):
        return sum(child.name() == "sleep" for child in process.children(recursive=True))


def stop(run, name, bots):
    """Once that many bots have each started a child."""
    process = psutil.Process(run.pid)
    wait_until(lambda: sleepers(process) == bots)
    family = process.children(recursive=True)
    run.send_signal(getattr(signal, name))
    assert "Traceback" not in run.communicate(timeout=PATIENCE)[1]
    wait_until(lambda: not any(map(is_alive, family)))


@pytest.mark.parametrize(
    ("name", "bots", "command"),
    [
        ("SIGTERM", 1, ("match", PROGRAM, "auto", SLOW)),
        ("SIGHUP", 2, ("tournament", "mine.py", "auto", "--jobs=2", SLOW)),
        ("SIGINT", 2, ("match", PROGRAM, "auto", "--games=20", "--jobs=2", SLOW)),
        ("SIGKILL", 1, ("match", "mine.py", "auto", SLOW)),
    ],
)
def test_a_signal_leaves_nothing_running(tmp_path, name, bots, command):
    (tmp_path / "mine.py").write_text(PYTHON)
    with running(*command, cwd=tmp_path, preexec_fn=_heed_signals) as run:
        stop(run, name, bots)


def test_a_signal_to_a_seat_or_to_a_server_ends_its_bots(tmp_path):
    (tmp_path / "mine.py").write_text(PYTHON)
    with serving("--bots=2:mine.py", "--clock=0", cwd=tmp_path) as (server, address):
        with running("auto", address, "--bot", PROGRAM, SLOW) as seat:
            stop(seat, "SIGTERM", 1)
        stop(server, "SIGTERM", 1)
