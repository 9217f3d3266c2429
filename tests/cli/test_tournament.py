import csv
import json
import subprocess
import sys

import pytest

from brg_protocol.replay import read_replay
from tests.maps.test_files import SAMPLES
from tests.support.processes import BRG, Terminal, brg, brg_json, one_line_error, running


def test_standings_are_best_first_and_the_same_for_any_number_of_jobs(tmp_path):
    flags = "idle", "veteran", "auto:original", "--games=4", "--units=2", "--seed=1", "--map=arena"
    one = brg_json("tournament", *flags, "--jobs=1", "--csv", tmp_path / "table.csv")
    assert one == brg_json("tournament", *flags, "--jobs=2")
    assert [row["bot"] for row in one["standings"]] == ["veteran", "auto:original", "idle"]
    best, middle, worst = one["standings"]
    assert best["rating"] > middle["rating"] > worst["rating"]
    assert best["against"]["auto:original"] + middle["against"]["veteran"] == 1
    rows = list(csv.DictReader((tmp_path / "table.csv").open()))
    assert [float(row["score"]) for row in rows] == [row["score"] for row in one["standings"]]
    assert float(rows[0]["against idle"]) == best["against"]["idle"]


def test_a_terminal_gets_a_progress_bar_and_a_cross_table():
    with Terminal(*BRG, "tournament", "idle", "auto", "--games=60", "--jobs=1") as terminal:
        terminal.wait_for("60 games ━")
        terminal.wait_for("Rating       Score    1    2")


def test_a_bots_name_stays_text_in_the_csv(tmp_path):
    (tmp_path / "=1+1,x.toml").write_text((SAMPLES / "bot.toml").read_text())
    assert not brg(
        "tournament", "=1+1,x.toml", "idle", "--games=1", "--csv=t.csv", cwd=tmp_path
    ).stderr
    assert "'=1+1,x.toml" in [row["bot"] for row in csv.DictReader((tmp_path / "t.csv").open())]


def test_a_tournament_needs_two_different_bots():
    assert "2 to 64" in one_line_error(brg("tournament", "auto"))
    assert "named twice" in one_line_error(brg("tournament", "auto", "auto"))
    assert "did you mean veteran" in one_line_error(brg("tournament", "auto", "idle", "vetran"))


def test_lost_games_are_kept_and_a_second_run_overwrites_none(tmp_path):
    flags = (
        "auto:original",
        "auto:facing",
        "--games=6",
        "--seed=1",
        "--keep-losses",
        tmp_path / "lost",
    )
    lost = brg_json("match", *flags)["wins"][1]
    replays = [read_replay(path) for path in (tmp_path / "lost").iterdir()]
    assert 0 < len(replays) == lost
    assert {r.setup.seats[r.result.winner - 1].name for r in replays} == {"auto:facing"}
    brg_json("match", *flags)
    assert len(list((tmp_path / "lost").iterdir())) == 2 * lost


def test_a_bot_process_loads_neither_textual_nor_amqtt():
    flags = "--bind=127.0.0.1", "--port=0", "--once", "--json", "--bots=2:idle", "--map=arena"
    with running("serve", *flags) as server:
        address = f"127.0.0.1:{json.loads(server.stdout.readline())['port']}"
        command = [sys.executable, "-X", "importtime", *BRG[1:], "auto", address, "--bot=veteran"]
        imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "aiomqtt" in imports
    assert "textual" not in imports and "amqtt" not in imports


@pytest.mark.parametrize(
    "flags",
    [
        ("--designs=stalker", "--enemy-designs=gunner", "--games=3"),
        ("--mode=gauntlet", "--games=2"),
    ],
    ids=["two rosters", "gauntlet"],
)
def test_the_order_of_the_names_changes_nothing(flags):
    bots = ["auto", "auto:original", "idle"]
    forward, backward = (
        brg("tournament", *order, *flags, "--seed=1", "--json") for order in (bots, bots[::-1])
    )
    assert forward.returncode == 0 and forward.stdout == backward.stdout


def test_each_bot_takes_each_roster_in_turn():
    rosters = "--designs=stalker", "--enemy-designs=gunner"
    table = brg_json("tournament", "auto", "normal", *rosters, "--games=10", "--seed=1")
    assert all(0.3 <= row["score"] <= 0.7 for row in table["standings"])
