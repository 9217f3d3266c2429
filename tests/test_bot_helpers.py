"""The numbers that a bot may give, and what its helpers foresee."""

import math
from decimal import Decimal
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from msgspec import convert
from msgspec.structs import replace

import battlerange as br
from brg_auto.rounding import as_table
from brg_engine.geometry import center_of
from brg_engine.referee.state import key_for
from brg_engine.rulebook.gunnery import guns, line_between, odds, why_not
from brg_engine.types.rules import STEALTH
from brg_protocol.replay import read_replay
from tests.support.scenario import RULES, battle, design, field, fire, order, own, unit, wall

REALS = [float, np.int64, np.float32, np.array, Decimal, Fraction]
HIDDEN = design("lancer", systems=(STEALTH,))


def squad_orders(number, group):
    place = group([number(300), number(700)])
    legs = br.Turn(number(9)), br.Forward(number(8)), br.Reverse(number(7))
    legs += br.Jump(number(6), number(5)), br.Fly(number(4), number(-3), number(-2))
    one = br.Order("1", legs, (br.Shot(number(1), place),), use=place)
    return br.Orders((one,), rallies=(br.Rally(place, place),), ping=place)


@pytest.mark.parametrize("number", REALS)
@pytest.mark.parametrize("group", [list, np.array])
def test_orders_take_any_real_numbers_in_any_sequence(number, group):
    assert convert(as_table(squad_orders(number, group)), br.Orders) == squad_orders(int, tuple)


@pytest.mark.parametrize(
    ("given", "taken"),
    [
        (br.Turn(-10), br.Turn(350)),
        (br.Turn(359.7), br.Turn(0)),
        (br.Forward(Fraction(5, 3)), br.Forward(2)),
        (br.Forward(1e9), br.Forward(2**20)),
        (br.Fly(900, 270), br.Fly(900, -90)),
        (br.Order("1", reason="x" * 300), br.Order("1", reason="x" * 120)),
        (br.Order("1", reason="a\nb\x1b\ud800"), br.Order("1", reason="a b  ")),
        (br.Order(np.str_("1"), reason=(1.5, 2)), br.Order("1", reason="(1.5, 2)")),
        (br.Order("1", reason=None), br.Order("1")),
    ],
)
def test_what_is_nearly_an_order_is_taken_as_one(given, taken):
    assert convert(as_table(given), type(taken)) == taken


@pytest.mark.parametrize("number", REALS)
def test_the_helpers_take_any_real_numbers(number):
    match = battle(unit(1, "lancer", (5, 5)), unit(2, "lancer", (12, 9)))
    bot, me = br.Bot(match.briefing(0)), own(match, 0)

    def answers(n, group):
        a, b = group([n(3000), n(1500)]), group([n(2000), n(900)])
        return (
            (br.distance(a, b), br.bearing(a, b), br.advance(a, n(-10), n(500))),
            (br.facing_struck(a, n(45), b), bot.can_see(a, b), bot.legs_to(me, a, face=b)),
            bot.after(me, [br.Turn(n(100)), br.Forward(n(300))]),
            (bot.hit_chance(replace(me, at=b), n(0), a), bot.shots_at(me, [a])),
        )

    assert answers(number, np.array) == answers(int, tuple)


@pytest.mark.parametrize("bad", [math.nan, math.inf, np.float32("nan"), Decimal("-inf")])
def test_a_number_that_is_not_finite_is_named(bad):
    class Lost(br.Bot):
        def plan_motion(self, unit, view):
            return br.Order(unit.id, [br.Turn(bad)])

    with pytest.raises(br.InputError, match="turn 1, motion phase: heading must be a finite"):
        br.play_match(Lost, "idle")
    with pytest.raises(br.InputError, match="a place's y must be a finite number"):
        br.distance((0, 0), (0, bad))


def test_a_classs_orders_are_tidied_and_its_replay_can_be_read(tmp_path):
    class Loose(br.Bot):
        def plan_motion(self, unit, view):
            return br.Order(unit.id, [br.Turn(np.float32(-9.8))], reason="a\n" * 200)

    br.play_match(Loose, "auto", designs="lancer", map="arena", seed=1, replay=tmp_path / "g.brg")
    (taken,) = read_replay(tmp_path / "g.brg").frames[0].orders[0].units
    assert (taken.legs, taken.reason) == ((br.Turn(350),), "a " * 60)


def test_a_class_that_needs_no_helpers_need_not_call_its_bases_constructor():
    class Bare(br.Bot):
        def __init__(self, briefing):
            pass

    assert br.play_match(Bare, "auto", designs="lancer", map="arena", seed=1).winner == 2


def referees_chances(match):
    """For each mount of the first unit, at the first enemy."""
    state, ours, theirs = match.state, key_for(1, 0), key_for(2, 0)
    me, seen = state.units[ours], theirs in state.sees.seen_by(ours)
    line = line_between(RULES, me, state.units[theirs], in_sight=seen)
    return [
        0
        if why_not(RULES, me, gun, line)
        else odds(RULES, me, RULES.weapons[gun.weapon], line).chance
        for gun in guns(RULES, me).values()
    ]


@pytest.mark.parametrize("ours", ["lancer", "hawk"])
@pytest.mark.parametrize("theirs", ["lancer", "hawk", HIDDEN], ids=["tank", "aero", "stealth"])
def test_the_chance_after_a_move_is_the_referees_if_the_enemy_holds(ours, theirs):
    rng, could_fire = Random(1), set()
    town = field({(rng.randrange(8, 30), rng.randrange(20)): "#" for _ in range(60)})
    free = [(x, y) for x in range(12, 26) for y in range(4, 16) if town.terrain[y][x] == "."]
    for _ in range(80):
        a, b = rng.sample(free, 2)
        match = battle(
            unit(1, ours, a, altitude=3 * br.RANGE), unit(2, theirs, b, rng.randrange(360)), on=town
        )
        bot, me, view = br.Bot(match.briefing(0)), own(match, 0), match.view(0)
        for enemy in view.contacts:
            legs = bot.legs_to(me, center_of(rng.choice(free)), face=enemy.at)
            there = bot.after(me, legs)
            chances = [bot.hit_chance(there, mount, enemy) for mount in guns(RULES, me)]
            shots = bot.shots_at(there, [enemy])
            match.resolve(order(match, 0, *legs))
            if own(match, 0).at == there.at:  # the enemy was not in the way
                # A view gives an enemy Aero's speed only roughly.
                assert chances == pytest.approx(referees_chances(match), abs=int(theirs == "hawk"))
                match.check(0, br.Orders((br.Order(me.id, shots=shots),)))
                could_fire.add(bool(shots))
    assert could_fire == {True, False}


@pytest.mark.parametrize("has_fired", [False, True])
def test_stealth_hides_an_enemy_from_a_unit_that_backs_off_unless_it_has_just_fired(has_fired):
    match = battle(
        unit(1, "lancer", (10, 5)),
        unit(2, HIDDEN, (10 + RULES.sight.stealth, 5), 270),
        phase=br.Phase.FIRE,
    )
    match.resolve(fire(match, 1) if has_fired else {})
    bot, view, legs = br.Bot(match.briefing(0)), match.view(0), [br.Reverse(br.RANGE)]
    bot.mind_gates(view)
    chance = bot.hit_chance(bot.after(view.units[0], legs), 0, view.contacts[0])
    match.resolve(order(match, 0, *legs))
    assert (chance > 0) == (referees_chances(match)[0] > 0) == has_fired


def test_a_move_can_bring_a_teammates_contact_into_sight():
    units = unit(1, "lancer", (6, 4)), unit(1, "lancer", (12, 2)), unit(2, "lancer", (12, 4))
    match = battle(*units, on=field(wall(7, rows=range(5))))
    bot, me, (enemy,) = br.Bot(match.briefing(0)), own(match, 0), match.view(0).contacts
    legs = bot.legs_to(me, center_of((6, 7)), face=enemy.at)
    assert (bot.hit_chance(me, 0, enemy), bot.shots_at(me, [enemy])) == (0, ())
    shots = bot.shots_at(bot.after(me, legs), [enemy])
    match.resolve(order(match, 0, *legs))
    assert shots == bot.shots_at(own(match, 0), match.view(0).contacts) != ()


def test_a_gun_has_a_chance_at_a_place_in_sight_but_is_never_ordered_to_fire_at_one():
    units = unit(1, "lancer", (5, 5)), unit(2, "lancer", (40, 20))
    match = battle(*units, on=field(wall(7, rows=range(5))))
    bot, me = br.Bot(match.briefing(0)), own(match, 0)
    clear, hidden, off_map = center_of((11, 7)), center_of((11, 1)), center_of((6, -3))
    assert bot.hit_chance(me, 0, clear) > 0
    assert bot.hit_chance(me, 0, hidden) == bot.hit_chance(me, 0, off_map) == 0
    assert bot.shots_at(me, [clear]) == ()
