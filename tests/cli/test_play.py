import re
import signal
import termios

import pytest

from brg_lab.verify import first_difference
from brg_protocol.replay import read_replay
from tests.support.effort import usually
from tests.support.processes import BRG, Terminal, brg, is_alive, one_line_error, serving


def is_sane(terminal):
    modes = termios.tcgetattr(terminal.shell.child_fd)[3]
    wanted = termios.ECHO | termios.ICANON | termios.ISIG
    undone = all(
        terminal.output.rfind(off) > terminal.output.rfind(on) > -1
        for on, off in (
            (b"\x1b[?1049h", b"\x1b[?1049l"),  # the second screen
            (b"\x1b[?1003h", b"\x1b[?1003l"),  # mouse reports
            (b"\x1b[?25l", b"\x1b[?25h"),  # the hidden cursor
        )
    )
    return modes & wanted == wanted and undone


ENDINGS = ["qy", "\x03", "SIGHUP", "SIGKILL", *usually([], ["SIGINT", "SIGTERM"])]  # as SIGHUP


@pytest.mark.parametrize("ending", ENDINGS)
def test_however_play_ends_it_leaves_no_process_a_sane_terminal_and_a_replay(ending, home):
    allies = 2 if ending == "qy" else 0  # theirs is one more process to start
    with Terminal(*BRG, "play", "--seed", 1, "--allies", allies) as terminal:
        terminal.wait_for("Turn 1")
        terminal.press("\r")
        terminal.wait_for("Turn 2")
        processes = terminal.processes()
        commands = [" ".join(process.cmdline()) for process in processes]
        running = [sum(f" {c} " in line for line in commands) for c in ("serve", "auto")]
        assert running == [1, 1 + bool(allies)]
        bound = {c.laddr.ip for process in processes for c in process.net_connections()}
        assert bound == {"127.0.0.1"}
        if ending.startswith("SIG"):
            processes[0].send_signal(getattr(signal, ending))
        else:
            terminal.press(ending[0])
            if ending[1:]:
                terminal.wait_for("Leave this battle")
                terminal.press(ending[1:])
        terminal.wait_until(lambda: not any(map(is_alive, processes)) and is_sane(terminal))
        terminal.wait_until(lambda: b"exit status" in terminal.output)
        assert b"Traceback" not in terminal.output
        assert (b"exit status 0" in terminal.output) == (ending != "SIGKILL")
    (replay,) = home.rglob("*.brg")
    assert first_difference(read_replay(replay)) is None


def test_with_no_color_the_map_is_drawn_in_the_terminals_own(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with Terminal(*BRG, "play") as terminal:
        terminal.wait_for("1→+")
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        assert any(cell.data == "1" and cell.reverse for cell in cells)


def test_two_games_run_at_once():
    play = *BRG, "play", "--units", 1
    with Terminal(*play) as one, Terminal(*play, "--map", "TOWN") as other:
        for terminal in (one, other):
            terminal.wait_for("Turn 1")
        for terminal in (one, other):
            terminal.press("\r")
            terminal.wait_for("Turn 2")


def test_a_helper_that_dies_ends_the_game_with_a_message():
    with Terminal(*BRG, "play") as terminal:
        terminal.wait_for("Turn 1")
        processes = terminal.processes()
        next(process for process in processes if "serve" in process.cmdline()).kill()
        terminal.wait_for("exit status 1")
        assert "brg: a helper process was killed" in terminal.text
        terminal.wait_until(lambda: not any(map(is_alive, processes)))


def test_join_waits_for_the_seats_to_fill_and_then_plays():
    with (
        serving() as (_, address),
        Terminal(*BRG, "join", address, "--name", "Red", "--team", 1) as red,
    ):
        red.wait_for("waiting for 1 more")
        with Terminal(*BRG, "join", address, "--name", "Blue", "--design", "Raider") as blue:
            blue.wait_for("1← Raider")
            red.wait_for("1→ Lancer")
            red.press("\r")
            red.wait_for("waiting for Blue")


def test_play_needs_a_terminal():
    assert "needs a terminal" in one_line_error(brg("play"))


def test_a_solo_game_that_was_quit_goes_on_from_the_menu(home):
    with Terminal(*BRG, "play", "--design", "raider", "--map", "town", "--name", "Red") as terminal:
        for turn in (1, 2):
            terminal.wait_for(f"Turn {turn}")
            terminal.press("\r" if turn == 1 else "\x03")
        terminal.wait_until(lambda: b"The game is saved" in terminal.output)
    with Terminal(*BRG, "--bind", "127.0.0.1") as terminal:
        terminal.wait_for("Raider, Market Town")
        terminal.press("\r")
        terminal.wait_for("Turn 2")
        terminal.wait_for("Raider")
        terminal.press("\r")
        terminal.wait_until(lambda: "Turn 3" in terminal.text or "Turn 2  FIRE" in terminal.text)


def test_the_menu_and_its_battles_share_one_stay_on_the_second_screen():
    solo = [("Turn 1", "q"), ("Leave this battle", "y")]
    fresh = [("Set up a battle", "\r"), *solo]
    hosted = [("A password", "\r"), ("Friends choose Join", "q"), ("New match", "q")]
    with Terminal(*BRG, "--bind", "127.0.0.1") as terminal:
        for row, steps in (("Play", fresh), ("Continue", solo), ("Host", hosted)):
            terminal.wait_for("Seal your orders")
            terminal.choose(row)
            for awaited, keys in steps:
                terminal.wait_for(awaited)
                terminal.press(keys)
            terminal.wait_until(lambda: re.search("> Continue|You are the host", terminal.text))
            if "You are the host" in terminal.text:  # the server still lists the empty lobby
                terminal.press("y")
            terminal.wait_for("> Continue")
            assert not any("serve" in process.cmdline() for process in terminal.processes())
        assert [terminal.output.count(b"\x1b[?1049" + end) for end in (b"h", b"l")] == [1, 0]
        terminal.press("q")
        terminal.wait_for("exit status 0")
        assert terminal.output.rpartition(b"\x1b[?1049l")[2].count(b"The game is saved") == 2
        assert is_sane(terminal)


@pytest.mark.parametrize("moment", ["One moment", "Turn 1"])
def test_ctrl_c_in_a_game_from_the_menu_leaves_no_process(moment):
    with Terminal(*BRG, "--bind", "127.0.0.1") as terminal:
        terminal.choose("Play")
        terminal.wait_for("> Start")
        terminal.press("\r")
        terminal.wait_until(lambda: moment.encode() in terminal.output)
        processes = terminal.processes()
        terminal.press("\x03")
        terminal.wait_for("exit status 0")
        assert not any(map(is_alive, processes)) and is_sane(terminal)
        assert b"The game is saved" in terminal.output or moment != "Turn 1"


def test_a_host_and_a_guest_go_from_their_menus_to_a_match(monkeypatch, tmp_path):
    def menu(name):
        monkeypatch.setenv("BRG_HOME", str(tmp_path / name))
        monkeypatch.setenv("LOGNAME", name)
        return Terminal(*BRG, "--bind", "127.0.0.1")

    def answer(terminal, *steps):
        for awaited, keys in steps:
            terminal.wait_for(awaited)
            terminal.press(keys)

    up = "\x1b[A"
    with menu("Red") as host, menu("Blue") as guest:
        host.choose("Host")
        answer(host, ("A password", "fish\r"))
        host.wait_for("brg join 127.0.0.1:")
        address = host.text.split("brg join ")[1].split()[0]
        guest.choose("Join")
        answer(guest, ("Type an address", "\r"), ("HOST:PORT", f"{address}\r"))
        answer(guest, ("needs a password", "fish\r"), ("1 of 8 seats", "\r"))
        answer(host, ("Remove", up), ("> Start", "\r"))
        answer(guest, ("press r when you are ready", "r"), ("Turn 1", "\r"))
        guest.wait_for("waiting for Red")


def test_a_game_that_cannot_start_says_why_and_is_not_saved(home, tmp_path):
    rows = "\n".join(["." + "~" * 14 + "."] + ["~" * 16] * 15)
    starts = "[[start]]\nteam = 1\nx = 0\ny = 0\n[[start]]\nteam = 2\nx = 15\ny = 0"
    (tmp_path / "rocks.toml").write_text(
        f"format = 1\nname = 'Rocks'\nterrain = '''\n{rows}'''\n{starts}"
    )
    with Terminal(*BRG, "play", "--map", tmp_path / "rocks.toml") as terminal:
        terminal.wait_for("exit status")
        assert "Rocks has no room for 3 units" in terminal.text
    assert not list(home.glob("solo/*"))
