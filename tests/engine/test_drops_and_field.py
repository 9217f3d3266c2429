"""Supply drops, a field that closes by driving distance, and the limit on Aeros."""

import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, cell_of, center_of
from brg_engine.guesses import state_from_view
from brg_engine.referee.features.drops import current_drop
from brg_engine.rulebook.field import from_center
from brg_engine.types.events import Burned, Happening, News
from brg_engine.types.rules import Closing, Drops, Mechanics
from brg_engine.types.scenario import Scenario, Side, squad
from brg_maps.scenarios import setup_for
from tests.support.scenario import BARE, RULES, battle, design, events, field, own, unit, wait

DROPS = replace(RULES, drops=Drops(first=3, every=4, warning=1, radius=2, repair=30))
MIDDLE, FAR = (24, 12), (2, 2)


def test_a_drop_is_announced_lands_and_lies_there_until_it_is_taken():
    match = battle(unit(1, "lancer", FAR), unit(2, "lancer", (45, 2)), rules=DROPS)
    waits = []
    for _ in range(6):
        waits.append(match.view(0).drop and match.view(0).drop.lands_in)
        wait(match)
    assert waits == [None, 1, 0, 0, 0, 0]


def test_taking_it_repairs_the_whole_team_and_everyone_hears_of_it():
    units = unit(1, "lancer", MIDDLE, armor=BARE), unit(1, "gunner", FAR, armor=BARE)
    match = battle(*units, unit(2, "lancer", (45, 2), armor=BARE), rules=DROPS, turn=3)
    wait(match)
    assert [sum(own(match, seat).armor) for seat in range(3)] == [30, 30, 0]
    assert [(n.what, n.team) for n in events(match, 2, News)] == [(Happening.SUPPLIED, 1)]
    assert match.view(0).drop is None
    assert current_drop(state_from_view(match.briefing(0), match.view(0), {})) is None
    wait(match, 3)
    assert match.view(0).drop.lands_in == 0


@pytest.mark.parametrize(
    "near", [[(1, "lancer"), (2, "lancer")], [(1, "hawk")]], ids=["contested", "an Aero"]
)
def test_only_tanks_that_have_it_to_themselves_take_it(near):
    units = [unit(team, name, (23 + n, 12)) for n, (team, name) in enumerate(near)]
    match = battle(*units, unit(2, "lancer", FAR), rules=DROPS, turn=3)
    match.resolve({})
    match.state.units[256] = replace(match.state.units[256], at=center_of((23, 12)))
    match.resolve({})
    assert match.view(0).drop.lands_in == 0


# A wall beside the middle, with its only way round at the bottom of the map.
WALLED = field({(26, y): "#" for y in range(22)})


def closing(driven, top_speed=0):
    numbers = Closing(warning=0, start=1, turns=4, radius=6, damage=1, top_speed=top_speed)
    return replace(RULES, closing=numbers, mechanics=Mechanics(driven_field=driven))


@pytest.mark.parametrize("driven", [False, True])
def test_a_driven_field_burns_a_unit_that_is_near_only_as_the_crow_flies(driven):
    units = unit(1, "lancer", (28, 12)), unit(2, "lancer", (22, 12))
    match = battle(*units, on=WALLED, rules=closing(driven), turn=5)
    way = from_center(match.state.ground, match.view(0).field, own(match, 0).at) / RANGE
    assert 20 < way < 26 if driven else way < 6
    wait(match)
    assert [bool(events(match, seat, Burned)) for seat in (0, 1)] == [driven, False]


def test_it_begins_round_all_the_ground_and_closes_no_faster_than_its_top_speed():
    units = unit(1, "lancer", (47, 0)), unit(2, "lancer", MIDDLE)
    match = battle(*units, on=WALLED, rules=closing(True, top_speed=2))
    now = match.view(0).field
    assert cell_of(now.center)[0] < 26
    assert from_center(match.state.ground, now, own(match, 0).at) <= now.radius + 2 * RANGE
    assert RANGE < now.radius - now.next_radius <= 2 * RANGE


def test_a_team_over_the_aero_limit_is_refused_and_dealing_keeps_to_it():
    limited = replace(RULES, aero_limit=1)
    with pytest.raises(InputError, match="allow a team 1 Aero, and one has 2"):
        battle(unit(1, "hawk", FAR), unit(1, "condor", MIDDLE), unit(2, "hawk", FAR), rules=limited)
    sides = tuple(Side("x", team, squad((), 3)) for team in (1, 1, 2))
    pool = design("hawk"), design("lancer")
    setup = setup_for(Scenario(limited, replace(field(), aeros=2), sides, pool=pool), 1)
    assert [sum(d.flies for d in seat.designs) for seat in setup.seats] == [1, 0, 1]
