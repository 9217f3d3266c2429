"""Objective maps as a user may draw them: features that are crowded, doubled or missing."""

import pytest

from brg_auto.commander.bot import Commander
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, cell_of, center_of
from brg_engine.match import Match
from brg_engine.referee.features.layout import free_place
from brg_engine.scenes import Onlooker
from brg_engine.types.events import News
from brg_engine.types.orders import Orders, Rally
from brg_engine.types.setup import Mode, Seat, Setup
from brg_engine.types.units import Item, Role
from tests.support.scenario import (
    RULES,
    battle,
    design,
    feature,
    field,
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

FAR_AWAY = unit(2, "lancer", (46, 1))
ZONE = feature("zone", (30, 10))


def test_a_unit_halts_at_a_turret_that_stands_on_a_gate():
    gate, turret = feature("gate", (9, 0), to=(9, 20)), feature("turret", (9, 5), team=2)
    match = battle(unit(1, "lancer", (6, 5)), FAR_AWAY, on=placing(ZONE, gate, turret), mode="hill")
    match.resolve(order(match, 0, forward(3)))
    assert cell_of(own(match, 0).at) == (8, 5)


def test_nobody_is_deployed_on_a_gate_or_past_it():
    ground = placing(ZONE, feature("gate", (3, 0), to=(3, 23)))
    seats = tuple(Seat("x", team, (design("lancer"),) * 12) for team in (1, 2))
    cells = [cell_of(u.at) for u in Match(Setup(RULES, ground, seats, Mode.HILL), 1).view(0).units]
    assert (len(set(cells)), max(x for x, _ in cells)) == (12, 2)


def test_a_crowd_does_not_spill_through_a_wall():
    crowd = [unit(1, "lancer", (x, y)) for x in (7, 8) for y in (4, 5, 6)]
    match = battle(*crowd, FAR_AWAY, on=placing(ZONE, on=field(wall(9))), mode="hill")
    assert cell_of(free_place(match.state, center_of((8, 5)), 1))[0] < 9


def test_a_rally_or_a_ping_off_the_map_is_moved_onto_it():
    match = battle(unit(1, "lancer", (6, 5)), FAR_AWAY, on=placing(ZONE), mode="hill")
    spawn = sites(match, 0, "spawn")[0].at
    match.resolve({0: Orders(rallies=(Rally(spawn, (RANGE, 30 * RANGE)),), ping=(-900, 300))})
    assert cell_of(sites(match, 0, "spawn")[0].rally) == (1, 23)
    assert [cell_of(at) for at in match.view(0).board.pings] == [(0, 1)]


def test_a_carrier_keeps_to_its_own_ferry_when_another_is_lost():
    ferries = [feature("ferry", (10, y), to=(20, y), team=1) for y in (3, 18)]
    match = battle(unit(1, "lancer", (1, 10)), FAR_AWAY, on=placing(ZONE, *ferries), mode="hill")
    first, _ = [key for key, u in match.state.units.items() if u.design.role is Role.CARRIER]
    del match.state.units[first]
    bot = Commander(match.briefing(0))
    for _ in range(6):
        match.resolve({0: bot.decide(match.view(0))})
    (carrier,) = [u for u in match.view(0).units if u.design.role]
    assert cell_of(carrier.at)[1] == 18
    assert [site.carrier for site in sites(match, 1, "ferry")] == [None, None]


def test_every_team_needs_its_home():
    homes = [feature("home", (5 * team, 3), team=team) for team in (1, 2)]
    three = [unit(team, "lancer", (10 * team, 10)) for team in (1, 2, 3)]
    with pytest.raises(InputError, match=r"no \[\[home\]\] for team 3"):
        battle(*three, on=placing(feature("statue", (20, 20)), *homes), mode="statue")


def test_every_enemy_beside_a_statue_cancels_a_hauler():
    homes = [feature("home", (5 * team, 22), team=team) for team in (1, 2, 3)]
    crowd = [unit(1, "lancer", (20, 9)), unit(1, "lancer", (20, 11))]
    crowd += [unit(2, "lancer", (18, 10)), unit(3, "lancer", (22, 10))]
    match = battle(*crowd, on=placing(feature("statue", (20, 10)), *homes), mode="statue")
    wait(match, 2)
    assert cell_of(sites(match, 0, "statue")[0].at) == (20, 10)


def test_markers_that_are_close_are_still_two_places_and_none_is_a_friendly_turret():
    goals = objective("Near", (10, 10)), objective("Far", (13, 10))
    ground = placing(feature("turret", (14, 10), team=1), objectives=goals)
    match = battle(unit(1, "lancer", (8, 10)), FAR_AWAY, on=ground, mode="assault")
    wait(match, 6)
    (goal,) = match.view(0).board.goals
    assert (cell_of(goal.at), goal.task, match.result) == ((13, 10), "clear", None)


def test_a_repair_mends_and_changes_nothing_else_and_a_replay_tells_of_it():
    worn = unit(2, "lancer", (6, 5), item=Item.REPAIR, control=1, dust=2, armor=(1,) * 6)
    match = battle(unit(1, "lancer", (46, 1)), worn, on=placing(ZONE), mode="hill")
    onlooker = Onlooker(RULES, match.scene(), None)
    match.resolve(order(match, 1, forward(4), use=(0, 0)))
    mended = own(match, 1)
    assert (mended.armor, mended.control, mended.dust) == (mended.design.armor, 6, 2)
    assert mended.energy < mended.design.reactor + mended.design.battery
    seen = onlooker.view(match.scene(), 1, match.phase, None).events
    assert [(e.what, e.unit) for e in seen if isinstance(e, News)] == [("used", "A")]
