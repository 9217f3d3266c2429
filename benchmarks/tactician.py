"""Measures Tactician against Veteran and Auto, on generated maps with mirrored random rosters.

Run it as `python -m benchmarks.tactician [GAMES [SEED]]`. Duels get three times as many games. Both
bots' thinking is timed in the same games, in CPU time for each unit that they order.
"""

import sys
import time
from collections import Counter
from dataclasses import dataclass

from benchmarks.balance import on_all_cores, table, with_interval
from brg_auto.decider import BotMaker, Decider
from brg_auto.registry import find_bot
from brg_engine.types.orders import Orders
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.views import View
from brg_lab.series import Game, Series, play_game
from brg_lab.summary import summarize
from brg_maps.catalog import load_rules, stock_designs

SEED = 20270211  # never used while tuning
CONTESTS = (("veteran", 1, 1), ("veteran", 5, 5), ("auto", 5, 5), ("auto", 4, 5))


@dataclass
class Timed:
    bot: Decider
    times: Counter[str]

    def decide(self, view: View) -> Orders:
        started = time.process_time()
        orders = self.bot.decide(view)
        micros = round(1e6 * (time.process_time() - started))
        self.times.update(micros=micros, units=len(view.units))
        self.times["longest"] = max(self.times["longest"], micros)
        return orders


def timed_game(series: Series, number: int) -> tuple[Game, list[Counter[str]]]:
    def timed(name: str, times: Counter[str]) -> BotMaker:
        return lambda briefing: Timed(find_bot(name)(briefing), times)

    times = [Counter[str](), Counter[str]()]
    return play_game(series, number, list(map(timed, series.bots, times))), times


def row(ruleset: str, enemy: str, ours: int, theirs: int, games: int, seed: int) -> list[object]:
    rules = load_rules(ruleset)
    sides = Side("a", 1, squad((), ours), "tactician"), Side("b", 2, squad((), theirs), enemy)
    series = Series(Scenario(rules, None, sides, pool=stock_designs(rules, 1000)), seed, games)
    played = on_all_cores(timed_game, [(series, number) for number in range(games)])
    summary = summarize([game for game, _ in played])
    lost: Counter[bool] = Counter()
    for game, _ in played:
        for fate in game.played.result.fates:
            lost[fate.team == game.first_bot_team] += fate.losses
    mine, other = (sum((times[side] for _, times in played), Counter[str]()) for side in (0, 1))
    slower = mine["micros"] / mine["units"] / (other["micros"] / other["units"])
    return [
        f"{ruleset}, {ours} against {theirs} of `{enemy}`",
        games,
        with_interval(summary.score, summary.interval),
        f"{lost[False] / max(1, lost[True]):.1f}",
        f"{slower:.1f}×" if enemy == "veteran" else "",
        f"{max(times[0]['longest'] for _, times in played) / 1e6:.2f} s",
    ]


def main(games: int = 60, seed: int = SEED) -> None:
    table(
        ["Contest", "Games", "Score", "Kills for each loss", "Thinking", "Longest answer"],
        [
            row(ruleset, enemy, ours, theirs, games * (3 if theirs == 1 else 1), seed)
            for ruleset in ("standard", "blitz")
            for enemy, ours, theirs in CONTESTS
        ],
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
