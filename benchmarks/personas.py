"""How each persona behaves against `auto`.

Run it as `python -m benchmarks.personas [GAMES]`. The games are three a side on generated maps.
"""

import sys
from dataclasses import dataclass, field
from statistics import mean

from benchmarks.balance import RULES, SEED, STOCK, on_all_cores, table
from brg_auto.decider import Decider
from brg_auto.registry import find_bot
from brg_engine.geometry import RANGE, distance
from brg_engine.seeds import game_seed
from brg_engine.types.orders import Orders
from brg_engine.types.scenario import Scenario
from brg_engine.types.views import Briefing, Phase, View
from brg_lab.game import play
from brg_lab.series import Series, setup_of, two_sides
from brg_maps.catalog import stock_names


@dataclass
class Habits:
    """Watches a bot's units in the turns in which their team has an enemy in sight."""

    bot: Decider | None = None
    ranges: list[float] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)  # only of units that carry ammunition
    retreats: list[bool] = field(default_factory=list)

    def decide(self, view: View) -> Orders:
        assert self.bot
        orders = self.bot.decide(view)
        enemies = [contact.at for contact in view.contacts if not contact.age]
        for unit, order in zip(view.units, orders.units, strict=True) if enemies else ():
            if view.phase is Phase.MOTION:
                self.retreats.append(order.reason.startswith("retreat"))
                continue
            self.ranges.append(min(distance(unit.at, at) for at in enemies) / RANGE)
            if any(unit.design.rounds):
                self.rounds.append(
                    sum(map(bool, (unit.design.rounds[s.mount] for s in order.shots)))
                )
        return orders


def habits(name: str, games: int) -> list[object]:
    series = Series(
        Scenario(RULES, None, two_sides((name, "auto"), 3), pool=tuple(STOCK.values())), SEED, games
    )
    watcher, score = Habits(), 0.0

    def watched(briefing: Briefing) -> Decider:
        watcher.bot = find_bot(name)(briefing)
        return watcher

    for number in range(games):
        makers = [watched, find_bot("auto")][:: -1 if number % 2 else 1]
        winner = play(setup_of(series, number), game_seed(SEED, number), makers).result.winner
        score += 0.5 if winner is None else winner == 1 + number % 2
    return [
        f"`{name}`",
        f"{mean(watcher.ranges):.1f}",
        f"{mean(watcher.rounds):.2f}",
        float(mean(watcher.retreats)),
        score / games,
    ]


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    rows = on_all_cores(habits, [(f"persona:{name}", count) for name in stock_names("persona")])
    table(["Persona", "Range kept", "Rounds a turn", "Turns in retreat", "Score"], rows)
