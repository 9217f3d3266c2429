from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_auto.decider import Idle
from brg_auto.hive.bot import Hive
from brg_auto.hive.breeding import first_generation
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, center_of
from brg_engine.match import Match
from brg_engine.modes.gauntlet import Waves
from brg_engine.rulebook.drones import gauntlet_setup
from brg_engine.types.board import Site
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.gauntlet import (
    Aim,
    Behavior,
    Difficulty,
    DroneGenome,
    Entry,
    Gauntlet,
    Move,
    Origin,
    Wave,
)
from brg_engine.types.orders import Order, Orders, Shot
from brg_engine.types.setup import Seat
from brg_lab.game import play, strict
from brg_lab.verify import first_difference
from brg_maps.catalog import load_map
from tests.support.scenario import RULES, SURE_HITS, design

MAP = load_map("gauntlet")
CHARGERS = DroneGenome(Entry(50, 0, 1), (Behavior(Move.TOWARD, Aim.PLAYER, 1),))


def setup(*genomes, rules=RULES, difficulty=Difficulty.EASY, player="lancer"):
    waves = tuple(Wave(n + 1, Origin.NEW, genome=genome) for n, genome in enumerate(genomes))
    gauntlet = Gauntlet(1, waves) if waves else first_generation(Random(1))
    return gauntlet_setup(rules, MAP, [Seat("Red", 1, (design(player),))], gauntlet, difficulty)


def test_a_generation_is_ten_waves_at_most_three_at_once_within_forty_turns():
    endless = replace(RULES, gauntlet=replace(RULES.gauntlet, lives=99))
    played = play(setup(rules=endless), 1, [Idle, strict(Hive)], record=True)
    scenes = [frame.after for frame in played.replay.frames]
    assert max(len({unit.wave for unit in scene.units} - {0}) for scene in scenes) == 3
    assert [wave.drones for wave in played.result.waves] == [RULES.gauntlet.drones] * 10
    assert played.result.turns <= 40
    assert first_difference(played.replay) is None


def test_difficulty_changes_only_the_number_of_drones():
    setups = [setup(difficulty=level) for level in Difficulty]
    assert [each.gauntlet.drones for each in setups] == [3, 6, 9]
    assert all(replace(each, gauntlet=None) == replace(setups[0], gauntlet=None) for each in setups)


def test_a_genome_sets_where_and_when_drones_enter_and_how_they_go():
    script = (Behavior(Move.STRAIGHT, Aim.AHEAD, 1), Behavior(Move.LEFT, Aim.ADVANCE, 1))
    frames = play(setup(DroneGenome(Entry(0, 2, 2), script)), 1, [Idle, Hive], record=True).replay
    assert [u.at for u in frames.opening.units if u.wave] == [center_of((0, 0)), center_of((2, 0))]
    first, later = ([u for u in frames.frames[n].after.units if u.wave] for n in (1, 2))
    assert [(u.at[0] // RANGE, u.at[1] // RANGE) for u in first] == [(0, 4), (2, 4), (4, 0)]
    assert later[0].at[0] > first[0].at[0] + 2 * RANGE  # its left, as it comes down the map
    assert later[0].heading == 180


def test_any_hit_destroys_a_drone_and_is_put_to_its_wave():
    match = Match(setup(CHARGERS, rules=SURE_HITS, player="gunner"), 1)
    match.resolve({1: Hive(match.briefing(1)).decide(match.view(1))})
    match.resolve({0: Orders((Order("1", shots=(Shot(0, "A"),)),))})
    assert len(match.view(1).units) == 2
    assert match.state.of(Waves).records[0].shot_down == 1


def test_the_player_returns_until_the_lives_are_spent():
    played = play(setup(*[CHARGERS] * 10, rules=SURE_HITS), 1, [Idle, Hive], record=True)
    told = [event for f in played.replay.frames for event in f.after.teams[0].events]
    returns = [e for e in told if isinstance(e, News) and e.what is Happening.RETURNED]
    assert (played.result.winner, len(returns)) == (2, RULES.gauntlet.lives - 1)
    assert sum(wave.kills for wave in played.result.waves) == RULES.gauntlet.lives
    assert played.result.waves[0].harm > 0
    assert played.result.waves[-1].drones == 0


@pytest.mark.parametrize("kit", RULES.gauntlet.kits)
def test_a_kit_trades_one_strength_for_another(kit):
    def strengths(unit):
        weapons = [RULES.weapons[mount.weapon] for mount in unit.mounts]
        return len(weapons), weapons[0].max_range, sum(unit.armor), unit.reactor

    match = Match(setup(), 1)
    before = match.view(0).units[0]
    match.state.of(Waves).kits = [Site(Kind.CRATE, before.at, RANGE, kit)]
    match.resolve({})
    changes = [
        b - a for a, b in zip(strengths(before), strengths(match.view(0).units[0]), strict=True)
    ]
    assert min(changes) < 0 < max(changes)
    assert match.view(0).board.sites == ()


def test_players_are_told_no_genome():
    match = Match(setup(), 1)
    told = [msgspec.json.encode((match.briefing(s), match.view(s))) for s in (0, 1)]
    assert [b"behaviors" in text for text in told] == [False, True]


def test_an_aero_is_refused():
    with pytest.raises(InputError, match="ground units"):
        play(setup(player="hawk"), 1, [Auto, Hive])


def test_a_fate_names_the_wave_that_struck_and_not_the_first_to_use_its_slot():
    quiet = DroneGenome(Entry(0, 0, 1), (Behavior(Move.LEFT, Aim.AHEAD, 1),))
    one_life = replace(SURE_HITS, gauntlet=replace(RULES.gauntlet, lives=1))
    plain = setup(quiet, quiet, quiet, *[CHARGERS] * 7, rules=one_life)
    waves = [replace(w, origin=Origin.DOMINANT) if w.id > 3 else w for w in plain.gauntlet.waves]
    marked = replace(plain, gauntlet=replace(plain.gauntlet, waves=tuple(waves)))
    assert play(marked, 1, [Idle, Hive]).result.fates[0].killer == "Dominant"
