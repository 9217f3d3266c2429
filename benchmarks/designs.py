"""Looks for a design or a roster that breaks the game, with one bot driving both sides.

Run it as `python -m benchmarks.designs [RULESET [RANDOM_DESIGNS [STEPS [SEED [BOT]]]]]`. A roster's
score is against stock rosters that are dealt at random, three a side, on generated maps. The search
screens random designs, climbs from the best, and then mixes those with the stock ones. It ends by
measuring its finds on new dice, and by looking for a stock roster that beats each.

The bot is Veteran unless another is named. Another gets a narrower search, since it may be slow,
and is also given the designs in `benchmarks/finds/`, which earlier searches found.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from random import Random
from statistics import mean
from typing import NamedTuple

from benchmarks.balance import GROUND, SEED, on_all_cores, table
from benchmarks.blueprints import BUDGET, describe, mutated, random_design
from brg_engine.rulebook.designs import build
from brg_engine.seeds import derive
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Scenario
from brg_engine.types.units import Blueprint, HullType
from brg_lab.series import Game, Series, play_series, two_sides
from brg_lab.summary import summarize
from brg_maps.catalog import STOCK, load_blueprint, load_rules, stock_designs, stock_names

UNITS = 3
TRIES = 8  # changes to a design at each step of a climb
FINDS = Path(__file__).parent / "finds"

Roster = tuple[Blueprint, ...]


class Search(NamedTuple):
    rules: Rules
    bot: str
    designs: int = 5  # that are kept from the screening
    climbs: int = 2
    mixes: int = 60
    rosters: int = 2  # that are kept from those
    answers: int = 17  # mixed stock rosters, beside those of one design
    final_games: int = 200


def played(search: Search, ours: Roster, theirs: Roster, seed: int, games: int) -> list[Game]:
    """With no roster of theirs, it is dealt."""
    rules = search.rules
    designs = [[build(blueprint, rules, BUDGET) for blueprint in side] for side in (ours, theirs)]
    sides = two_sides((search.bot, search.bot), UNITS, designs)
    scenario = Scenario(rules, None, sides, pool=stock_designs(rules, BUDGET))
    return list(play_series(Series(scenario, seed, games)))


def score(search: Search, ours: Roster, theirs: Roster, seed: int, games: int) -> float:
    return summarize(played(search, ours, theirs, seed, games)).score


def lead(search: Search, ours: Roster, theirs: Roster, seed: int, games: int) -> float:
    """The share of its strength that is left, less the enemy's. It is less noisy than a score."""
    return mean(
        sum(
            (1 if side.team == game.first_bot_team else -1) * side.values[-1] / side.values[0]
            for side in game.played.result.strength
        )
        for game in played(search, ours, theirs, seed, games)
    )


def best(
    search: Search, rosters: Sequence[Roster], seed: int, games: int, keep: int, rival: Roster = ()
) -> list[Roster]:
    """Each round keeps the best third, and plays those twice as often on new dice."""
    leads = dict.fromkeys(range(len(rosters)), 0.0)
    while len(leads) > keep:
        jobs = [(search, rosters[n], rival, derive(seed, games), games) for n in leads]
        for n, found in zip(leads, on_all_cores(lead, jobs), strict=True):
            leads[n] += found * games
        ranked = sorted(leads.items(), key=lambda row: -row[1])
        leads, games = dict(ranked[: max(keep, len(leads) // 3)]), 2 * games
    return [rosters[n] for n in leads]


def roster_of(rules: Rules, design: Blueprint) -> Roster:
    """As many as the rules allow. Gunners hold the ground for Aeros."""
    if design.hull is HullType.TANK:
        return (design,) * UNITS
    aeros = min(UNITS - 1, UNITS if rules.aero_limit is None else rules.aero_limit)
    return (design,) * aeros + (load_blueprint(STOCK + "gunner"),) * (UNITS - aeros)


def climb(search: Search, roster: Roster, steps: int, rng: Random) -> Roster:
    """The holder is measured again at each step, beside its challengers."""
    rules = search.rules
    for _ in range(steps):
        changed = [roster_of(rules, mutated(rules, roster[0], rng)) for _ in range(TRIES)]
        (roster,) = best(search, [roster, *changed], rng.getrandbits(32), 10, 1)
    return roster


def mixes(rules: Rules, designs: Sequence[Blueprint], count: int, rng: Random) -> list[Roster]:
    found: list[Roster] = []
    while len(found) < count:
        roster = tuple(rng.choices(designs, k=UNITS))
        aeros = sum(design.hull is HullType.AERO for design in roster)
        if aeros < UNITS and (rules.aero_limit is None or aeros <= rules.aero_limit):
            found.append(roster)
    return found


def told(roster: Roster) -> str:
    return " + ".join(f"{n}× {what}" for what, n in Counter(map(describe, roster)).items())


def main(
    ruleset: str = "blitz", count: int = 150, steps: int = 3, seed: int = SEED, bot: str = "veteran"
) -> None:
    rules, rng = load_rules(ruleset), Random(seed)
    stock = [load_blueprint(STOCK + name) for name in stock_names("design")]
    drafts = [*stock, *(random_design(rules, rng) for _ in range(count))]
    search = Search(rules, bot)
    if bot != "veteran":
        search = Search(rules, bot, 3, 1, 15, 1, 4, 80)
        drafts += [load_blueprint(str(path)) for path in sorted(FINDS.glob("*.toml"))]
    rosters = [roster_of(rules, draft) for draft in drafts]
    finds = best(search, rosters, derive(seed, "designs"), 4, search.designs)
    finds[: search.climbs] = [climb(search, each, steps, rng) for each in finds[: search.climbs]]
    mixed = mixes(rules, [*stock, *[roster[0] for roster in finds] * 2], search.mixes, rng)
    finds += best(search, mixed, derive(seed, "rosters"), 6, search.rosters)

    jobs = [(search, roster, (), derive(seed, "final"), search.final_games) for roster in finds]
    scores = on_all_cores(score, jobs)
    table(["Roster", "Score"], zip(map(told, finds), scores, strict=True))
    answers = [roster_of(rules, design) for design in stock if design.name in GROUND]
    answers += mixes(rules, stock, search.answers, rng)
    counters = [best(search, answers, derive(seed, "answers"), 6, 1, roster)[0] for roster in finds]
    pairs = zip(finds, counters, strict=True)
    jobs = [(search, *pair, derive(seed, "last"), search.final_games // 2) for pair in pairs]
    rows = zip(map(told, finds), map(told, counters), on_all_cores(score, jobs), strict=True)
    table(["Roster", "Its best stock answer", "Score against that"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:2], *map(int, sys.argv[2:5]), *sys.argv[5:])  # type: ignore[arg-type]
