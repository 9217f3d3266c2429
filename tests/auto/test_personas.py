from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from brg_auto.persona import LINKED, Action, Situation, choose, scores
from brg_auto.registry import find_bot, stock_bots
from brg_auto.tuning import PersonaTuning
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, distance
from brg_engine.match import Match
from tests.engine.test_properties import setup_for
from tests.support.effort import usually
from tests.support.scenario import battle, own, unit

CLOSE = Situation(100, 100, 100, 0, adjacent=True, heavy_reaches=True, light_reaches=True)
PERSONAS = [name for name in stock_bots() if name.startswith("persona:")]


@pytest.mark.parametrize(
    ("health", "bravery", "skill", "least", "most"),
    [
        (100, 100, 100, 100, 200),
        (80, 85, 85, 80, 100),
        (60, 75, 70, 65, 75),
        (40, 60, 55, 40, 65),
        (20, 45, 35, 0, 25),
    ],
)
def test_the_articles_five_examples_bound_the_attack_score(health, bravery, skill, least, most):
    who = PersonaTuning(bravery=bravery, close_skill=skill)
    assert least <= scores(who, replace(CLOSE, health=health))[Action.ATTACK] <= most


def test_the_articles_three_tables_of_linked_actions():
    assert set(LINKED[Action.ATTACK]) == {Action.ADVANCE, Action.HEAVY, Action.LIGHT}
    assert set(LINKED[Action.RETREAT]) == {Action.HEAVY, Action.LIGHT, Action.PAUSE}
    assert set(LINKED[Action.LIGHT]) == {Action.HEAVY, Action.ADVANCE, Action.RETREAT}


@pytest.mark.parametrize("best", Action)
def test_one_choice_in_forty_goes_to_a_linked_action_and_none_to_another(best):
    rng, scored = Random(1), dict.fromkeys(Action, 0) | {best: 21}
    chosen = Counter(choose(scored, rng) for _ in range(8000))
    assert set(chosen) == {best, *LINKED[best]}
    assert 1 - chosen[best] / 8000 == pytest.approx(1 / 40, abs=0.006)


@pytest.mark.parametrize(
    ("action", "trait", "change"),
    [
        (Action.HEAVY, {"wastefulness": 90}, {}),
        (Action.HEAVY, {"heavy_skill": 90}, {}),
        (Action.LIGHT, {"light_skill": 90}, {}),
        (Action.LIGHT, {}, {"health": 20}),
        (Action.RETREAT, {"bravery": 10}, {}),
        (Action.RETREAT, {}, {"approach": 1}),
        (Action.ADVANCE, {}, {"approach": -1}),
    ],
)
def test_what_raises_each_score(action, trait, change):
    assert (
        scores(PersonaTuning(**trait), replace(CLOSE, **change))[action]
        > scores(PersonaTuning(), CLOSE)[action]
    )


def test_the_last_heavy_rounds_are_saved():
    hothead = PersonaTuning(heavy_skill=70, wastefulness=70)
    full, low = (scores(hothead, replace(CLOSE, heavy_left=left)) for left in (100, 10))
    assert full[Action.HEAVY] > full[Action.LIGHT] and low[Action.HEAVY] < low[Action.LIGHT]


def test_in_the_same_spot_one_charges_one_runs_and_one_saves_its_rounds():
    def turn(name, **changes):
        match = battle(unit(1, "gunner", (20, 12), **changes), unit(2, "lancer", (28, 12), 270))
        bot = find_bot(f"persona:{name}")(match.briefing(0))
        match.resolve({0: bot.decide(match.view(0))})
        (order,) = bot.decide(match.view(0)).units
        return round(distance(own(match, 0).at, own(match, 1).at) / RANGE), len(order.shots)

    hurt = {"armor": (40,) * 6}
    assert turn("berserker", **hurt)[0] < 8 < 12 < turn("coward", **hurt)[0]
    assert (turn("coward", **hurt)[1], turn("miser")[1], turn("sniper")[1]) == (0, 1, 2)


def test_there_are_at_least_five_and_their_orders_are_legal():
    assert len(PERSONAS) >= 5
    for seed, name in enumerate(PERSONAS * usually(1, 10)):
        match = Match(setup_for(seed, units=3, aeros=3), seed)
        bots = [find_bot(name)(match.briefing(0)), find_bot("auto")(match.briefing(1))]
        while not match.result:
            orders = {seat: bots[seat].decide(match.view(seat)) for seat in (0, 1)}
            match.check(0, orders[0])
            match.resolve(orders)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'bot = "persona"\n[tuning]\nbravry = 3',
            "line 4: unknown key 'bravry'; did you mean bravery",
        ),
        ('bot = "persona"\n[tuning]\nbravery = 101', "from 0 to 100"),
        ('bot = "veteran"\n[tuning]\ncaution = nan', "caution must be a number"),
        ('bot = "vetran"', "line 2: .*did you mean veteran"),
        ("name = 'x'", "bot is missing"),
    ],
)
def test_a_bad_bot_file_is_refused_with_the_place_and_the_fix(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(f"format = 1\n{text}")
    with pytest.raises(InputError, match=message):
        find_bot(str(tmp_path / "mine.toml"))
