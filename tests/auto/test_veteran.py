"""Veteran against the three faults that Kirby left open. Auto is shown to have each of them."""

import msgspec
import pytest

from brg_auto.auto import Auto
from brg_auto.skills.routes import routes_to
from brg_auto.veteran.bot import Veteran
from brg_engine.geometry import RANGE, cell_of, distance
from brg_engine.match import Match
from brg_engine.rulebook.gunnery import facing_struck
from brg_engine.types.orders import Orders
from brg_engine.types.views import Phase
from tests.engine.test_fire import doomed
from tests.engine.test_properties import setup_for
from tests.support.scenario import battle, design, field, own, unit


def turns_until(kind, match, is_there):
    bot = kind(match.briefing(0))
    while match.turn < 35 and not is_there(cell_of(own(match, 0).at)):
        match.resolve({0: bot.decide(match.view(0))})
        match.resolve({})
    return match.turn - 1 if match.turn < 35 else None


def after_one_move(kind, *units):
    match = battle(*units, turn=3)
    match.resolve({0: kind(match.briefing(0)).decide(match.view(0))})
    return [own(match, seat) for seat in range(len(units))]


@pytest.mark.parametrize("bridge", [4, 28])
def test_it_crosses_a_river_by_the_only_bridge(bridge):
    """The bridge is 12 ranges off the straight line, and there is no jump pack."""
    river = {(x, y): "=" if y == bridge else "~" for x in (19, 20, 21) for y in range(33)}
    raider = design("raider", hardpoints=())
    target = design("lancer", weapons=(), rounds=())
    match = battle(
        unit(1, raider, (10, 16)), unit(2, target, (34, 16)), on=field(river, size=(48, 33))
    )
    shortest = routes_to(match.state.ground, (22, bridge)).cost((10, 16)) / own(match, 0).mobility
    assert turns_until(Veteran, match, lambda cell: cell[0] > 21) <= 1.5 * shortest


def test_it_finds_its_way_out_of_a_dead_end_in_a_town():
    walls = {(22, y): "#" for y in range(4, 21)}
    walls |= {(x, y): "#" for x in range(10, 23) for y in (4, 20)}

    def turns(kind):
        spotter = unit(1, design("raider", weapons=(), rounds=()), (40, 12))
        target = unit(2, design("lancer", weapons=(), rounds=()), (28, 12))
        raider = unit(1, design("raider", hardpoints=()), (19, 12))
        return turns_until(
            kind, battle(raider, spotter, target, on=field(walls)), lambda c: c[0] > 23
        )

    assert turns(Auto) is None
    assert turns(Veteran) <= 15


def test_it_keeps_a_stripped_facing_from_a_flanker_while_it_fights_another():
    slow = design("gunner", hardpoints=(), reactor=16)
    still = design("gunner", hardpoints=(), reactor=1)
    me = unit(1, slow, (20, 12), 90, armor=(100, 0, 0, 60, 60, 90))

    def armor_shown(kind):
        ours, *enemies = after_one_move(
            kind, me, unit(2, still, (28, 12), 270), unit(2, still, (24, 20), 330)
        )
        return [ours.armor[facing_struck(ours.at, ours.heading, enemy.at)] for enemy in enemies]

    assert min(armor_shown(Auto)) == 0
    assert min(armor_shown(Veteran)) > 0


def test_its_flight_from_one_pursuer_does_not_carry_it_into_the_rest():
    me = unit(1, design("raider", hardpoints=()), (24, 12), 90, armor=(0, 0, 5, 5, 5, 0))
    pursuer = unit(2, "stalker", (19, 12), 90)
    rest = [unit(2, design("stalker", systems=()), (35, y), 270) for y in (10, 12, 14)]

    def gained_on_the_rest(kind):
        ours, _, *others = after_one_move(kind, me, pursuer, *rest)
        return 11 - min(distance(ours.at, other.at) for other in others) / RANGE

    assert gained_on_the_rest(Auto) > 3
    assert gained_on_the_rest(Veteran) < 1


def test_a_squad_does_not_spend_every_shot_on_an_enemy_that_is_as_good_as_dead():
    squad = [unit(1, "lancer", (5, y)) for y in range(2, 14, 2)]
    enemies = doomed(2, (9, 7), 270), unit(2, "gunner", (10, 8), 270, armor=(30,) * 6)
    match = battle(*squad, *enemies, phase=Phase.FIRE, squads=True)
    orders = Veteran(match.briefing(0)).decide(match.view(0))
    targets = [shot.target for order in orders.units for shot in order.shots]
    assert len(targets) == 12 and 3 <= targets.count("A") <= 9


@pytest.mark.parametrize("seed", range(6))
def test_its_orders_are_legal_in_whole_games_of_any_shape(seed):
    teams = ((1, 2), (1, 1, 2, 2), (1, 2, 3))[seed % 3]
    match = Match(setup_for(seed, teams, aeros=2 * (seed % 2)), seed)
    bots = [Veteran(match.briefing(seat)) for seat in range(len(teams))]
    while not match.result:
        orders = {seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()}
        for seat, sealed in orders.items():
            match.check(seat, msgspec.json.decode(msgspec.json.encode(sealed), type=Orders))
        match.resolve(orders)
    assert not match.result.timed_out
