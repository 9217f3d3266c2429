"""Matches that a release played come out the same today, and those it left unfinished go on."""

import gzip
import json
import shutil
import sqlite3
import time
from contextlib import closing

import pytest

import battlerange
from tests.promises.outputs import SAMPLES
from tests.promises.standard import is_standard, opened, played_under
from tests.support.processes import BRG, Terminal, brg, brg_json, serving

MODES = ("elimination", "domination", "hill", "statue", "assault", "rocket", "gauntlet")
MATCHES = sorted(SAMPLES.parent.glob("*/matches/*.brg"))


@pytest.fixture(scope="module")
def standard(tmp_path_factory):
    """Today's default rules, as `play_match` records them."""
    path = tmp_path_factory.mktemp("standard") / "today.brg"
    battlerange.play_match("auto", "idle", map="arena", seed=1, replay=path)
    return played_under(path)


def test_the_standard_rules_keep_their_numbers_and_are_the_default_of_play_match(standard):
    assert is_standard(standard)


def test_there_is_a_stored_match_of_every_mode():
    assert {opened(path)["setup"]["mode"] for path in MATCHES} >= set(MODES)


@pytest.mark.parametrize("path", MATCHES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_a_stored_match_verifies_and_todays_standard_rules_play_it_alike(path, standard, tmp_path):
    """So a new mechanic that is switched on in `standard` fails here, as a changed number does."""
    replay, copies = opened(path), [path]
    if replay["setup"]["rules"] != standard:
        replay["setup"]["rules"] = standard
        copies.append(tmp_path / "today.brg")
        copies[-1].write_bytes(gzip.compress(json.dumps(replay).encode()))
    for copy in copies:
        told = brg_json("replay", "--verify", copy)
        assert (told["verified"], told["finished"]) == (True, True)


def test_a_match_whose_server_was_killed_goes_on_to_its_end(home, tmp_path):
    shutil.copytree(SAMPLES / "killed" / "player", home)
    data, evidence = (shutil.copytree(SAMPLES / "killed" / "server", tmp_path / n) for n in "ab")
    with serving("--data", data, "--once") as (server, address):
        returned = brg("auto", address, "--name=Red", "--team=1")
        events = [json.loads(line) for line in server.stdout]
    assert (returned.returncode, events[0]["turn"], events[-1]["event"]) == (0, 13, "result")
    assert_goes_on_from(evidence / "journal.sqlite", events[-1]["replay"])


def test_a_saved_solo_game_is_continued_from_the_menu_to_its_end(home):
    shutil.copytree(SAMPLES / "saved", home)
    evidence = shutil.copy(next(home.glob("solo/*/journal.sqlite")), home / "evidence")
    with Terminal(*BRG, "--bind=127.0.0.1") as terminal:
        terminal.wait_for("Continue")
        terminal.press("\r")
        terminal.wait_for("Turn 18")
        pressed = time.monotonic()

        def is_over():
            """The player holds still, with a press of Enter now and then."""
            nonlocal pressed
            if time.monotonic() - pressed > 0.8:
                pressed = time.monotonic()
                terminal.press("\r")
            return any(home.glob("replays/*.brg"))

        terminal.wait_until(is_over)
    assert_goes_on_from(evidence, next(home.glob("replays/*.brg")))


def assert_goes_on_from(journal, replay):
    with closing(sqlite3.connect(journal)) as database:
        stored = [found for (found,) in database.execute("SELECT hash FROM phases ORDER BY step")]
    frames = opened(replay)["frames"]
    assert stored and [frame["after"]["hash"] for frame in frames[: len(stored)]] == stored
    told = brg_json("replay", "--verify", replay)
    assert (told["verified"], told["finished"]) == (True, True)
