"""Each kind of input that got past a reader under `benchmarks/fuzz`, and then did harm."""

import gzip
import json
import shutil
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from battlerange.interactive.solo import saved_games
from brg_engine.errors import InputError
from brg_lab.campaign.saving import SavedRun
from brg_lab.competition.ledger import Terms, open_ledger, stored_seed
from brg_protocol.replay import read_replay
from brg_server.config import read_config
from brg_tui.model.editing.drafts import left_drafts

SAMPLES = Path(__file__).parent / "samples"


def changed(data, place, value):
    """The JSON with this value at a place such as `offers.0.reward`."""
    whole = json.loads(data)
    *way, last = (int(key) if key.isdecimal() else key for key in place.split("."))
    reduce(getitem, way, whole)[last] = value
    return json.dumps(whole).encode()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (r'data = "~\u0000"', "line 1: data has an unprintable character"),
        (r'data = "C:\temp\battles"', "put a path with .* in 'single quotes'"),
        (r'bots = ["2:a\u0000.py"]', "bots has an unprintable character"),
        (f'mode = "{"x" * 5000}"', "unknown mode 'x{40}'; choose from"),
    ],
    ids=range(4),
)
def test_odd_text_in_a_configuration_is_named(tmp_path, text, words):
    (tmp_path / "club.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        read_config(tmp_path / "club.toml")


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("opening.units.0.at", [2**20, 0], "stands off the map"),
        ("setup.seats.1.designs", [], "a seat has no units"),
        ("setup.mode", "gauntlet", "waves do not match its mode"),
    ],
)
def test_a_replay_that_could_not_be_watched_or_verified_is_refused(tmp_path, place, value, words):
    data = gzip.decompress((SAMPLES / "club-1/surrender.brg").read_bytes())
    (tmp_path / "game.brg").write_bytes(gzip.compress(changed(data, place, value)))
    with pytest.raises(InputError, match=words):
        read_replay(tmp_path / "game.brg")


@pytest.mark.parametrize(
    ("place", "value"), [("opening.board.objective", 9), ("opening.teams.0.board.goals", [])]
)
def test_a_replay_of_an_assault_on_nothing_is_refused(tmp_path, place, value):
    data = gzip.decompress((SAMPLES / "v1/assault.brg").read_bytes())
    (tmp_path / "game.brg").write_bytes(gzip.compress(changed(data, place, value)))
    with pytest.raises(InputError, match="names an objective"):
        read_replay(tmp_path / "game.brg")


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("engagement.phases.0.0.0", 9),
        ("world.tanks.0.weapons", ["ray"]),
        ("memory.designs", {"Archer": {"damage": 5, "outings": 0}}),
        ("offers.0.bonus", {"feat": "champion", "target": 3, "reward": 5}),
        ("offers.0.foes", []),
        ("offers.0.foes.0.design.weapons", ["ray"]),
        ("offers.0.foes.0.bot", "exec:true"),
    ],
)
def test_a_run_that_could_not_be_played_on_is_set_aside_whole(tmp_path, place, value):
    data = changed((SAMPLES / "campaign-1/campaign.json").read_bytes(), place, value)
    (tmp_path / "campaign.json").write_bytes(data)
    saved = SavedRun(tmp_path)
    saved.close()
    assert saved.run is None and (tmp_path / "campaign.damaged-1.json").read_bytes() == data


def test_a_draft_of_a_file_that_cannot_exist_is_listed_as_damaged(tmp_path):
    path = shutil.copytree(SAMPLES / "draft-1", tmp_path / "drafts") / "map.json"
    path.write_bytes(changed(path.read_bytes(), "path", "%00"))
    assert [left.file for left in left_drafts(tmp_path) if "damaged" in left.problem] == [path]


def test_a_solo_game_whose_server_could_not_be_started_is_not_offered(home):
    path = shutil.copytree(SAMPLES / "v2/solo", home / "solo") / "game/game.json"
    path.write_bytes(changed(path.read_bytes(), "bots.0.1", "\0"))
    assert saved_games() == [] and path.exists()


def test_a_competition_with_an_endless_seed_is_damaged(tmp_path):
    terms = (SAMPLES / "competition-1/competition.json").read_bytes()
    (tmp_path / "competition.json").write_bytes(changed(terms, "seed", "1" * 5000))
    with pytest.raises(InputError, match="damaged; restore it"):
        stored_seed(tmp_path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda line: line.replace(b"Stalker", b"\xff"),
        lambda line: b'{"x":' + b"[" * 100_000,
        lambda line: changed(line, "game.played.faults", [{}]),
    ],
)
def test_a_damaged_result_is_played_again_and_the_others_stand(tmp_path, spoil):
    out = shutil.copytree(SAMPLES / "competition-1", tmp_path / "out")
    first, second = (out / "results.jsonl").read_bytes().splitlines()
    (out / "results.jsonl").write_bytes(spoil(first) + b"\n" + second)
    with open_ledger(out, Terms(**json.loads((out / "competition.json").read_bytes()))) as ledger:
        assert [fixture.number for fixture in ledger.games] == [1]
