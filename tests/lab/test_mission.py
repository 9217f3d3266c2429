"""How a try at a mission is judged, and what its enemies' drills make them do."""

import pytest
from msgspec.structs import replace

from brg_engine.geometry import cell_of
from brg_engine.types.features import Marker
from brg_engine.types.maps import Map, Start
from brg_engine.types.orders import HOLD
from brg_engine.types.rules import Tactic
from brg_lab.mission import Attempt, Medal
from brg_maps.mission_file import Aim, Enemy, Flag, Mission, Placed

PLAIN = Map("Plain", ("." * 31,) * 17, ("0" * 31,) * 17, (Start(1, 0, 0), Start(2, 30, 16)))
FAR, NEAR = Enemy("gunner", 29, 8), Enemy("gunner", 18, 8)
US = Placed("gunner", 15, 8)


def held(*enemies, units=(US,), **terms):
    """The player stands and holds fire."""
    terms = {"turns": 3, "par": 3} | terms
    attempt = Attempt(Mission(name="Test", map=PLAIN, units=units, enemies=enemies, **terms))
    while not attempt.outcome:
        attempt.resolve(HOLD)
    return attempt


def enemy_cells(attempt):
    scenes = (frame.after for frame in attempt.replay.frames if frame.phase == "motion")
    return [[cell_of(unit.at) for unit in scene.units if unit.team == 2] for scene in scenes]


@pytest.mark.parametrize(
    ("enemy", "terms", "medal", "turns"),
    [
        (FAR, {}, Medal.NONE, 3),
        (FAR, {"goal": Aim.SURVIVE}, Medal.GOLD, 3),
        (NEAR, {"goal": Aim.SURVIVE}, Medal.SILVER, 3),
        (NEAR, {"goal": Aim.SURVIVE, "gold_damage": 90}, Medal.GOLD, 3),
        (FAR, {"goal": Aim.REACH, "flag": Flag(16, 9)}, Medal.GOLD, 1),
        (FAR, {"goal": Aim.REACH, "flag": Flag(17, 8)}, Medal.NONE, 3),
        (FAR, {"goal": Aim.SUPPLY, "drop": 2}, Medal.GOLD, 2),
        (FAR, {"goal": Aim.SUPPLY, "drop": 2, "par": 1}, Medal.BRONZE, 2),
        (NEAR, {"goal": Aim.SUPPLY, "drop": 2}, Medal.NONE, 3),
    ],
)
def test_the_medal_follows_from_the_goal_the_par_and_the_damage(enemy, terms, medal, turns):
    assert held(enemy, **terms).outcome[:2] == (medal, turns)


def test_a_lost_unit_leaves_bronze_and_a_lost_squad_nothing():
    terms = {"goal": Aim.SURVIVE, "turns": 8, "par": 8, "gold_damage": 9999}
    raider = Enemy("raider", 16, 8)
    assert held(raider, units=(US, Placed("gunner", 0, 0)), **terms).outcome.medal is Medal.BRONZE
    assert held(raider, **terms).outcome.medal is Medal.NONE


def test_each_enemy_follows_its_own_drill():
    late = Enemy("raider", 29, 1, posts=(Marker(26, 1),), waits=1, fires=False)
    patrol = Enemy("raider", 29, 15, posts=(Marker(26, 15), Marker(29, 15)), fires=False)
    chaser = Enemy("raider", 29, 8, chases=True, tactic=Tactic.SPRINT, fires=False)
    attempt = held(late, patrol, chaser)
    first, second, _ = enemy_cells(attempt)
    assert (first, second) == ([(29, 1), (26, 15), (21, 8)], [(26, 1), (29, 15), (16, 8)])
    assert attempt.damage == 0


@pytest.mark.parametrize("odd", [Enemy("hawk", 1, 1), replace(NEAR, tactic=Tactic.OVERWATCH)])
def test_an_aero_or_a_watcher_gives_no_illegal_order_that_would_halt_its_side(odd):
    attempt = held(odd, Enemy("gunner", 15, 5))
    shots = [
        [event for event in frame.after.events if getattr(event, "attacker", "") == "2.2"]
        for frame in attempt.replay.frames
        if frame.phase == "fire"
    ]
    assert shots and all(shots)
    again = Attempt(attempt.mission)
    for frame in attempt.replay.frames:
        again.match.check(1, frame.orders[1])
        again.resolve(HOLD)


def test_a_squad_deploys_although_the_maps_own_start_is_on_an_islet():
    islet = replace(PLAIN, terrain=(".~" + "." * 29, "~~" + "." * 29, *PLAIN.terrain[2:]))
    squad = (US, replace(US, y=9))
    attempt = Attempt(Mission(name="T", map=islet, units=squad, enemies=(FAR,), turns=3, par=3))
    assert [cell_of(unit.at) for unit in attempt.match.view(0).units] == [(15, 8), (15, 9)]
