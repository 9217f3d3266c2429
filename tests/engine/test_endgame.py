from functools import partial

import pytest

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, cell_of, distance
from brg_engine.match import Match
from brg_engine.types.events import Burned, Cause
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Hardpoint, Mount
from brg_engine.types.views import Phase
from brg_maps.catalog import load_map, stock_names
from tests.support import scenario
from tests.support.scenario import BARE, RULES, design, events, field, own, unit, wall

battle = partial(scenario.battle, phase=Phase.FIRE)
FAR = unit(2, "lancer", (46, 22))
WORN = {
    "armor": BARE,
    "reactor": 14,
    "mounts": (Mount("autocannon", 0, 0), Mount("autocannon", 6, 3)),
    "hardpoints": (Hardpoint(3, None, "jump-pack"),),
}


def test_resupply_rearms_and_repairs_internals_before_armor():
    match = battle(unit(1, "gunner", (5, 5), **WORN), FAR, turn=10)
    match.resolve({})
    mended = own(match, 0)
    assert (mended.reactor, mended.mounts) == (54, (Mount("autocannon", 6, 12),) * 2)
    assert (sum(mended.armor), mended.repair_stock) == (160 - 40 - 6, 160)
    assert mended.hardpoints[0].load == "jump-pack"
    assert match.view(0).resupply_turn == 20


@pytest.mark.parametrize(
    ("turn", "changes", "repaired"),
    [(9, {}, 0), (20, {}, 160), (10, {"repair_stock": 25}, 25), (10, {"life_support": 3}, 80)],
)
def test_repair_is_limited_by_the_calendar_the_stock_and_life_support(turn, changes, repaired):
    match = battle(unit(1, "gunner", (5, 5), **WORN, **changes), FAR, turn=turn)
    stock = own(match, 0).repair_stock
    match.resolve({})
    assert stock - own(match, 0).repair_stock == repaired


def test_the_field_gives_warning_then_closes_and_kills_what_stays_outside():
    match = battle(unit(1, "lancer", (24, 12)), unit(2, "lancer", (47, 0)), turn=34)
    assert match.view(0).field is None
    match.resolve({})
    assert match.view(0).field.starts_in == 5
    burns = 0
    while not match.result:
        ring, outside = match.view(1).field, match.phase is Phase.FIRE
        outside &= distance(own(match, 1).at, ring.center) > ring.radius
        match.resolve({})
        assert bool(events(match, 1, Burned)) == outside
        burns += outside
    assert (match.result.winner, match.result.fates[1].cause) == (1, Cause.FIELD)
    assert burns > 1
    assert match.result.fates[0].kills == 0


def test_the_field_closes_on_ground_that_can_be_reached():
    moat = {(x, y): "~" for x in range(20, 29) for y in range(8, 17) if (x, y) != (24, 12)}
    match = battle(unit(1, "lancer", (5, 5)), FAR, on=field(moat), turn=90)
    assert cell_of(match.view(0).field.center) in match.state.ground.region((5, 5))


def test_the_field_stays_open_where_a_team_could_not_reach_the_middle():
    match = battle(unit(1, "lancer", (5, 5)), FAR, on=field(wall(30, "~", range(24))), turn=90)
    assert match.view(0).field is None


@pytest.mark.parametrize(("changes", "winner"), [({}, None), ({"armor": BARE}, 2)])
def test_at_the_turn_limit_the_most_value_wins(changes, winner):
    units = unit(1, "lancer", (23, 11), repair_stock=0, **changes), unit(2, "lancer", (24, 12))
    match = battle(*units, turn=RULES.turn_limit)
    match.resolve({})
    assert (match.result.winner, match.result.timed_out) == (winner, True)


@pytest.mark.parametrize("name", stock_names("map"))
def test_a_stock_map_deploys_two_teams_in_mirror_image(name):
    squad = (design("lancer"),) * 12
    match = Match(Setup(RULES, load_map(name), (Seat("a", 1, squad), Seat("b", 2, squad))), 1)
    ground = match.state.ground
    for one, other in zip(match.view(0).units, match.view(1).units, strict=True):
        assert other.at == (ground.width * RANGE - one.at[0], ground.height * RANGE - one.at[1])
        assert other.heading == (one.heading + 180) % 360


def test_eight_teams_of_sixteen_deploy_on_free_ground_even_with_fewer_starts():
    seats = tuple(Seat("x", team, (design("lancer"),) * 16) for team in range(1, 9))
    match = Match(Setup(RULES, load_map("river"), seats), 1)
    places = {unit.at for unit in match.state.units.values()}
    assert len(places) == 128
    assert all(match.state.ground.can_stand(place) for place in places)


def test_a_start_with_no_room_is_refused():
    cramped = field({(x, y): "~" for x in range(48) for y in range(24) if x == 2 or y == 21})
    seats = (Seat("a", 1, (design("lancer"),) * 5), Seat("b", 2, (design("lancer"),)))
    with pytest.raises(InputError, match="no room for 5 units around team 1"):
        Match(Setup(RULES, cramped, seats), 1)
