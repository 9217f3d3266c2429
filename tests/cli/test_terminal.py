"""The client in a real pseudo-terminal that misbehaves, or with signals at awkward moments."""

import os
import signal
import socket
import termios

import pytest

from tests.cli.test_play import is_sane
from tests.maps.test_files import SAMPLES
from tests.support.client import remember
from tests.support.processes import BRG, Terminal, is_alive

MENU = (*BRG, "--bind", "127.0.0.1")
LESSON = (*BRG, "tutorial", 1, "--bind", "127.0.0.1")


def test_a_lesson_plays_with_stderr_in_a_file_and_through_bytes_that_are_not_utf8(tmp_path):
    remember(animation=0)
    with Terminal("sh", "-c", 'exec "$@" 2>log', "sh", *LESSON, cwd=tmp_path) as terminal:
        terminal.wait_for("Turn 1")
        terminal.press(b"\xe9")
        terminal.press(b"\xff\x80\xe2\x82\r")
        terminal.wait_for("Turn 2")
        terminal.press(b"\xe9Q")
        terminal.wait_for("Leave this lesson")
    assert (tmp_path / "log").read_text() == ""


@pytest.mark.parametrize(
    ("script", "command", "reason"),
    [
        ('"$@" >log', LESSON, "needs a terminal"),
        ('"$@" </dev/null', MENU, "needs a terminal"),
        ('TERM=dumb "$@"', (*BRG, "replay", SAMPLES / "replay.brg"), "TERM is dumb"),
    ],
)
def test_with_no_terminal_to_draw_on_one_line_says_so(script, command, reason, tmp_path):
    with Terminal("sh", "-c", script, "sh", *command, cwd=tmp_path) as terminal:
        terminal.wait_for("exit status")
        assert reason in terminal.text
        assert b"\x1b" not in terminal.output


def test_a_signal_while_the_menu_waits_for_a_server_that_does_not_answer_ends_the_client():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        remember(address=f"127.0.0.1:{silent.getsockname()[1]}")
        silent.settimeout(60)
        with Terminal(*MENU) as terminal:
            terminal.choose("Join")
            for awaited, keys in (("Type an", "\r"), ("HOST", "\r")):
                terminal.wait_for(awaited)
                terminal.press(keys)
            terminal.wait_for("One moment")
            with silent.accept()[0]:
                terminal.processes()[0].terminate()
                terminal.wait_for("exit status")
            assert is_sane(terminal)


def test_a_signal_ends_a_client_that_is_stuck_writing_to_its_terminal():
    with Terminal(*LESSON) as terminal:
        terminal.wait_for("Turn 1")
        client = terminal.processes()[0]
        device = os.open(client.terminal(), os.O_RDWR | os.O_NOCTTY)
        termios.tcflow(device, termios.TCOOFF)
        client.send_signal(signal.SIGTERM)
        terminal.wait_until(lambda: not is_alive(client))
        termios.tcflow(device, termios.TCOON)
        os.close(device)
        terminal.wait_until(lambda: is_sane(terminal))
