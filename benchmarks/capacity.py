"""One server's memory while it keeps many matches going, each on a map generated for it."""

import argparse
import asyncio
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import psutil

from benchmarks.crowd import Crowd, allow_many_sockets
from benchmarks.rig import Rig, altered_rules
from brg_protocol.address import Address
from brg_protocol.loop import run_loop
from tests.support.brokers import Embedded, Mosquitto

_ARRIVALS = 0.05  # seconds between seats: this one process cannot dial for all of them at once


async def watch(rig: Rig, address: Address, matches: int, seats: int) -> None:
    server = psutil.Process(rig.processes["server"].pid)
    crowd = Crowd(address, str(rig.events("listening")[0]["server"]))
    started, step, peak, most = time.monotonic(), max(1, matches // 10), 0, 0
    for _ in range(seats):
        crowd.add(1)
        await asyncio.sleep(_ARRIVALS)
    print("| Matches ended | Seconds | Most at once | Peak MB | CPU seconds | Reconnects |")
    print("|---|---|---|---|---|---|")
    for mark in range(step, matches + 1, step):
        while len(list(rig.data.glob("replays/*.brg"))) < mark:
            await asyncio.sleep(0.5)
            peak = max(peak, server.memory_info().rss)
            most = max(most, len(set(crowd.matches.values())))
            crowd.check()
            crowd.add(seats + crowd.refusals.total() - len(crowd.states))  # keeps the load up
        seconds, work = time.monotonic() - started, sum(server.cpu_times()[:2])
        row = (mark, seconds, most, peak / 1e6, work, crowd.outages.total())
        print("|", " | ".join(f"{figure:.0f}" for figure in row), "|", flush=True)
        peak = most = 0
    turns = len(rig.events("turn"))
    print(f"{turns / seconds:.1f} turns a second, at {work / turns * 1e3:.1f} ms of CPU each")
    print(f"Seats lost: {dict(crowd.refusals)}")
    print((rig.folder / "server.err").read_text(), end="")
    rig.kill("server")  # or it would start a bot for each seat as that leaves
    await crowd.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("matches", type=int, nargs="?", default=150)
    parser.add_argument("--at-once", type=int, default=50)
    parser.add_argument("--seats", type=int, default=8)
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--turns", type=int, help="a lower turn limit than the ruleset's")
    parser.add_argument("--embedded", action="store_true", help="and not Mosquitto")
    asked = parser.parse_args()
    allow_many_sockets()
    with (
        tempfile.TemporaryDirectory() as folder,
        nullcontext(Embedded()) if asked.embedded else Mosquitto(Path(folder) / "keys") as broker,
        Rig(Path(folder)) as rig,
    ):
        limit = {"turn_limit": asked.turns} if asked.turns else {}
        rules = altered_rules(rig.folder, asked.rules, **limit)
        table = ("--seats", asked.seats, "--teams", 2, "--map", "random", "--rules", rules)
        rig.serve("--bind", "127.0.0.1", *table, *broker.flags)
        address = Address("127.0.0.1", broker.port)
        run_loop(watch(rig, address, asked.matches, asked.at_once * asked.seats))


if __name__ == "__main__":
    main()
