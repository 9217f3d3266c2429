"""How long each stock bot thinks, and what a `brg auto` process costs.

Run it as `python -m benchmarks.bots [BOT...]`. Each seat has one unit, five a side, on the
largest stock map. What bots in one process would share is dropped before each game.
"""

import gc
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from statistics import median, quantiles

import psutil

from benchmarks.balance import RULES, SEED, STOCK, table
from brg_auto.registry import stock_bots
from brg_auto.skills import routes
from brg_engine.match import Match
from brg_engine.rulebook import ground
from brg_engine.types.gauntlet import HIVE
from brg_engine.types.setup import Seat, Setup
from brg_lab.contest import stock_maps
from brg_maps.scenarios import dealt

GAMES = 2
BRG = (sys.executable, "-m", "battlerange")


def thinking_times(name: str) -> list[float]:
    """In milliseconds of CPU. Each seat has a map of its own to read, as in its own process."""
    battle_map = max(stock_maps(), key=lambda found: len(found.terrain) * len(found.terrain[0]))
    times = []
    for game in range(GAMES):
        pool = tuple(STOCK.values())
        roster = tuple(dealt(pool, SEED + game, slot, battle_map.aeros) for slot in range(5))
        seats = tuple(Seat("x", team, (design,)) for team in (1, 2) for design in roster)
        match, bots = Match(Setup(RULES, battle_map, seats), SEED + game), []
        routes.routes_to.cache_clear()
        for seat in range(len(seats)):
            vars(ground._this_thread).clear()
            bots.append(stock_bots()[name](match.briefing(seat)))
        gc.collect()
        gc.freeze()  # or one bot would pay for sweeping what the other nine hold
        while not match.result:
            orders = {}
            for seat in match.active_seats():
                view, started = match.view(seat), time.process_time()
                orders[seat] = bots[seat].decide(view)
                times.append(1000 * (time.process_time() - started))
            match.resolve(orders)
    return times


def process_cost(bot: str) -> tuple[float, float]:
    """Seconds from its start to the end of turn 1, and its peak memory in MB over a match."""
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"BRG_HOME": home}
        flags = ("--bind=127.0.0.1", "--port=0", "--once", "--json", "--units=5", "--map=airfield")
        with subprocess.Popen(
            [*BRG, "serve", *flags], stdout=subprocess.PIPE, env=environment
        ) as server:
            assert server.stdout
            address = f"127.0.0.1:{json.loads(server.stdout.readline())['port']}"
            quiet = {"stdout": subprocess.DEVNULL, "env": environment}
            with subprocess.Popen([*BRG, "auto", address, "--name=First"], **quiet):
                time.sleep(2)  # it is seated, so the match begins as the next one sits
                started = time.perf_counter()
                with psutil.Popen([*BRG, "auto", address, f"--bot={bot}"], **quiet) as process:
                    next(line for line in server.stdout if json.loads(line)["event"] == "turn")
                    seconds, peak = time.perf_counter() - started, 0
                    with suppress(psutil.Error):
                        while process.poll() is None:
                            peak = max(peak, process.memory_info().rss)
                            time.sleep(0.01)
            server.stdout.read()
    return seconds, peak / 1e6


def main() -> None:
    names = sys.argv[1:] or [name for name in stock_bots() if name not in ("idle", HIVE)]
    times = {name: thinking_times(name) for name in names}
    table(
        ["Bot", "Median ms", "99th percentile"],
        ([name, f"{median(t):.2f}", f"{quantiles(t, n=100)[-1]:.1f}"] for name, t in times.items()),
    )
    for bot in ("auto", "veteran"):
        runs = [process_cost(bot) for _ in range(3)]
        print(
            f"brg auto --bot {bot}: turn 1 is over after {median(s for s, _ in runs):.2f} s;",
            end=" ",
        )
        print(f"it peaks at {max(peak for _, peak in runs):.0f} MB")


if __name__ == "__main__":
    main()
