"""Prints docs/measurements/balance.md's duels, class pairings, massed designs and Aeros.

Run it as `python -m benchmarks.balance [PAIRS]`. Each pairing plays PAIRS games from each side of
each stock map, with `auto` driving every unit; massed designs play twice as many.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from operator import call
from statistics import mean, median
from typing import TypeVar

from brg_auto.auto import Auto
from brg_auto.registry import find_bot
from brg_engine.match import Match
from brg_engine.seeds import derive
from brg_engine.types.events import Cause
from brg_engine.types.setup import Seat, Setup
from brg_engine.types.units import Design
from brg_lab.contest import contest, stock_maps
from brg_lab.game import play
from brg_lab.summary import summarize
from brg_lab.workers import workers
from brg_maps.catalog import about_map, load_map, load_rules, stock_designs, stock_names
from brg_maps.scenarios import dealt

T = TypeVar("T")

SEED = 20261227  # never used while tuning
RULES = load_rules()
STOCK = {design.name: design for design in stock_designs(RULES, 1000)}
CLASSES = {
    "fast": ("Raider", "Stalker"),
    "medium": ("Gunner", "Lancer"),
    "long": ("Beamer", "Mortar", "Archer"),
    "anti-aircraft": ("Sentry",),
}
GROUND = [name for names in CLASSES.values() for name in names]


def on_all_cores(task: Callable[..., T], jobs: Iterable[Sequence[object]]) -> list[T]:
    with workers() as crew:
        return list(crew.map(call, [partial(task, *job) for job in jobs]))


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print("|", " | ".join(f"{c:.0%}" if isinstance(c, float) else str(c) for c in row), "|")
    print(flush=True)


def with_interval(score: float, interval: tuple[float, float]) -> str:
    return f"{score:.0%} ({interval[0]:.0%} to {interval[1]:.0%})"


def duel(one: str, other: str, pairs: int) -> tuple[float, list[int]]:
    games = list(contest(RULES, [STOCK[one]], [STOCK[other]], derive(SEED, one, other), pairs))
    return summarize(games).score, [game.played.result.turns for game in games]


def massed(name: str, pairs: int) -> float:
    pool = [STOCK[other] for other in GROUND]
    games = contest(RULES, [STOCK[name]] * 5, pool, derive(SEED, name), pairs, deal=True)
    return summarize(list(games)).score


def first_contact(map_name: str) -> list[int]:
    """The turn on which either side first sees the other, for each pairing."""
    turns = []
    for one, other in combinations(GROUND, 2):
        seats = (Seat("a", 1, (STOCK[one],)), Seat("b", 2, (STOCK[other],)))
        match = Match(Setup(RULES, load_map(map_name), seats), derive(SEED, one, other))
        bots = [Auto(match.briefing(seat)) for seat in (0, 1)]
        while not (match.result or match.view(0).contacts or match.view(1).contacts):
            match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in (0, 1)})
        turns.append(match.turn)
    return turns


def with_aero(aero: str | None, enemy: str, pairs: int) -> tuple[float, float]:
    """The score of a team whose fifth unit is swapped, and how often that unit is not destroyed."""
    pool: list[Design] = [STOCK[name] for name in GROUND]
    scores, survivals = [], []
    for battle_map in stock_maps():
        for number in range(2 * pairs):
            dice = derive(SEED, battle_map.name, number // 2)
            roster = tuple(dealt(pool, dice, slot) for slot in range(5))
            team = 1 + number % 2
            ours = Seat("a", team, (*roster[:4], STOCK[aero]) if aero else roster)
            setup = Setup(RULES, battle_map, (ours, Seat("b", 3 - team, roster)))
            seed = derive(SEED, battle_map.name, "game", number)
            result = play(setup, seed, [find_bot("auto:jumps"), find_bot(enemy)]).result
            scores.append(0.5 if result.winner is None else float(result.winner == team))
            fate = next(f for f in result.fates if (f.team, f.unit) == (team, "5"))
            survivals.append(float(fate.cause in (None, Cause.WITHDREW)))
    return mean(scores), mean(survivals)


def ground_tables(pairs: int) -> None:
    pairings = list(combinations(GROUND, 2))
    duels = on_all_cores(duel, [(*pairing, pairs) for pairing in pairings])
    scores = {pairing: score for pairing, (score, _) in zip(pairings, duels, strict=True)}
    scores |= {(other, one): 1 - score for (one, other), score in scores.items()}
    fives = on_all_cores(massed, [(name, 2 * pairs) for name in GROUND])
    table(
        ["", *GROUND, "Mean", "Five"],
        (
            [
                one,
                *(scores.get((one, other), "") for other in GROUND),
                mean(scores[one, other] for other in GROUND if other != one),
                five,
            ]
            for one, five in zip(GROUND, fives, strict=True)
        ),
    )
    cycle = (("fast", "long"), ("long", "medium"), ("medium", "fast"))
    table(
        [f"{one.capitalize()} against {other}" for one, other in cycle] + ["Median duel"],
        [
            [
                mean(scores[a, b] for a in CLASSES[one] for b in CLASSES[other])
                for one, other in cycle
            ]
            + [f"{median(turn for _, turns in duels for turn in turns):g} turns"]
        ],
    )
    contacts = {n: first_contact(n) for n in stock_names("map") if about_map(n).startswith("duels")}
    table(
        ["Duel map", "Median turn of first contact", "By turn 5", "Latest"],
        (
            [f"`{name}`", f"{median(turns):g}", mean(float(t <= 5) for t in turns), max(turns)]
            for name, turns in contacts.items()
        ),
    )


def air_table(pairs: int) -> None:
    fifths = [None, *(name for name, design in STOCK.items() if design.flies)]
    jobs = [(fifth, enemy, pairs) for fifth in fifths for enemy in ("auto:jumps", "auto:antiair")]
    results = on_all_cores(with_aero, jobs)
    table(
        [
            "Fifth unit",
            "Against `auto:jumps`",
            "It survives",
            "Against `auto:antiair`",
            "It survives",
        ],
        (
            [fifth or "Ground", *results[2 * n], *results[2 * n + 1]]
            for n, fifth in enumerate(fifths)
        ),
    )


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 15
    ground_tables(count)
    air_table(count)
