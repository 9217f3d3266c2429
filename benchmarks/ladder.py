"""Each of Auto's stages against the one before.

Run it as `python -m benchmarks.ladder [GAMES]`. The games are five a side on generated maps, with
mirrored random rosters. `antiair` plays on the airfield, where each side has an Aero.
"""

import sys
from itertools import pairwise
from statistics import mean

from benchmarks.balance import RULES, SEED, STOCK, table, with_interval
from brg_auto.auto import Stage
from brg_engine.types.events import Cause
from brg_engine.types.scenario import Scenario
from brg_engine.types.views import Fate
from brg_lab.series import Game, Series, play_series, two_sides
from brg_lab.summary import summarize
from brg_maps.catalog import load_map


def fates(games: list[Game], *, later: bool) -> list[Fate]:
    return [
        fate
        for game in games
        for fate in game.played.result.fates
        if (fate.team == game.first_bot_team) == later
    ]


def rung(earlier: Stage, later: Stage, count: int) -> list[object]:
    bots = (f"auto:{later.name.lower()}", f"auto:{earlier.name.lower()}")
    battle_map = load_map("airfield") if later is Stage.ANTIAIR else None
    series = Series(
        Scenario(RULES, battle_map, two_sides(bots, 5), pool=tuple(STOCK.values())), SEED, count
    )
    games = list(play_series(series, None))
    summary, sides = summarize(games), [fates(games, later=later) for later in (True, False)]
    alive = [mean(fate.cause in (None, Cause.WITHDREW) for fate in side) for side in sides]
    to_kill = [mean(fate.taken for fate in side if fate.cause is Cause.FIRE) for side in sides]
    return [
        f"`{later.name.lower()}`",
        with_interval(summary.score, summary.interval),
        f"{alive[0]:.0%} against {alive[1]:.0%}",
        f"{to_kill[0] / to_kill[1]:.2f}×",
        f"{summary.kills[0] / summary.kills[1]:.2f}",
    ]


if __name__ == "__main__":
    games = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    rows = [rung(earlier, later, games) for earlier, later in pairwise(Stage)]
    table(
        ["Stage", "Score", "Units that survive", "Damage to kill one", "Kills for each loss"], rows
    )
