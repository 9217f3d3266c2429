"""Files that were written in each format version must open in every later release."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from battlerange.interactive.solo import saved_games
from brg_auto.bot_file import parse_bot_file
from brg_engine.errors import InputError
from brg_engine.types.gauntlet import Difficulty
from brg_lab.evolution import checkpoint
from brg_lab.evolution.run import Run
from brg_lab.verify import first_difference
from brg_lab.workers import Workers
from brg_maps.catalog import load_design, load_map, load_rules
from brg_maps.document import read_document
from brg_protocol.address import Address
from brg_protocol.announcement import Announcement
from brg_protocol.client.known_servers import check_key
from brg_protocol.client.tokens import held_token
from brg_protocol.commands import Options
from brg_protocol.errors import LinkError
from brg_protocol.messages import Hello
from brg_protocol.replay import read_replay
from brg_server.config import read_config, settings_from
from brg_server.core.server import Server
from brg_server.storage.data import load_key, open_data, read_admin_pass
from brg_server.storage.gene_pool import GenePool
from brg_server.storage.journal import Journal
from tests.maps.test_files import SAMPLES
from tests.support.bus import Bus
from tests.support.client import preferences
from tests.support.processes import brg_json


def test_format_1_maps_designs_and_rulesets_open():
    rules = load_rules(str(SAMPLES / "ruleset.toml"))
    design = load_design(str(SAMPLES / "design.toml"), rules, 1000)
    assert (rules.parts.armor.cost, rules.weapons["mortar"].round_mass) == (750, 1600)
    assert (design.name, design.rounds, design.control) == ("Skirmisher", (0, 0, 10), 8)
    assert load_map(str(SAMPLES / "map.toml")).terrain[2] == "..#....==...::.."


def test_a_format_1_map_keeps_its_features_and_objectives():
    opened = load_map(str(SAMPLES / "objectives.toml"))
    assert [feature.kind for feature in opened.features] == ["spawn", "panel", "gate", "turret"]
    assert [objective.opens for objective in opened.objectives] == [("fence",), ()]


@pytest.mark.parametrize("name", ["replay", "assault", "gauntlet"])
def test_a_format_1_replay_opens_and_verifies(name):
    replay = read_replay(SAMPLES / f"{name}.brg")
    assert replay.result.turns == replay.frames[-1].turn
    assert first_difference(replay) is None


def test_a_format_1_identity_is_the_server_that_a_format_1_key_list_knows(home):
    shutil.copytree(SAMPLES, home)
    key = bytes(load_key(home).verify_key)
    address = Address("127.0.0.1")
    check_key(address, Announcement("x", (1,), key, bytes(32)), vouched=False)
    with pytest.raises(LinkError, match="changed its key"):
        check_key(address, Announcement("x", (1,), bytes(32), bytes(32)), vouched=False)


def test_a_newer_identity_or_key_list_is_refused_and_left_alone(home):
    home.mkdir()
    for name in ("identity.json", "known_servers.json"):
        (home / name).write_text('{"format": 999}')
    with pytest.raises(InputError, match=r"format 999.*format 1"):
        load_key(home)
    with pytest.raises(InputError, match=r"format 999.*format 1"):
        check_key(Address("x"), Announcement("x", (1,), bytes(32), bytes(32)), vouched=True)
    assert {path.read_text() for path in home.iterdir()} == {'{"format": 999}'}


def test_a_format_1_journal_resumes_for_the_holder_of_a_format_1_secret(home):
    shutil.copytree(SAMPLES, home)
    bus = Bus()
    bus.journal.close()
    bus.journal = Journal(home / "journal.sqlite")
    bus.restart()
    with held_token("sample", "Red", "player") as token:
        red = bus.join(hello=Hello("Red", token))
    assert (red.view.turn, red.roster.players[1].name) == (3, "Easy bot")
    assert first_difference(bus.play_out()) is None


def test_a_format_1_club_keeps_its_standings_bans_settings_and_paused_match(tmp_path):
    folder = shutil.copytree(SAMPLES.parent / "club-1", tmp_path / "club")
    settings = settings_from(read_config(folder / "club.toml"))
    assert (settings.rotation, settings.keep_replays) == (("Rolling Hills", "Random"), 90)
    secret = read_admin_pass(folder).secret
    with open_data(folder) as data:
        assert data.admin_secret.hex() == secret
        assert [(a.name, a.rating, a.wins) for a in data.history.accounts()] == [
            ("Blue", 1138, 1),
            ("Red", 927, 0),
        ]
        assert data.history.latest(1)[0][1].outcome == "Blue beat Red, by surrender"
        assert list(data.read_sanctions().banned.values()) == ["Pest"]
        server = Server(settings, data.key, str, None)
        server.resume(data.journal.load(*data.journal.matches()), 0)
    (table,) = server.tables.values()
    assert table.record.paused and table.record.ballots[0].control == "draw"
    assert first_difference(read_replay(folder / "surrender.brg")) is None


def test_a_format_1_competition_resumes_with_nothing_left_to_play(tmp_path):
    out = shutil.copytree(SAMPLES.parent / "competition-1", tmp_path / "out")
    flags = ("--games", 2, "--rules", SAMPLES / "ruleset.toml", "--map", "arena", "--jobs", 1)
    table = brg_json("tournament", "idle", "easy", *flags, "--out", out)
    assert (table["seed"], table["games"], (out / "replays").exists()) == ("5", 2, False)


def test_format_1_settings_and_saved_games_open(home):
    shutil.copytree(SAMPLES, home)
    ((*_, game),) = saved_games()
    assert (game.player, game.design.name) == ("Red", "Raider")
    assert (preferences().name, preferences().map) == ("Red", "river")


@pytest.mark.parametrize(
    ("sample", "options", "bots", "seed"),
    [
        ("v1", Options("hills", 2, 2, 1, 1000, 0, False), ((2, "easy"),), None),
        (
            "v1/saved",
            Options("hills", 4, 2, 1, 1000, 0, False, difficulty=Difficulty.NORMAL),
            ((2, "normal"),) * 3,
            15,
        ),
        (
            "v2",
            Options("Random 7", 3, 2, 2, 1250, 0, False, difficulty=Difficulty.HARD),
            ((1, "hard"), (2, "hard")),
            5,
        ),
    ],
)
def test_a_saved_game_of_each_format_opens_with_typed_options(home, sample, options, bots, seed):
    shutil.copytree(SAMPLES.parent / sample / "solo", home / "solo")
    ((*_, game),) = saved_games()
    assert (game.format, game.options, game.bots, game.seed) == (2, options, bots, seed)


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ("--seats=1 --bots= --mode=gauntlet --budget=9", [("gauntlet", ())]),
        (
            "--seats=2 --bots=2:exec:a=b --mode=elimination --budget=9 --map=random:7",
            [("random:7", ((2, "exec:a=b"),))],
        ),
        ("--seats=many --mode=hill --budget=9", []),
        ("--seats", []),
    ],
)
def test_the_flags_of_a_format_1_game_are_migrated_unless_they_are_damaged(home, flags, found):
    path = shutil.copytree(SAMPLES / "solo", home / "solo") / "game" / "game.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"flags": flags.split()}))
    assert [(game.options.map, game.bots) for *_, game in saved_games()] == found


def test_a_newer_journal_is_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal")) as newer:
        newer.execute("PRAGMA user_version = 999")
    with pytest.raises(InputError, match=r"format 999.*format 1"):
        Journal(tmp_path / "journal")


def test_a_format_1_bot_file_opens():
    file = parse_bot_file(read_document(SAMPLES / "bot.toml"))
    assert (file.name, file.bot, file.tuning.caution, file.tuning.leash) == (
        "Wary",
        "veteran",
        1.5,
        3,
    )


def test_a_format_1_checkpoint_goes_on_and_its_bot_opens():
    run = Run(checkpoint.load(SAMPLES / "evolve"), Workers())
    run.step()
    assert [round(past.hypervolume, 3) for past in run.state.history[:-1]] == [0.153, 0.369]
    file = parse_bot_file(read_document(SAMPLES / "evolve" / "attack.toml"))
    assert (file.bot, len(file.tuning.genes)) == ("fields", 106)


def test_a_format_1_gene_pool_opens():
    pool = GenePool(SAMPLES / "gene_pool.json", None).read()
    assert (pool.generation, len(pool.waves)) == (2, 10)
