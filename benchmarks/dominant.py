"""Three rosters that are too strong under the standard rules, when Veteran drives both sides.

Run it as `python -m benchmarks.dominant [GAMES]`. Each plays as many stock tanks, dealt at random,
on generated maps.
"""

import sys

from benchmarks.balance import RULES, SEED, STOCK, on_all_cores, table, with_interval
from benchmarks.blueprints import BUDGET
from brg_engine.rulebook.designs import build
from brg_engine.types.scenario import Scenario
from brg_engine.types.units import Blueprint, Design, Plating
from brg_lab.series import Series, play_series, two_sides
from brg_lab.summary import summarize


def tank(
    weapons: tuple[str, ...], systems: tuple[str, ...], reactor: int, front: int, rear: int
) -> Design:
    armor = Plating(front, front, rear, rear, rear, front)
    draft = Blueprint(name="Found", reactor=reactor, weapons=weapons, systems=systems, armor=armor)
    return build(draft, RULES, BUDGET)


BEAMS = tank(("particle-beam",) * 2, (), reactor=62, front=86, rear=57)
CANNONS = tank(("autocannon",) * 3, ("stealth",), reactor=40, front=68, rear=45)
ROSTERS = {
    "A Gunner with four Hawks": [STOCK["Gunner"], *[STOCK["Hawk"]] * 4],
    "Five tanks with two particle beams and nothing else": [BEAMS] * 5,
    "One tank with three autocannons and stealth, in duels": [CANNONS],
}


def score(roster: list[Design], games: int) -> str:
    sides = two_sides(("veteran", "veteran"), len(roster), (roster, ()))
    scenario = Scenario(RULES, None, sides, pool=tuple(STOCK.values()))
    summary = summarize(list(play_series(Series(scenario, SEED, games))))
    return with_interval(summary.score, summary.interval)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    scores = on_all_cores(score, [(roster, count) for roster in ROSTERS.values()])
    table(["Roster", "Score"], zip(ROSTERS, scores, strict=True))
