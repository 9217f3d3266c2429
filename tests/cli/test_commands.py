import gzip
import json
import subprocess
import sys

import pytest

from tests.maps.test_files import SAMPLES
from tests.support.processes import brg, brg_json, one_line_error


def test_match_prints_the_promised_json():
    summary = brg_json(
        "match", "auto", "IDLE", "--games", 3, "--designs", "Raider, lancer", "--seed", 5
    )
    assert list(summary) == [
        *("games", "wins", "draws", "timeouts", "field_kills", "score", "interval"),
        *("first_side_score", "kills", "median_turns", "unit_turns", "cpu_seconds"),
        *("median_first_kill", "faults"),
    ]
    assert (summary["games"], summary["wins"], summary["kills"]) == (3, [3, 0], [6, 0])
    assert summary["interval"][0] < summary["score"] == 1


def test_match_prints_a_seed_that_plays_the_same_games_again():
    first = brg("match", "auto", "easy", "--units", 2, "--games", 2).stdout
    again = brg("match", "auto", "easy", "--units", 2, "--games", 2, "--seed", first.split()[-1])
    assert again.stdout == first


def test_match_plays_a_users_map_designs_and_rules(tmp_path):
    replay = tmp_path / "new folder" / "game"
    files = {"map": "map", "designs": "design", "rules": "ruleset"}
    flags = [f"--{flag}={SAMPLES / name}.toml" for flag, name in files.items()]
    brg_json("match", "auto", "auto", *flags, "--enemy-designs", "raider", "--replay", replay)
    told = brg_json("replay", replay, "--verify")
    assert (told["map"], told["verified"]) == ("Ford", True)
    assert [seat["designs"] for seat in told["seats"]] == [["Skirmisher"], ["Raider"]]
    assert brg_json("check", replay)["kind"] == "replay"


def test_a_replay_that_was_edited_fails_to_verify(tmp_path):
    replay = json.loads(gzip.decompress((SAMPLES / "replay.brg").read_bytes()))
    replay["frames"][3]["after"]["units"][0]["armor"][0] += 1
    (tmp_path / "edited.brg").write_bytes(gzip.compress(json.dumps(replay).encode()))
    done = brg("replay", tmp_path / "edited.brg", "--verify")
    assert "does not verify: turn 2, fire phase differs" in one_line_error(done, status=1)


def test_check_gives_each_file_as_parsed_and_goes_on_past_a_bad_one(tmp_path):
    (tmp_path / "bad.toml").write_text("format = 999")
    files = [SAMPLES / "map.toml", tmp_path / "bad.toml", SAMPLES / "design.toml"]
    done = brg("check", *files, "--json", "--rules", SAMPLES / "ruleset.toml")
    battle_map, design = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "format 999" in done.stderr and "format 1" in done.stderr
    assert (battle_map["kind"], battle_map["start"][1]) == ("map", {"team": 2, "x": 14, "y": 15})
    assert (design["cost"], design["chassis"], design["armor"]["front"]) == (995.5, 12, 67)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("match", "auto"), "name a second BOT"),
        (("match", "auto", "atuo"), "did you mean auto"),
        (("match", "auto", "auto", "--map", "hils"), "did you mean hills"),
        (("match", "auto", "auto", "--units", 65), "64"),
        (("match", "auto", "auto", "--budget", 500), "no stock design fits"),
        (("match", "auto", "auto", "--mode", "tag"), "elimination"),
        (("match", "auto", "auto", "--replay", "."), "not an ordinary file"),
        (("play", "--design", "lanser"), "did you mean lancer"),
        (("play", "--name", "x\x1b[2J"), r"'x\x1b[2J' has an unprintable"),
        (("play", "--enemies", 64), "at most 64 seats"),
        (("serve", "--bind", "127.0.0.1", "--seats", 9), "at most 8 teams"),
        (("serve", "--bind", "127.0.0.1", "--clock", "nan"), "--clock"),
        (("join", "127.0.0.1:99999"), "not an address"),
        (("check", "\x1b[2J.toml"), r"\x1b[2J.toml: cannot be read"),
        (("replay", "."), "cannot be read"),
        (("fight",), "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_status_two(arguments, message):
    assert message in one_line_error(brg(*arguments))


def test_headless_commands_load_neither_the_client_nor_the_broker():
    code = "import sys, battlerange.cli, brg_auto.agent, brg_lab.summary; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "brg_auto.auto" in loaded
    assert not {"textual", "amqtt", "rich"} & set(loaded)
