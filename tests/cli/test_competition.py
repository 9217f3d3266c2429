"""Competitions, faults, the time bank, the last view, and playing a game again."""

import json
import shutil
from pathlib import Path

import pytest

from brg_protocol.replay import read_replay
from tests.support.cluster import dask_cluster
from tests.support.processes import BRG, Terminal, brg, brg_json, brief, one_line_error

EXAMPLES = Path(__file__).parents[2] / "examples"
AUTO = "from battlerange import Auto\nclass Mine(Auto): pass\n"
CHEAT = """
from battlerange import Order, Shot
def plan_fire(bot, unit, view):
    return Order(unit.id, shots=[Shot(0, "Z")]) if view.turn == 1 else 1 / (view.turn - 2) and None
def on_result(bot, view):
    open(__file__ + ".log", "a").write(f"{view.result.turns} ")
"""
SLOW = "import time\ndef plan_motion(bot, unit, view): time.sleep(0.4 * (view.turn > 1))\n"


def write(folder, **files):
    for name, text in files.items():
        path = folder / name.replace("__", "/").replace("_", ".")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_a_competition_survives_broken_entries_and_resumes_from_a_torn_ledger(tmp_path):
    entries, out = tmp_path / "entries", tmp_path / "out"
    write(
        entries,
        ann__bot_py=AUTO,
        ann__entry_toml='roster = ["mortar"]',
        cy_js=(EXAMPLES / "charger.js").read_text(),
        lost_py="import no_such_library\n" + AUTO,
        thief__entry_toml='bot = "../ann/bot.py"',
        README_md="Not an entry",
    )
    flags = ("--entries", entries, "--out", out, "--games", 2, "--jobs", 1, *brief(tmp_path))
    first = brg_json("tournament", "easy", *flags)
    rows = {row["bot"]: row for row in first["standings"]}
    assert (
        "ModuleNotFoundError" in first["broken"]["lost"] and "outside" in first["broken"]["thief"]
    )
    assert [(rows[n]["games"], rows[n]["wins"]) for n in first["broken"]] == [(6, 0), (6, 0)]
    assert len(list(out.glob("replays/*"))) == 6 and rows["cy"]["games"] == 8
    for number in (1, 2):
        seats = read_replay(out / "replays" / f"ann--cy--{number}.brg").setup.seats
        assert next(seat for seat in seats if seat.name == "ann").designs[0].name == "Mortar"

    ledger = out / "results.jsonl"
    ledger.write_bytes(ledger.read_bytes()[:-50])
    assert brg_json("tournament", "easy", *flags) == first
    assert len(ledger.read_text().split("\n{")) == 7
    assert "broken" in (out / "standings.txt").read_text()
    assert "another --map" in one_line_error(brg("tournament", "easy", *flags, "--map", "arena"))


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_a_cluster_gives_the_same_standings(tmp_path):
    script = (EXAMPLES / "charger.js").read_text()
    write(tmp_path / "entries", ann_py=AUTO, cy__main_js=script, typo_py="def (")
    flags = ("--entries", tmp_path / "entries", "--games", 2, "--seed", 1, *brief(tmp_path, 8))
    with dask_cluster(tmp_path / "cluster") as (address, _):
        remote = brg_json("tournament", *flags, "--scheduler", address)
    assert remote == brg_json("tournament", *flags, "--jobs", 2) and list(remote["broken"]) == [
        "typo"
    ]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_a_competitions_game_is_played_again_with_its_entries_as_they_were_handed_in(tmp_path):
    entries, out = tmp_path / "entries", tmp_path / "out"
    script = (EXAMPLES / "charger.js").read_text()
    write(entries, ann__entry_toml='bot = "veteran"\nroster = ["mortar"]', cy_js=script)
    brg_json("tournament", "--entries", entries, "--out", out, "--games", 1, *brief(tmp_path, 6))
    old, new = out / "replays" / "ann--cy--1.brg", tmp_path / "again.brg"
    again = brg_json("match", entries / "cy.js", entries / "ann", "--from", old, "--replay", new)
    assert read_replay(new) == read_replay(old)
    assert read_replay(old).setup.seats[again["seat"]].name == "cy"


def test_what_an_entry_prints_is_shown_only_while_it_is_checked(tmp_path):
    write(tmp_path / "entries", ann_py="def plan_motion(bot, unit, view): print('hm', view.turn)")
    flags = ("--entries", tmp_path / "entries", "--games", 2, "--jobs", 1, *brief(tmp_path))
    assert brg("tournament", "idle", *flags).stderr == "hm 1\n"


def test_ctrl_c_says_how_to_go_on_after_progress_was_shown(tmp_path):
    write(tmp_path / "entries", slow_py=SLOW)
    flags = ("--entries", tmp_path / "entries", "--out", tmp_path / "out", *brief(tmp_path, 2))
    with Terminal(*BRG, "tournament", "idle", "--jobs", "1", *flags) as organizer:
        organizer.wait_for("of 20 games, and about")
        organizer.press("\x03")
        organizer.wait_for("the same command resumes")
    assert 0 < len((tmp_path / "out" / "results.jsonl").read_text().splitlines()) < 20


def test_a_person_who_plays_a_faulty_bot_is_told(tmp_path):
    write(tmp_path, cheat_py=CHEAT)
    with Terminal(*BRG, "play", "--bot", tmp_path / "cheat.py") as player:
        player.wait_for("Turn 1")
        player.press("e\r")
        player.wait_for("holds: it gave an illegal order")


def test_faults_are_counted_and_kept_and_a_bot_learns_its_result(tmp_path):
    write(tmp_path, e1__bot_py=CHEAT, e2__bot_py=SLOW)
    bots, replay = (tmp_path / "e1/bot.py", tmp_path / "e2/bot.py"), tmp_path / "game.brg"
    flags = ("--time-bank", 0.3, "--replay", replay, *brief(tmp_path))
    assert brg_json("match", *bots, *flags)["faults"] == [
        {"errors": 1, "illegal": 1, "timeouts": 0},
        {"errors": 0, "illegal": 0, "timeouts": 1},
    ]
    assert (tmp_path / "e1/bot.py.log").read_text() == "3 "
    kept = read_replay(replay)
    refused, raised = (kept.frames[n].orders[0].fault for n in (1, 3))
    assert [seat.name for seat in kept.setup.seats] == ["e1", "e2"]
    assert "not a contact" in refused.reason and "division by zero" in raised.reason
    assert json.loads(refused.refused)["units"][0]["shots"] == [{"mount": 0, "target": "Z"}]


def test_a_game_is_played_again_exactly_until_the_bot_is_changed(tmp_path):
    write(tmp_path, mine_py=AUTO)
    mine, lost, again = (tmp_path / name for name in ("mine.py", "lost.brg", "again.brg"))
    brg("match", "easy", mine, "--map", "random", "--replay", lost, *brief(tmp_path, 6))
    same = brg_json("match", mine, "--from", lost, "--replay", again)
    assert (same["seat"], same["first_change"]) == (1, None)
    assert read_replay(again) == read_replay(lost)
    assert "first differ on turn 1" in brg("match", "idle", "--from", lost).stdout
    assert "mine is no stock bot" in one_line_error(brg("match", "easy", "--from", lost))
