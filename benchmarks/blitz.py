"""Prints the tables in docs/measurements/blitz.md: its pace, skill, tactics and classes.

Run it as `python -m benchmarks.blitz [GAMES [TABLE...]]`. Games are three a side on generated maps,
and both sides are dealt the same roster unless the table says otherwise.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import product
from statistics import mean, median, quantiles

from benchmarks.balance import CLASSES, on_all_cores, table, with_interval
from brg_auto.bot import Bot
from brg_auto.decider import BotMaker
from brg_auto.registry import find_bot
from brg_auto.skills.targeting import nearest_first
from brg_auto.veteran.bot import Veteran
from brg_auto.veteran.habits import Choice
from brg_engine.geometry import bearing
from brg_engine.seeds import derive, game_seed
from brg_engine.types.orders import Order, Orders, Turn
from brg_engine.types.rules import Tactic
from brg_engine.types.scenario import Scenario
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Briefing, Phase, View
from brg_lab.game import play
from brg_lab.series import Game, Series, setup_of, two_sides
from brg_lab.summary import summarize
from brg_maps.catalog import STOCK, load_rules, stock_designs

SEED = 20270105  # never used while tuning
RULES = load_rules(STOCK + "blitz")
DESIGNS = {design.name: design for design in stock_designs(RULES, 1000)}


class Statue(Bot):
    """Stands still, faces the nearest enemy, and fires."""

    def plan_motion(self, unit: Unit, view: View) -> Order | None:
        near = nearest_first(unit, view.contacts)
        return Order(unit.id, (Turn(bearing(unit.at, near[0].at)),)) if near else None

    def plan_fire(self, unit: Unit, view: View) -> Order:
        live = [contact for contact in view.contacts if not contact.age]
        return Order(unit.id, shots=self.shots_at(unit, nearest_first(unit, live)))


class Denied(Veteran):
    def __init__(self, denied: Sequence[Tactic], briefing: Briefing) -> None:
        super().__init__(briefing)
        self._denied = denied

    def _choices(self, unit: Unit) -> list[Choice]:
        return [choice for choice in super()._choices(unit) if choice not in self._denied]


class Stubborn(Veteran):
    """It chooses freely only while it knows of no enemy, or else it might never find one."""

    def __init__(self, tactic: Tactic, briefing: Briefing) -> None:
        super().__init__(briefing)
        self._tactic = tactic

    def _choices(self, unit: Unit) -> list[Choice]:
        return [self._tactic] if self._expected else super()._choices(unit)


class Counted:
    """Any bot, with a count of the tactics that it chooses."""

    def __init__(self, make: BotMaker, choices: Counter[Choice], briefing: Briefing) -> None:
        self._bot = make(briefing)
        self._choices = choices

    def decide(self, view: View) -> Orders:
        orders = self._bot.decide(view)
        if view.phase is Phase.MOTION:
            self._choices.update(order.tactic for order in orders.units)
        return orders


def _game(
    series: Series, number: int, first: BotMaker, second: BotMaker
) -> tuple[Game, Counter[Choice]]:
    choices: Counter[Choice] = Counter()
    seat, bots = number % 2, [partial(Counted, first, choices), second]
    setup, seed = setup_of(series, number), game_seed(series.seed, number)
    return Game(number, seat + 1, play(setup, seed, bots[::-1] if seat else bots), 0), choices


def contest(
    first: BotMaker,
    second: BotMaker,
    games: int,
    units: int = 3,
    designs: Sequence[Sequence[Design]] = ((), ()),
) -> tuple[list[Game], Counter[Choice]]:
    sides = two_sides(("first", "second"), units, designs)
    seed = derive(SEED, *(design.name for side in designs for design in side))
    series = Series(Scenario(RULES, None, sides, pool=tuple(DESIGNS.values())), seed, games)
    results = on_all_cores(_game, [(series, n, first, second) for n in range(games)])
    return [game for game, _ in results], sum((choices for _, choices in results), Counter())


def scored(first: BotMaker, second: BotMaker, games: int, units: int = 3) -> str:
    summary = summarize(contest(first, second, games, units)[0])
    return with_interval(summary.score, summary.interval)


def pace(count: int) -> None:
    rows = []
    for name in ("easy", "auto", "veteran"):
        games, _ = contest(find_bot(name), find_bot(name), count)
        summary, turns = summarize(games), [game.played.result.turns for game in games]
        burned = summary.field_kills / (summary.field_kills + sum(summary.kills))
        ends = [f"{turn:g}" for turn in (median(turns), quantiles(turns, n=10)[-1])]
        rows.append(
            [f"`{name}`", f"{summary.median_first_kill:g}", *ends, burned, summary.timeouts]
        )
    table(["Both sides", "First kill", "End", "Nine in ten", "Field's kills", "At the limit"], rows)


def skill(count: int) -> None:
    auto, original = find_bot("auto"), find_bot("auto:original")
    rows = [
        ["`auto` against `auto:original`", scored(auto, original, count)],
        ["`auto` against `easy`", scored(auto, find_bot("easy"), count)],
        ["`veteran` against `auto`", scored(Veteran, auto, count)],
        ["Standing still against `auto`", scored(Statue, auto, count)],
        ["Standing still against `veteran`, in duels", scored(Statue, Veteran, count, 1)],
    ]
    table(["", "Score"], rows)


def tactics(count: int) -> None:
    choices = contest(Veteran, Veteran, count // 4)[1]
    rows: list[list[object]] = [
        [
            tactic.capitalize(),
            choices[tactic] / choices.total(),
            scored(partial(Denied, [tactic]), Veteran, count),
            scored(partial(Stubborn, tactic), Veteran, count),
        ]
        for tactic in Tactic
    ]
    rows.append(["All three", "", scored(partial(Denied, list(Tactic)), Veteran, count), ""])
    table(["Tactic", "Share of moves", "Denied it", "Always choosing it"], rows)


def classes(count: int) -> None:
    """Each side is three of one design, and every pairing of the two classes has its share."""

    def score(one: str, other: str, units: int) -> float:
        pairs = [([DESIGNS[a]], [DESIGNS[b]]) for a, b in product(CLASSES[one], CLASSES[other])]
        each = 2 * -(-count // (2 * len(pairs)))
        return mean(summarize(contest(Veteran, Veteran, each, units, p)[0]).score for p in pairs)

    cycle = (("fast", "long"), ("long", "medium"), ("medium", "fast"))
    table(
        ["", *(f"{one.capitalize()} against {other}" for one, other in cycle)],
        [
            [label, *(score(one, other, units) for one, other in cycle)]
            for label, units in (("Three a side", 3), ("Duels", 1))
        ],
    )


if __name__ == "__main__":
    for measure in (pace, skill, tactics, classes):
        if measure.__name__ in sys.argv[2:] or len(sys.argv) < 3:
            measure(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
