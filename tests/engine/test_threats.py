"""What an enemy is said to threaten, set against what the referee then does."""

import pytest
from msgspec.structs import replace

from brg_engine.geometry import RANGE, cell_of, distance
from brg_engine.rulebook.driving import follow
from brg_engine.rulebook.tactics import under_way
from brg_engine.rulebook.threats import fatal_chance, stances, threat_from, worst_threats
from brg_engine.types.events import Fired
from brg_engine.types.rules import Tactic, TacticRules
from brg_engine.types.units import REAR, Facing
from brg_engine.types.views import Phase
from tests.support.scenario import (
    BARE,
    RULES,
    SURE_HITS,
    battle,
    events,
    field,
    fire,
    forward,
    own,
    unit,
    wall,
)


def volley_at_seat_0(match):
    return fire(match, 1, mounts=range(len(own(match, 1).mounts)))


def options(match, moments=()):
    ground = match.state.ground
    return worst_threats(ground, stances(ground, own(match, 1)), own(match, 0), moments)


@pytest.mark.parametrize(("enemy", "cell"), [("gunner", (18, 10)), ("raider", (8, 13))])
def test_a_threat_names_the_facing_and_the_damage_of_the_real_volley(enemy, cell):
    units = unit(1, "lancer", (10, 10)), unit(2, enemy, cell, 330)
    match = battle(*units, rules=SURE_HITS, phase=Phase.FIRE)
    threat = threat_from(match.state.ground, own(match, 1), own(match, 0))
    match.resolve(volley_at_seat_0(match))
    shots = events(match, 0, Fired)
    assert {shot.facing for shot in shots} == {threat.facing}
    assert 100 * sum(shot.damage for shot in shots) == threat.expected > 0


def test_an_enemy_that_is_out_of_range_threatens_what_one_move_would_bring_in_range():
    for x, threatened in ((19, True), (22, False)):
        match = battle(unit(1, "lancer", (10, 10)), unit(2, "raider", (x, 10), 270))
        assert threat_from(match.state.ground, own(match, 1), own(match, 0)) is None
        assert bool(options(match)) == threatened


def test_an_enemy_cannot_drive_through_a_unit_to_reach_its_rear():
    match = battle(unit(1, "lancer", (10, 10)), unit(2, "raider", (12, 10), 270))
    threats = options(match)
    assert Facing.REAR not in threats and threats.keys() & REAR
    assert all(distance(t.origin, own(match, 0).at) >= RANGE for t in threats.values())


def test_overwatch_threatens_a_move_that_ends_out_of_sight():
    rules = replace(RULES, tactics={Tactic.OVERWATCH: TacticRules(cone=30, fires=False)})
    units = unit(1, "raider", (10, 21), 0), unit(2, "gunner", (22, 21), 270)
    match = battle(*units, on=field(wall(11, rows=range(19))), rules=rules)
    ground, ours, enemy = match.state.ground, own(match, 0), own(match, 1)
    track = follow(ground, ours, [forward(4)])
    moved, moments = replace(ours, at=track.at), under_way(ours, track.legs, track.path)
    assert cell_of(moved.at) == (10, 17)
    assert worst_threats(ground, [enemy], moved) == {}
    (threat,) = worst_threats(ground, [enemy], moved, moments).values()
    assert threat.tactic is Tactic.OVERWATCH


@pytest.mark.parametrize("enemy", ["raider", "gunner", "archer"])
@pytest.mark.parametrize("armor", [BARE, (20,) * 6, (200,) * 6])
def test_the_chance_of_a_fatal_volley_is_close_to_the_referees(enemy, armor):
    units, kills = (unit(1, "lancer", (10, 10), armor=armor), unit(2, enemy, (14, 10), 270)), 0
    tries = 200 if armor[0] < 200 else 1
    for seed in range(tries):
        match = battle(*units, phase=Phase.FIRE, seed=seed, on=field(size=(20, 14)))
        target = own(match, 0)
        threat = threat_from(match.state.ground, own(match, 1), target)
        match.resolve(volley_at_seat_0(match))
        kills += match.result is not None
    said = fatal_chance(RULES, target, [threat])
    assert abs(said - 100 * kills / tries) <= 10
    assert bool(said) == bool(kills)


def test_a_tactic_that_goes_farther_and_still_fires_threatens_farther():
    for fires in (True, False):
        rules = replace(RULES, tactics={Tactic.SPRINT: TacticRules(mobility=200, fires=fires)})
        match = battle(unit(1, "lancer", (10, 10)), unit(2, "raider", (22, 10), 270), rules=rules)
        assert bool(options(match)) == fires
