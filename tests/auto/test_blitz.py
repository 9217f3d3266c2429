"""The stock bots, and users' ones, under rules that have tactics."""

from collections import Counter
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from battlerange import Bot, InputError, Order, Tactic, play_match
from brg_auto.auto import Auto, Stage
from brg_auto.hive.breeding import first_generation
from brg_auto.registry import find_bot
from brg_auto.veteran.bot import Veteran
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.setup import Mode
from brg_engine.types.views import View
from brg_maps.catalog import load_map, load_rules, stock_designs, stock_names
from brg_maps.scenarios import setup_for
from tests.engine.test_tactics import BRACE, ODDS, OVERWATCH, SPRINT
from tests.support.scenario import battle, forward, order, own, unit

BLITZ = load_rules("blitz")
POOL = stock_designs(BLITZ, 1000)
MISSILE = ODDS.weapons["missile"]


def test_every_stock_design_is_legal_under_blitz():
    assert len(POOL) == len(stock_names("design"))


@pytest.mark.parametrize("mode", Mode)
def test_every_mode_is_played_to_its_end_with_legal_orders_and_tactics(mode):
    waves = MODES[mode].waves
    sides = tuple(Side("x", team, squad((), 2)) for team in ((1,) if waves else (1, 2)))
    scenario = Scenario(BLITZ, load_map(MODES[mode].map), sides, mode, POOL)
    match = Match(setup_for(scenario, 5, first_generation(Random(5))), 5)
    names = "normal", "hive" if waves else "hard"
    bots, chosen = [find_bot(name)(match.briefing(n)) for n, name in enumerate(names)], Counter()
    while not match.result:
        orders = {seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()}
        for seat, sealed in orders.items():
            match.check(seat, sealed)
            chosen.update(order.tactic for order in sealed.units if order.tactic)
        match.resolve(orders)
    assert len(chosen) >= 2
    assert msgspec.json.decode(msgspec.json.encode(match.view(0)), type=View) == match.view(0)


@pytest.mark.parametrize(
    ("name", "enemy", "tactic"),
    [
        ("gunner", unit(2, "lancer", (33, 10)), SPRINT),
        ("gunner", unit(2, "lancer", (16, 10), moved=800), OVERWATCH),
        ("archer", unit(2, "lancer", (29, 10)), BRACE),
        ("lancer", unit(2, "lancer", (14, 10)), None),
    ],
)
def test_auto_has_a_simple_use_for_each_tactic(name, enemy, tactic):
    match = battle(unit(1, name, (5, 10)), enemy, rules=ODDS)
    earlier, finished = Auto(match.briefing(0), Stage.JUMPS), Auto(match.briefing(0))
    plain, chosen = (bot.decide(match.view(0)).units[0] for bot in (earlier, finished))
    assert (plain.tactic, chosen.tactic) == (None, tactic)
    assert chosen.reason.startswith("bracing") == (tactic is BRACE)


def test_veteran_learns_to_watch_an_enemy_that_moves_and_not_one_that_stands():
    rules = replace(
        ODDS,
        weapons=ODDS.weapons | {"missile": replace(MISSILE, evasion=20)},
        tactics=ODDS.tactics | {OVERWATCH: replace(ODDS.tactics[OVERWATCH], power=50)},
    )

    def last_choice(moves):
        match = battle(unit(1, "archer", (5, 10)), unit(2, "raider", (25, 22), 0), rules=rules)
        bot = Veteran(match.briefing(0))
        for _ in range(4):
            bot.decide(match.view(0))
            theirs = order(match, 1, forward(4)) if moves else order(match, 1, tactic=BRACE)
            match.resolve(theirs)
            bot.decide(match.view(0))
            match.resolve({})
        return bot.decide(match.view(0)).units[0].tactic

    assert last_choice(moves=True) is OVERWATCH
    assert last_choice(moves=False) in (None, BRACE)


def test_a_users_bot_previews_a_tactic_with_the_helpers():
    match = battle(unit(1, "gunner", (5, 10)), unit(2, "lancer", (19, 10)), rules=ODDS)
    bot, me, (enemy,) = Bot(match.briefing(0)), own(match, 0), match.view(0).contacts
    assert bot.hit_chance(bot.using(me, "brace"), 0, enemy) == bot.hit_chance(me, 0, enemy) + 12
    ready = bot.using(me, Tactic.SPRINT)
    legs = bot.legs_to(ready, enemy.at)
    there = bot.after(ready, legs)
    assert bot.shots_at(there, [enemy]) == ()
    match.resolve(order(match, 0, *legs, tactic=SPRINT))
    assert own(match, 0).at == there.at != bot.after(me, legs).at
    with pytest.raises(InputError, match="its tactics are: brace, sprint, overwatch"):
        bot.using(me, "smoke")


def test_a_users_bot_may_name_a_tactic_as_text_and_measure_the_field():
    seen = []

    class Stubborn(Bot):
        def plan_motion(self, unit, view):
            return Order(unit.id, tactic="brace")

        def plan_fire(self, unit, view):
            outside = view.field and self.field_distance(view, unit.at) > view.field.radius
            seen.append((unit.tactic, bool(outside)))

    play_match(Stubborn, "idle", rules="blitz", map="arena", seed=1)
    assert (seen[0], seen[-1]) == ((BRACE, False), (BRACE, True))
