import pytest
from msgspec.structs import replace

from brg_engine.errors import IllegalOrder, InputError
from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.rulebook.legality import check_orders
from brg_engine.types.board import Absent
from brg_engine.types.events import Fired
from brg_engine.types.orders import Orders, Rally
from brg_engine.types.units import Item, Role
from brg_engine.types.views import Phase
from tests.engine.test_fire import doomed
from tests.support.scenario import (
    BARE,
    RULES,
    SURE_HITS,
    battle,
    events,
    feature,
    field,
    fire,
    forward,
    objective,
    order,
    own,
    placing,
    sites,
    unit,
    wait,
    wall,
)

NUMBERS = RULES.objectives
FAR_AWAY = unit(2, "lancer", (46, 1))
ZONE = feature("zone", (10, 10))
HOMES = feature("home", (3, 10), team=1), feature("home", (46, 22), team=2)


def scores(match):
    return [score.points for score in match.view(0).board.scores]


def test_a_zone_is_taken_in_two_turns_and_scores_until_the_target():
    match = battle(unit(1, "lancer", (10, 10)), FAR_AWAY, on=placing(ZONE), mode="hill")
    wait(match)
    assert (sites(match, 0, "zone")[0].progress, scores(match)) == (1, [0, 0])
    wait(match)
    assert (sites(match, 1, "zone")[0].team, scores(match)) == (1, [1, 0])
    wait(match, 50)
    assert (match.result.winner, match.result.turns) == (1, NUMBERS.hill_points + 1)


@pytest.mark.parametrize(
    "units",
    [
        (unit(1, "lancer", (9, 10)), unit(2, "lancer", (11, 10))),
        (unit(1, "hawk", (10, 10)), FAR_AWAY),
    ],
    ids=["contested", "an Aero"],
)
def test_a_zone_is_not_taken(units):
    match = battle(*units, on=placing(ZONE), mode="hill")
    wait(match, 3)
    assert sites(match, 0, "zone")[0].team is None


def test_when_time_ends_a_tie_is_a_draw_and_the_field_never_closed():
    match = battle(unit(1, "lancer", (1, 1)), FAR_AWAY, on=placing(ZONE), mode="hill")
    wait(match, NUMBERS.turns)
    assert (match.result.winner, match.result.timed_out) == (None, True)
    assert [fate.taken for fate in match.result.fates] == [0, 0]


def test_holding_every_spawn_point_wins_domination():
    points = feature("spawn", (3, 3), team=1), feature("spawn", (10, 10), team=2)
    match = battle(unit(1, "lancer", (10, 10)), FAR_AWAY, on=placing(*points), mode="domination")
    wait(match, 2)
    assert (match.result.winner, match.result.timed_out) == (1, False)


def killed_at(cell, *features, orders=None):
    units = doomed(1, cell, 90), unit(2, "lancer", (cell[0] + 4, cell[1]), 270)
    on = placing(ZONE, *features)
    match = battle(*units, on=on, rules=SURE_HITS, phase=Phase.FIRE, mode="hill")
    match.resolve(fire(match, 1) | {0: orders or Orders()})
    return match


SPAWNS = feature("spawn", (3, 3), team=1), feature("spawn", (30, 20), team=1)


def test_a_destroyed_unit_returns_whole_at_the_nearest_spawn_point():
    match = killed_at((30, 10), *SPAWNS)
    assert match.view(0).board.absent == (Absent("1", NUMBERS.returns),)
    wait(match, NUMBERS.returns)
    back = own(match, 0)
    assert (cell_of(back.at), back.chassis) == ((30, 20), back.design.chassis)


def test_a_rally_order_picks_the_spawn_point_and_goes_with_the_new_unit():
    rally = Rally(center_of((3, 3)), center_of((10, 10)))
    match = killed_at((30, 10), *SPAWNS, orders=Orders(rallies=(rally,)))
    wait(match, NUMBERS.returns)
    assert (cell_of(own(match, 0).at), own(match, 0).rally) == ((3, 3), rally.to)


def hauled(*units, turns=4):
    on = placing(feature("statue", (30, 10), radius=9), *HOMES)
    match = battle(*units, on=on, mode="statue")
    wait(match, turns)
    return distance(sites(match, 0, "statue")[0].at, center_of((30, 10))) // RANGE


def test_a_statue_moves_faster_with_more_haulers_and_an_enemy_cancels_one():
    one, other = unit(1, "lancer", (26, 9)), unit(1, "lancer", (26, 11))
    rival = unit(2, "lancer", (27, 14))
    assert 0 < hauled(one, FAR_AWAY) < hauled(one, other, FAR_AWAY)
    assert hauled(one, other, rival) == hauled(one, FAR_AWAY)
    assert hauled(one, rival) == 0


def test_a_statue_drops_when_its_hauler_dies_and_scores_when_it_is_home():
    on = placing(feature("statue", (10, 10), radius=6), *HOMES)
    units = doomed(1, (8, 10), 90), unit(2, "lancer", (19, 10), 270)
    match = battle(*units, on=on, rules=SURE_HITS, phase=Phase.FIRE, mode="statue")
    match.resolve(fire(match, 1))
    assert sites(match, 1, "statue")[0].at == center_of((10, 10))
    match = battle(*units, on=on, mode="statue")
    wait(match, 5)
    assert scores(match) == [1, 0]


BUNKER = placing(
    feature("panel", (10, 10)),
    feature("gate", (14, 0), to=(14, 23), name="fence"),
    feature("bomb", (20, 10)),
    objectives=(objective("Power", (10, 10), opens=("fence",)), objective("Bomb", (20, 10))),
)


def test_objectives_fall_in_order_and_the_first_lowers_the_fence():
    match = battle(unit(1, "raider", (11, 10)), FAR_AWAY, on=BUNKER, mode="assault")
    match.resolve(order(match, 0, forward(4)))
    assert cell_of(own(match, 0).at)[0] == 13
    match = battle(unit(1, "raider", (12, 10)), FAR_AWAY, on=BUNKER, mode="assault")
    wait(match, 2)
    assert (match.view(0).board.objective, sites(match, 0, "gate")[0].locked) == (2, False)
    for _ in range(2):
        match.resolve(order(match, 0, forward(4)))
        match.resolve({})
    wait(match, 2)
    assert (match.result.winner, match.result.timed_out) == (1, False)


def test_a_later_objective_cannot_be_taken_early_and_the_defenders_win_on_time():
    match = battle(unit(1, "raider", (20, 10)), FAR_AWAY, on=BUNKER, mode="assault")
    wait(match, NUMBERS.turns)
    assert (match.result.winner, scores(match)) == (2, [0, 0])


def test_a_marker_means_what_lies_under_it():
    on = placing(
        feature("panel", (10, 3)),
        feature("turret", (20, 3), team=2),
        feature("ferry", (10, 15), to=(20, 15), team=1),
        objectives=(objective("All", (30, 3), (10, 3), (20, 3), (10, 15), (20, 15)),),
    )
    match = battle(unit(1, "lancer", (1, 22)), FAR_AWAY, on=on, mode="assault")
    tasks = [goal.task for goal in match.view(0).board.goals]
    assert tasks == ["clear", "capture", "destroy", "pick-up", "drop-off"]


def fueled(*others):
    rockets = feature("rocket", (20, 10), team=1), feature("rocket", (46, 22), team=2)
    on = placing(feature("panel", (5, 5), team=1), *rockets)
    match = battle(unit(1, "lancer", (20, 10)), *others, on=on, mode="rocket")
    wait(match, NUMBERS.fuel)
    return match


def test_a_fueled_rocket_takes_its_crew_and_leaves_after_the_countdown():
    match = fueled(FAR_AWAY)
    assert (match.view(0).units, sites(match, 1, "rocket")[0].countdown) == ((), NUMBERS.countdown)
    wait(match, NUMBERS.countdown)
    assert (match.result.winner, match.result.timed_out) == (1, False)


def test_taking_its_pad_costs_a_rocket_its_crew_and_half_its_fuel():
    match = fueled(unit(2, "lancer", (22, 10)))
    wait(match, 2)
    assert (scores(match)[0], sites(match, 0, "rocket")[0].countdown) == (NUMBERS.fuel // 2, 0)
    assert match.view(0).board.absent[0].returns_in > 0


def test_a_crate_drops_and_gives_one_item():
    on = placing(ZONE, feature("crate", (5, 5)))
    match = battle(unit(1, "lancer", (5, 5)), FAR_AWAY, on=on, mode="hill")
    wait(match, NUMBERS.crate_every)
    assert (len(sites(match, 1, "crate")), own(match, 0).item) == (1, None)
    match.resolve({})
    assert (sites(match, 0, "crate"), own(match, 0).item in Item) == ([], True)


def test_a_repair_mends_a_unit_once():
    hurt = unit(1, "lancer", (5, 5), armor=BARE, item=Item.REPAIR)
    match = battle(hurt, FAR_AWAY, on=placing(ZONE), mode="hill")
    used = order(match, 0, use=center_of((5, 5)))
    match.resolve(used)
    assert (own(match, 0).armor, own(match, 0).item) == (own(match, 0).design.armor, None)
    with pytest.raises(IllegalOrder, match="item"):
        check_orders(RULES, match.view(0), used[0])


def test_a_deployed_turret_fires_by_itself():
    units = unit(1, "lancer", (5, 5), item=Item.TURRET), unit(2, "lancer", (12, 5))
    match = battle(*units, on=placing(ZONE), rules=SURE_HITS, mode="hill")
    match.resolve(order(match, 0, use=center_of((5, 5))))
    match.resolve({})
    assert [ally.design.role for ally in match.view(0).allies] == [Role.TURRET]
    assert [hit.target for hit in events(match, 1, Fired)] == ["1"]


def test_a_strike_hits_friend_and_enemy_near_its_mark():
    units = (
        unit(1, "lancer", (5, 5), item=Item.STRIKE),
        unit(1, "lancer", (18, 5)),
        unit(2, "lancer", (21, 5)),
        unit(2, "lancer", (26, 5)),
    )
    match = battle(*units, on=placing(ZONE), phase=Phase.FIRE, mode="hill")
    match.resolve(order(match, 0, use=center_of((20, 5))))
    assert [tally.taken > 0 for tally in match.state.tallies.values()] == [False, True, True, False]


def test_a_carrier_takes_units_over_water():
    on = placing(ZONE, feature("ferry", (17, 10), to=(23, 10), team=1), on=field(wall(20, "~")))
    match = battle(unit(1, "lancer", (16, 10)), FAR_AWAY, on=on, mode="hill")
    wait(match)
    assert match.view(0).board.absent == (Absent("1", 0),)
    for _ in range(3):
        if own(match, 0).design.role:
            match.resolve(order(match, 0, forward(2)))
            match.resolve({})
    assert (own(match, 0).id, cell_of(own(match, 0).at)[0] > 20) == ("1", True)


def test_a_mode_is_refused_on_a_map_without_its_features_and_elimination_ignores_them():
    units = unit(1, "lancer", (10, 10)), FAR_AWAY
    with pytest.raises(InputError, match=r"no \[\[statue\]\]"):
        battle(*units, on=placing(ZONE), mode="statue")
    on = replace(BUNKER, features=(*BUNKER.features, feature("turret", (12, 10), team=2)))
    match = battle(*units, on=on)
    assert (match.view(0).board, len(match.state.units)) == (None, 2)
