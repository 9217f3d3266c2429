"""Four like bots, each for itself: the share of the wins that each start takes.

Run it as `python -m benchmarks.four_ways [GAMES [BOT...]]`.
"""

import sys
from collections import Counter

from brg_auto.registry import find_bot
from brg_engine.seeds import game_seed
from brg_engine.types.scenario import Scenario, Side, squad
from brg_lab.game import play
from brg_lab.workers import workers
from brg_maps.catalog import DEFAULT_BUDGET, choose_map, load_rules, stock_designs
from brg_maps.scenarios import setup_for

SEED = 20270104  # never used while tuning
MAPS = ("atoll", "crossroads", "random")
TEAMS = (1, 2, 3, 4)
_BATCH = 25


def winners(job: tuple[str, str, range]) -> list[int | None]:
    bot, map_name, numbers = job
    rules, chosen, found = load_rules(), choose_map(map_name), []
    pool = stock_designs(rules, DEFAULT_BUDGET)
    for seed in (game_seed(SEED, number) for number in numbers):
        sides = tuple(Side(bot, team, squad((), 1)) for team in TEAMS)
        setup = setup_for(Scenario(rules, chosen, sides, pool=pool), seed)
        found.append(play(setup, seed, [find_bot(bot)] * len(TEAMS)).result.winner)
    return found


def main(games: int, bots: list[str]) -> None:
    print("| Bot | Map | Start 1 | Start 2 | Start 3 | Start 4 | Draws |")
    print("|---|---|---|---|---|---|---|")
    batches = [range(games)[first : first + _BATCH] for first in range(0, games, _BATCH)]
    with workers() as crew:
        for bot in bots:
            for name in MAPS:
                results = crew.map(winners, [(bot, name, batch) for batch in batches])
                wins = Counter(winner for batch in results for winner in batch)
                shares = " | ".join(f"{wins[team] / games:.1%}" for team in (*TEAMS, None))
                print(f"| `{bot}` | `{name}` | {shares} |", flush=True)


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    main(count, sys.argv[2:] or ["auto:facing", "normal", "hard"])
