"""`brg campaign`, as real processes."""

import pytest

from brg_lab.campaign.saving import read_run
from tests.lab.test_campaign import resumed
from tests.support.client import remember
from tests.support.processes import BRG, Terminal, brg, brg_json, one_line_error


def test_a_bot_plays_whole_runs():
    flags = ("--bot", "idle", "--runs", 2, "--jobs", 1, "--seed", 3, "--difficulty", "Hard")
    played = brg_json("campaign", *flags)
    assert (played["runs"], played["won"], sum(played["lost_at"])) == (2, 0, 2)


@pytest.mark.parametrize(
    ("flags", "problem"),
    [
        (("--runs", 3), "add --bot"),
        (("--bot", "vetran"), "veteran"),
        (("--daily", "--seed", 1), "--daily is a seed"),
    ],
)
def test_a_mistake_gets_one_line(flags, problem):
    assert problem in one_line_error(brg("campaign", *flags))


def test_a_run_that_is_killed_in_a_battle_goes_on_from_the_same_phase(home):
    remember(animation=0)
    command = (*BRG, "campaign", "--bind", "127.0.0.1")
    with Terminal(*command, "--seed", 7) as terminal:
        terminal.wait_for("> New run")
        terminal.press("\r")
        terminal.wait_for("> Patrol")
        terminal.press("\r")
        for unit in "123":
            terminal.wait_for(f"[{unit}]")
            terminal.press("a\r")
        terminal.wait_until(lambda: " Turn 2 " in terminal.text or "Fire at" in terminal.text)
    stood = resumed(run := read_run(home), "You").match  # leaving the block killed it outright
    with Terminal(*command) as terminal:
        terminal.wait_for("> Continue")
        terminal.press("\r")
        terminal.wait_for(f" Turn {stood.turn} ")
        terminal.wait_for(run.squad[0].name)
    phases = read_run(home).engagement.phases
    assert phases and phases == run.engagement.phases
