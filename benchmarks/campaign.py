"""How hard the campaign is, whether its choices matter, and whether its enemy adapts.

Run it as `python -m benchmarks.campaign [RUNS] [FIRST_SEED] [TABLE...]`. The tables are
`difficulty`, `hard`, `refits`, `routes` and `adaptation`. Every row plays the same seeds.
"""

import sys
from functools import cache
from math import sqrt
from statistics import mean, stdev

from msgspec.structs import replace

from benchmarks.balance import table
from brg_engine.types.gauntlet import Difficulty
from brg_lab.campaign.course import engage, new_run
from brg_lab.campaign.offers import offers_for
from brg_lab.campaign.policy import Plan, Policy, Summary, fought, play_runs
from brg_lab.campaign.run import BATTLES, Ending, Route
from brg_lab.campaign.workshop import Kit
from brg_lab.workers import workers

EASY, NORMAL, HARD = Difficulty
FRESH = 600_000  # no seed from here on was tuned on


@cache
def played(plan: Plan, runs: int) -> list[Summary]:
    return list(play_runs(plan, runs))


def figures(runs: list[Summary]) -> list[object]:
    return [float(mean(run.is_won for run in runs)), f"{mean(r.victories for r in runs):.1f}"]


def difficulty(runs: int, seed: int) -> None:
    plans = {
        "`easy`": Plan("easy", seed, NORMAL),
        "`auto`": Plan("auto", seed, NORMAL),
        "`veteran`": Plan("veteran", seed, NORMAL),
        "`veteran`, never spending": Plan("veteran", seed, NORMAL, Policy(spends=False)),
        "`easy` ": Plan("easy", seed, EASY),
        "`auto` ": Plan("auto", seed, EASY),
    }
    rows = [[bot.strip(), p.difficulty, *figures(played(p, runs))] for bot, p in plans.items()]
    table(["Bot", "Difficulty", "Runs won", "Battles won"], rows)


def hard(runs: int, seed: int) -> None:
    rows = [["`veteran`", HARD, *figures(played(Plan("veteran", seed, HARD), runs))]]
    table(["Bot", "Difficulty", "Runs won", "Battles won"], rows)


def compare(head: str, policies: dict[str, Policy], runs: int, seed: int) -> None:
    """A seed's best policies are those that win the most battles, and they share the credit."""
    each = {name: played(Plan("veteran", seed, NORMAL, p), runs) for name, p in policies.items()}
    credit = dict.fromkeys(each, 0.0)
    for number in range(runs):
        most = max(summaries[number].victories for summaries in each.values())
        best = [name for name in each if each[name][number].victories == most]
        for name in best:
            credit[name] += 1 / len(best) / runs
    rows = [[name, *figures(each[name]), credit[name]] for name in each]
    table([head, "Runs won", "Battles won", "Best in"], rows)


def refits(runs: int, seed: int) -> None:
    kinds = {
        "Guns": (Kit.GUN,),
        "Armor": (Kit.PLATES,),
        "Reactors": (Kit.REACTOR,),
        "Stealth and point defense": (Kit.STEALTH, Kit.POINT_DEFENSE),
    }
    compare("Refits only with", {n: Policy(kits=kits) for n, kits in kinds.items()}, runs, seed)


def routes(runs: int, seed: int) -> None:
    chosen = {r.capitalize(): Policy(route=r) for r in Route if r is not Route.FINALE}
    compare("Always takes", chosen, runs, seed)


def damage_to_one_squad(job: tuple[int, bool]) -> float:
    """For each battle from the second to the eighth. The squad is as new before every one, and
    takes the first offer that is no swarm, so the enemy's choice of tanks is all that differs."""
    seed, adapts = job
    run = start = new_run(seed, NORMAL, adapts=adapts)
    while run.step < BATTLES - 1:
        run = fought(engage(run, next(n for n, o in enumerate(run.offers) if o.foes)), "auto")
        reports = tuple(replace(report, ending=Ending.WON) for report in run.reports)
        run = replace(run, squad=start.squad, reports=reports)
        run = replace(run, offers=offers_for(run))
    return mean(report.taken for report in run.reports[1:])


def adaptation(runs: int, seed: int) -> None:
    with workers() as pool:
        off, on = (
            list(pool.map(damage_to_one_squad, [(seed + n, adapts) for n in range(runs)]))
            for adapts in (False, True)
        )
    gains = [more - less for more, less in zip(on, off, strict=True)]
    gain = f"{mean(gains):+.0f} ± {1.96 * stdev(gains) / sqrt(runs):.0f}"
    table(["Off", "On", "Difference"], [[f"{mean(off):.0f}", f"{mean(on):.0f}", gain]])


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    first = int(sys.argv[2]) if len(sys.argv) > 2 else FRESH
    tables = {each.__name__: each for each in (difficulty, hard, refits, routes, adaptation)}
    for wanted in sys.argv[3:] or tables:
        tables[wanted](count, first)
