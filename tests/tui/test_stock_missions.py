"""Each stock mission yields to its own idea, even roughly played, and not to thoughtless play."""

from functools import partial

import pytest
from msgspec.structs import replace

from brg_lab.mission import Medal
from brg_maps.mission_file import stock_missions
from brg_tui.missions.solution import played, solved
from tests.support.missions import ask_auto, dig_in, head_straight, hold_still, nearby

MISSIONS = stock_missions()
each_mission = pytest.mark.parametrize("mission", MISSIONS.values(), ids=MISSIONS)


def is_gold(attempt):
    return attempt.outcome.medal is Medal.GOLD


def test_there_are_twelve_short_missions_in_order_and_each_explains_itself():
    assert [mission.number for mission in MISSIONS.values()] == list(range(1, 13))
    assert all(3 <= m.par <= m.turns <= 8 for m in MISSIONS.values())
    assert all(m.about and m.briefing and m.hint for m in MISSIONS.values())


@each_mission
def test_its_solution_earns_gold(mission):
    assert is_gold(solved(mission))


@each_mission
def test_holding_still_bracing_heading_straight_and_following_auto_all_miss_gold(mission):
    for player in (hold_still, dig_in, partial(head_straight, mission), ask_auto):
        assert not is_gold(played(mission, player)), player


@each_mission
def test_most_solutions_that_are_a_cell_off_earn_gold_too(mission):
    """`benchmarks/missions.py` tries every one."""
    others = list(nearby(mission))
    golds = [is_gold(solved(other)) for other in others[:: len(others) // 7]]
    assert 3 * sum(golds) >= 2 * len(golds)


@each_mission
def test_its_solution_does_not_depend_on_lucky_dice(mission):
    assert sum(is_gold(solved(replace(mission, seed=seed))) for seed in range(100, 104)) >= 3


@pytest.mark.parametrize(
    ("name", "without"),
    [
        ("brace", {"tactic": None, "x": None, "y": None, "face": 90}),
        ("jump", {"jump": False}),
        ("overwatch", {"tactic": None}),
        ("aero", {"faster": 0}),
        ("retreat", {"x": None, "y": None}),
        ("dust", {"holds_fire": False}),
    ],
)
def test_its_solution_misses_gold_without_the_idea(name, without):
    moves = tuple(replace(move, **without) for move in MISSIONS[name].solution)
    assert not is_gold(solved(replace(MISSIONS[name], solution=moves)))
