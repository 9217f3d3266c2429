"""Looks for a design or a roster that breaks the game, with Veteran driving both sides.

Run it as `python -m benchmarks.designs [RULESET [RANDOM_DESIGNS [STEPS [SEED]]]]`. A roster's score
is against stock rosters that are dealt at random, three a side, on generated maps. The search
screens random designs, climbs from the best, and then mixes those with the stock ones. It ends by
measuring its finds on new dice, and by looking for a stock roster that beats each.
"""

import sys
from collections import Counter
from collections.abc import Sequence
from random import Random
from statistics import mean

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
MIXES = 60
ANSWERS = 17  # mixed stock rosters, beside those of one design
FINAL_GAMES = 200

Roster = tuple[Blueprint, ...]


def played(rules: Rules, ours: Roster, theirs: Roster, seed: int, games: int) -> list[Game]:
    """With no roster of theirs, it is dealt."""
    designs = [[build(blueprint, rules, BUDGET) for blueprint in side] for side in (ours, theirs)]
    sides = two_sides(("veteran", "veteran"), UNITS, designs)
    scenario = Scenario(rules, None, sides, pool=stock_designs(rules, BUDGET))
    return list(play_series(Series(scenario, seed, games)))


def score(rules: Rules, ours: Roster, theirs: Roster, seed: int, games: int) -> float:
    return summarize(played(rules, ours, theirs, seed, games)).score


def lead(rules: Rules, ours: Roster, theirs: Roster, seed: int, games: int) -> float:
    """The share of its strength that is left, less the enemy's. It is less noisy than a score."""
    return mean(
        sum(
            (1 if side.team == game.first_bot_team else -1) * side.values[-1] / side.values[0]
            for side in game.played.result.strength
        )
        for game in played(rules, ours, theirs, seed, games)
    )


def best(
    rules: Rules, rosters: Sequence[Roster], seed: int, games: int, keep: int, rival: Roster = ()
) -> list[Roster]:
    """Each round keeps the best third, and plays those twice as often on new dice."""
    leads = dict.fromkeys(range(len(rosters)), 0.0)
    while len(leads) > keep:
        jobs = [(rules, rosters[n], rival, derive(seed, games), games) for n in leads]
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


def climb(rules: Rules, roster: Roster, steps: int, rng: Random) -> Roster:
    """The holder is measured again at each step, beside its challengers."""
    for _ in range(steps):
        changed = [roster_of(rules, mutated(rules, roster[0], rng)) for _ in range(TRIES)]
        (roster,) = best(rules, [roster, *changed], rng.getrandbits(32), 10, 1)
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


def main(ruleset: str = "blitz", count: int = 150, steps: int = 3, seed: int = SEED) -> None:
    rules, rng = load_rules(ruleset), Random(seed)
    stock = [load_blueprint(STOCK + name) for name in stock_names("design")]
    drafts = [*stock, *(random_design(rules, rng) for _ in range(count))]
    finds = best(rules, [roster_of(rules, d) for d in drafts], derive(seed, "designs"), 4, 5)
    finds[:2] = [climb(rules, roster, steps, rng) for roster in finds[:2]]
    parts = [*stock, *[roster[0] for roster in finds] * 2]
    finds += best(rules, mixes(rules, parts, MIXES, rng), derive(seed, "rosters"), 6, 2)

    jobs = [(rules, roster, (), derive(seed, "final"), FINAL_GAMES) for roster in finds]
    scores = on_all_cores(score, jobs)
    tanks = [design for design in stock if design.name in GROUND]
    answers = [roster_of(rules, design) for design in tanks] + mixes(rules, stock, ANSWERS, rng)
    counters = [best(rules, answers, derive(seed, "answers"), 6, 1, roster)[0] for roster in finds]
    jobs = [(rules, *pair, derive(seed, "last"), 100) for pair in zip(finds, counters, strict=True)]
    rows = zip(
        map(told, finds), scores, map(told, counters), on_all_cores(score, jobs), strict=True
    )
    table(["Roster", "Score", "Its best stock answer", "Score against that"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:2], *map(int, sys.argv[2:]))  # type: ignore[arg-type]
