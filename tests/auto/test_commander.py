from hypothesis import given
from hypothesis import strategies as st

from brg_auto.commander.bot import Commander
from brg_auto.commander.plan import Plan
from brg_auto.tuning import CommanderTuning
from brg_engine.geometry import RANGE, cell_of, center_of, distance
from brg_engine.rulebook.legality import check_orders
from brg_engine.types.orders import Orders
from brg_engine.types.units import Item
from brg_engine.types.views import Phase
from brg_maps.catalog import load_map
from tests.support.scenario import (
    RULES,
    battle,
    feature,
    field,
    objective,
    own,
    placing,
    sites,
    unit,
    wait,
    wall,
)

FAR_AWAY = unit(2, "lancer", (47, 0))
ZONES = placing(feature("zone", (10, 4)), feature("zone", (12, 20)))
BUNKER = placing(
    feature("panel", (12, 4)),
    feature("panel", (12, 19)),
    feature("gate", (24, 0), to=(24, 23), name="fence"),
    feature("bomb", (36, 12)),
    objectives=(
        objective("Panels", (12, 4), (12, 19), opens=("fence",)),
        objective("Bomb", (36, 12)),
    ),
)


def commanded(match, turns, seat=0):
    """Yields the seat's view after each turn. Every other seat holds."""
    bot = Commander(match.briefing(seat))
    for _ in range(turns):
        for _ in Phase:
            if match.result:
                return
            view = match.view(seat)
            orders = bot.decide(view)
            check_orders(RULES, view, orders)
            match.resolve({seat: orders})
        yield match.view(seat)


def ranges(at, cell):
    return distance(at, center_of(cell)) / RANGE


def test_it_takes_the_panels_before_the_fence():
    squad = [unit(1, "gunner", (21, y)) for y in (11, 13)]
    match = battle(*squad, FAR_AWAY, on=BUNKER, mode="assault", squads=True)
    views = list(commanded(match, 35))
    first = [view for view in views if view.board.objective == 1]
    assert all(cell_of(u.at)[0] < 21 for view in first[1:] for u in view.units)
    assert (match.result.winner, len(first) <= 8) == (1, True)


def test_it_falls_back_when_the_panels_are_lost():
    takers = unit(1, "lancer", (12, 4)), unit(1, "lancer", (12, 19))
    match = battle(*takers, unit(2, "gunner", (21, 12), 270), on=BUNKER, mode="assault")
    assert Commander(match.briefing(2))._post_of(own(match, 2), match.view(2)).at in (
        *(center_of((12, 4)), center_of((12, 19))),
    )
    wait(match, 2)
    *_, last = commanded(match, 9, seat=2)
    assert (last.board.objective, ranges(last.units[0].at, (36, 12)) < 4) == (2, True)


def test_it_follows_a_moving_statue_home():
    homes = feature("home", (3, 20), team=1), feature("home", (46, 22), team=2)
    on = placing(feature("statue", (22, 12)), *homes)
    match = battle(unit(1, "gunner", (16, 10)), FAR_AWAY, on=on, mode="statue")
    gaps = [
        distance(view.units[0].at, site.at) / RANGE
        for view in commanded(match, 24)
        for site in view.board.sites
        if site.kind == "statue" and site.team == 1
    ]
    assert len(gaps) > 8
    assert max(gaps) < 5
    assert match.view(0).board.scores[0].points == 1


def test_it_ferries_a_group_to_an_island():
    squad = [unit(1, "gunner", (2, y)) for y in (11, 12, 13)]
    marooned = unit(2, "lancer", (48, 12))
    match = battle(*squad, marooned, on=load_map("isles"), mode="hill", squads=True)
    *_, last = commanded(match, 16)
    assert [cell_of(u.at)[0] > 15 for u in last.units if not u.design.role] == [True] * 3
    assert [zone.team for zone in sites(match, 0, "zone")] == [1, 1]


def test_no_group_idles_at_an_unimportant_waypoint():
    squad = [unit(1, "gunner", cell) for cell in ((30, 12), (36, 18), (24, 6), (6, 12))]
    match = battle(*squad, FAR_AWAY, on=ZONES, mode="hill", squads=True)
    views = list(commanded(match, 16))
    for before, after in zip(views, views[2:], strict=False):
        for was, now in zip(before.units, after.units, strict=True):
            at_a_zone = min(ranges(now.at, cell) for cell in ((10, 4), (12, 20))) < 6
            assert at_a_zone or distance(was.at, now.at) > RANGE
    assert [zone.team for zone in sites(match, 0, "zone")] == [1, 1]


def strike_with(ally):
    units = unit(1, "lancer", (5, 12), item=Item.STRIKE), unit(1, "lancer", ally)
    enemies = unit(2, "lancer", (18, 12)), unit(2, "lancer", (20, 13))
    match = battle(*units, *enemies, on=ZONES, mode="hill", phase=Phase.FIRE)
    match.resolve({0: Commander(match.briefing(0)).decide(match.view(0))})
    return own(match, 0).item is None, match.state.tallies[min(match.state.tallies) + 1].taken


@given(st.integers(14, 24), st.integers(8, 17))
def test_it_never_strikes_an_ally(x, y):
    assert strike_with((x, y))[1] == 0


def test_it_strikes_once_the_ally_is_clear():
    assert [strike_with(ally)[0] for ally in ((19, 12), (10, 12))] == [False, True]


def test_a_teammates_ping_draws_it():
    units = unit(1, "lancer", (3, 3)), unit(1, "gunner", (30, 12)), FAR_AWAY
    match = battle(*units, on=ZONES, mode="hill")
    match.resolve({0: Orders(ping=center_of((36, 20)))})
    match.resolve({})
    *_, last = commanded(match, 5, seat=1)
    assert ranges(last.units[0].at, (36, 20)) < 4


def test_priorities_spread_by_road_and_not_through_a_wall():
    on = placing(feature("zone", (18, 6)), on=field(wall(21, rows=range(21))))
    match = battle(unit(1, "lancer", (3, 3)), FAR_AWAY, on=on, mode="hill")
    plan = Plan(match.state.ground, match.briefing(0), match.view(0), CommanderTuning())
    at = dict(zip(map(cell_of, plan.network.points), plan.priorities(), strict=True))
    assert at[18, 6] == 0.95
    assert at[18, 6] > at[12, 6] > at[6, 6] > at[24, 6] > 0


def test_its_rally_orders_are_there_for_allies_to_see():
    units = unit(1, "lancer", (3, 3)), unit(1, "gunner", (30, 12)), FAR_AWAY
    match = battle(*units, on=ZONES, mode="hill")
    list(commanded(match, 1, seat=1))
    assert cell_of(sites(match, 0, "spawn")[0].rally) in ((10, 4), (12, 20))
