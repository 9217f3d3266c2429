"""Commander in each objective mode, and the time that its network takes to build.

Run it as `python -m benchmarks.modes [GAMES] [MODE...]`. The games are five a side on each mode's
stock map, with mirrored random rosters.
"""

import sys
import time
from statistics import median

from benchmarks.balance import RULES, SEED, STOCK, table, with_interval
from brg_auto.commander.network import network_of
from brg_engine.geometry import center_of
from brg_engine.modes import MODES
from brg_engine.rulebook.ground import Ground
from brg_engine.types.scenario import Scenario
from brg_engine.types.setup import Mode
from brg_lab.contest import stock_maps
from brg_lab.series import Series, play_series, two_sides
from brg_lab.summary import summarize
from brg_maps.catalog import load_map


def row(mode: Mode, games: int) -> list[object]:
    battle_map, pool = load_map(MODES[mode].map), tuple(STOCK.values())
    veteran, walker, itself = (
        summarize(list(play_series(series, None)))
        for other in ("veteran", "walker", "commander")
        for series in [
            Series(
                Scenario(RULES, battle_map, two_sides(("commander", other), 5), mode, pool),
                SEED,
                games,
            )
        ]
    )
    scores = (with_interval(s.score, s.interval) for s in (veteran, walker))
    return [f"`{mode}`", *scores, itself.first_side_score, f"{itself.median_turns:g}"]


def network_times() -> None:
    largest = max(stock_maps(), key=lambda found: len(found.terrain) * len(found.terrain[0]))
    ground, times = Ground(largest, RULES), []
    for cell in list(ground.mainland)[::100]:
        started = time.perf_counter()
        network = network_of(ground, 1, (center_of(cell), ground.middle), ())
        network.ways_to(0)
        times.append(1000 * (time.perf_counter() - started))
    print(f"{largest.name}, {len(network.points)} waypoints: the first build takes", end=" ")
    print(f"{times[0]:.0f} ms, and a rebuild a median of {median(times[1:]):.1f} ms")


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 100
    modes = list(map(Mode, sys.argv[2:])) or [
        m for m, about in MODES.items() if about.has_objectives
    ]
    heading = [
        "Mode",
        "Against `veteran`",
        "Against `walker`",
        "First side, against itself",
        "Median turns",
    ]
    table(heading, (row(mode, count) for mode in modes))
    network_times()
