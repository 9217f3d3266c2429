"""The shared pilot, and Auto's `antiair` stage."""

import pytest

from brg_auto.auto import Auto, Stage
from brg_auto.registry import stock_bots
from brg_engine.geometry import RANGE
from brg_engine.types.events import Moved, Stop
from tests.auto.test_auto import decide
from tests.support.scenario import battle, design, events, field, unit

AERO, TANK = unit(2, "hawk", (5, 18), 90), unit(2, "lancer", (14, 5), 270)


def label(match, *, aero):
    return next(c.id for c in match.view(0).contacts if bool(c.altitude) == aero)


@pytest.mark.parametrize("bot", [name for name in stock_bots() if name != "idle"])
@pytest.mark.parametrize("aero", ["hawk", "condor"])
def test_every_stock_bot_finds_and_destroys_a_target_from_the_air_without_stalling(bot, aero):
    target = unit(2, design("raider", armor=(20,) * 6), (80, 20))
    match = battle(unit(1, aero, (3, 3), 270), target, on=field(size=(90, 40)), seed=2)
    pilot = stock_bots()[bot](match.briefing(0))
    while not match.result:
        orders = pilot.decide(match.view(0))
        match.check(0, orders)
        match.resolve({0: orders})
        assert all(move.stop is not Stop.STALL for move in events(match, 0, Moved))
    assert match.result.winner == 1


def test_a_pilot_keeps_the_energy_that_it_needs_to_stay_up():
    lasers = design("hawk", weapons=("heavy-laser",) * 2, rounds=(0, 0), reactor=35, battery=0)
    match = battle(unit(1, lasers, (5, 5), altitude=6 * RANGE), unit(2, "lancer", (12, 6)))
    match.resolve({})
    assert len(decide(match, Stage.JUMPS).shots) == 1


def test_a_long_range_unit_puts_an_aero_first_for_motion_and_for_fire():
    match = battle(unit(1, "archer", (5, 5), 135), AERO, TANK)
    assert decide(match, Stage.JUMPS).reason.endswith(label(match, aero=False))
    assert decide(match, Stage.ANTIAIR).reason.endswith(label(match, aero=True))
    match.resolve({})
    assert decide(match, Stage.JUMPS).shots[0].target == label(match, aero=False)
    assert decide(match, Stage.ANTIAIR).shots[0].target == label(match, aero=True)


def test_others_ignore_an_aero_for_motion_but_prefer_it_for_fire_in_range():
    match = battle(unit(1, "gunner", (5, 5)), unit(2, "hawk", (1, 7), altitude=6 * RANGE), TANK)
    assert decide(match, Stage.JUMPS).reason.endswith(label(match, aero=True))
    assert decide(match, Stage.ANTIAIR).reason.endswith(label(match, aero=False))
    match.resolve({})
    assert decide(match, Stage.ANTIAIR).shots[0].target == label(match, aero=True)


def test_it_loads_missiles_after_seeing_an_aero_and_goes_back_when_it_sees_no_more():
    def loads(bot, turn, *enemies):
        match = battle(unit(1, "lancer", (5, 5)), *enemies, turn=turn)
        return bot.decide(match.view(0)).units[0].loads

    briefing = battle(AERO, unit(1, "lancer", (5, 5))).briefing(1)
    assert loads(Auto(briefing, Stage.JUMPS), 10, AERO) is None
    bot = Auto(briefing)
    assert [loads(bot, 3, AERO), loads(bot, 10, TANK), loads(bot, 20, TANK)] == [
        None,
        ("aa-missile",),
        ("jump-pack",),
    ]
