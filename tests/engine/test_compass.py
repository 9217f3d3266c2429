"""No rule and no stock bot favors a direction: a map that is turned gives the same match."""

from collections import Counter

import pytest
from msgspec.structs import replace

from brg_auto.registry import find_bot
from brg_engine import editions
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, center_of
from brg_engine.match import Match
from brg_engine.types.setup import Mode, Seat, Setup
from brg_maps.catalog import load_map
from tests.support.scenario import RULES, battle, design, field, unit

TURNS = 12


def turned(battle_map):
    """A quarter turn clockwise."""
    last = len(battle_map.terrain) - 1

    def grid(rows):
        return tuple("".join(column) for column in zip(*rows[::-1], strict=True))

    def moved(things):
        return tuple(replace(thing, x=last - thing.y, y=thing.x) for thing in things)

    terrain, height = grid(battle_map.terrain), grid(battle_map.height)
    starts, features = moved(battle_map.starts), moved(battle_map.features)
    return replace(battle_map, terrain=terrain, height=height, starts=starts, features=features)


def history(battle_map, mode, bot, roster, edition=editions.LATEST):
    seats = tuple(Seat(bot, start.team, tuple(map(design, roster))) for start in battle_map.starts)
    match = Match(Setup(RULES, battle_map, seats, Mode(mode), edition=edition), 1)
    bots = [find_bot(bot)(match.briefing(seat)) for seat in range(len(seats))]
    while match.turn <= TURNS and not match.result:
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()})
        yield [(u.at, u.heading, u.armor) for u in match.state.units.values()]


def plays_alike_when_turned(name, *how):
    upright = load_map(name)
    side = len(upright.terrain) * RANGE
    expected = [
        [((side - y, x), (heading + 90) % 360, armor) for (x, y), heading, armor in phase]
        for phase in history(upright, *how)
    ]
    return list(history(turned(upright), *how)) == expected


@pytest.mark.parametrize(
    ("name", "mode", "bot", "roster"),
    [
        ("atoll", "elimination", "normal", ["lancer"]),
        ("crossroads", "elimination", "normal", ["beamer"]),
        ("crossroads", "elimination", "easy", ["gunner"]),
        ("atoll", "elimination", "hard", ["raider"]),
        ("airfield", "elimination", "hard", ["gunner", "hawk"]),
        ("hill", "hill", "commander", ["lancer", "raider"]),
        ("domination", "domination", "walker", ["lancer", "raider"]),
        ("rocket", "rocket", "commander", ["gunner", "stalker"]),
    ],
)
def test_a_match_on_a_turned_map_is_the_same_match_turned(name, mode, bot, roster):
    assert plays_alike_when_turned(name, mode, bot, roster)


def test_the_first_edition_keeps_its_leaning():
    assert not plays_alike_when_turned("atoll", "elimination", "normal", ["lancer"], editions.FIRST)


def test_enemies_met_together_are_lettered_nearest_first_and_then_by_lot():
    def lettered(seed):
        enemies = (unit(2, "lancer", cell) for cell in ((14, 10), (26, 10), (20, 13)))
        view = battle(unit(1, "lancer", (20, 10)), *enemies, seed=seed).view(0)
        return tuple(contact.at for contact in sorted(view.contacts, key=lambda c: c.id))

    west, east, near = center_of((14, 10)), center_of((26, 10)), center_of((20, 13))
    orders = Counter(lettered(seed) for seed in range(60))
    assert orders.keys() == {(near, west, east), (near, east, west)}
    assert min(orders.values()) >= 20


def test_where_four_cells_are_equally_central_each_is_the_middle_of_some_matches():
    setup = Setup(RULES, field(), tuple(Seat("x", team, (design("lancer"),)) for team in (1, 2)))
    matches = [Match(setup, seed) for seed in range(30)]
    middles = [find_bot("auto")(match.briefing(0)).middle for match in matches]
    assert middles == [match.state.ground.middle for match in matches]
    assert set(middles) == {center_of((x, y)) for x in (23, 24) for y in (11, 12)}


def test_a_match_of_a_later_edition_is_refused():
    seats = tuple(Seat("x", team, (design("lancer"),)) for team in (1, 2))
    with pytest.raises(InputError, match=r"edition 99 .* upgrade"):
        Match(Setup(RULES, field(), seats, edition=99), 1)
