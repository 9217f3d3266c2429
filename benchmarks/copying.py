"""What it costs to copy a state at five a side, beside resolving one phase of it.

Run it as `python -m benchmarks.copying`.
"""

import time
from statistics import mean

from brg_auto.registry import usual_bot
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.referee.turn import resolve
from brg_engine.types.scenario import Scenario
from brg_engine.types.setup import Mode
from brg_lab.series import two_sides
from brg_maps.catalog import DEFAULT_BUDGET, load_map, load_rules, stock_designs
from brg_maps.scenarios import setup_for

GAMES = 3


def measure(mode: Mode) -> tuple[float, float]:
    """Mean seconds, over every phase of whole games. Resolving builds no view."""
    rules, copying, resolving = load_rules(), [], []
    sides, pool = two_sides(("auto", "auto"), 5), stock_designs(rules, DEFAULT_BUDGET)
    scenario = Scenario(rules, load_map(MODES[mode].map), sides, mode, pool)
    for seed in range(GAMES):
        match = Match(setup_for(scenario, seed), seed)
        bots = [usual_bot(match.briefing(seat)) for seat in (0, 1)]
        while not match.result:
            orders = {seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()}
            started = time.process_time()
            twin = match.state.copy()
            copied = time.process_time()
            resolve(twin, match.mode.stages, orders)
            resolving.append(time.process_time() - copied)
            copying.append(copied - started)
            match.resolve(orders)
    return mean(copying), mean(resolving)


if __name__ == "__main__":
    for mode in (mode for mode in Mode if not MODES[mode].waves):
        copy, phase = measure(mode)
        print(f"{mode}: a copy takes {copy * 1e6:.0f} µs, or {copy / phase:.2f} of a phase")
