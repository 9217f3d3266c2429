from random import Random

import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_auto.hive.bot import Hive
from brg_auto.hive.breeding import first_generation
from brg_engine.errors import InputError
from brg_engine.rulebook.drones import gauntlet_setup
from brg_engine.types.gauntlet import Difficulty, Origin
from brg_engine.types.setup import Mode, Seat
from brg_lab.game import play
from brg_lab.verify import first_difference
from brg_maps.catalog import load_map
from brg_protocol.commands import Begin, Configure
from brg_server.core.outputs import MatchRecord
from brg_server.storage.gene_pool import GenePool
from tests.support.bus import Bus
from tests.support.scenario import RULES, design

SEAT = Seat("Red", 1, (design("lancer"),))
SETUP = gauntlet_setup(
    RULES, load_map("gauntlet"), [SEAT], first_generation(Random(1)), Difficulty.EASY
)


def test_matches_share_a_pool_and_each_counts_once(tmp_path):
    pool = GenePool(tmp_path / "pool.json", lambda setup, rng: lambda candidates: candidates[0])
    result = play(SETUP, 1, [Auto, Hive]).result
    assert pool.read() is None

    def breed(match, seed):
        pool.breed(MatchRecord(match, match, SETUP, seed, (), result))
        return pool.generation(seed)

    second = breed("first", 1)
    assert breed("first", 1) == pool.read() == second
    later = breed("beside it", 2)
    assert later.generation == second.generation == 2
    for was, now in zip(second.waves, later.waves, strict=True):
        assert now.record == (
            was.record + was.record if was.origin is Origin.DOMINANT else was.record
        )
    assert sum(wave.record.drones for wave in later.waves) == 18


def test_a_damaged_pool_is_refused_and_left_alone(tmp_path):
    (path := tmp_path / "pool.json").write_text('{"format": 1, "gauntlet": ')
    with pytest.raises(InputError, match="damaged"):
        GenePool(path, None).read()
    assert path.read_text().endswith(": ")


def test_two_people_choose_the_gauntlet_in_the_lobby_and_it_survives_a_restart():
    bus = Bus(seats=4, teams=2)
    red, blue = bus.join("Red", create=True), bus.join("Blue", team=2)
    assert bus.ask(red, Configure(replace(red.roster.options, mode=Mode.GAUNTLET)), Begin()) is None
    assert [(p.name, p.team) for p in blue.roster.players] == [
        ("Blue", 1),
        ("Red", 1),
        ("The hive", 2),
    ]
    assert bus.table.play.match.setup.gauntlet.drones == 6
    bus.run(1)
    bus.hold_until(3)
    bus.restart()
    bus.run(3)
    replay = bus.play_out()
    assert (replay.setup.map.name, first_difference(replay)) == ("The Firing Range", None)
