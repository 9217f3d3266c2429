"""The pace of one match on the embedded broker, before and after 400 more seats dial at once.

The match has 8 seats that hold their ground, so every turn of it is the same work. The newcomers
are another process, play Auto as fast as they can, and sit down again after each match.
"""

import argparse
import asyncio
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.crowd import Crowd, allow_many_sockets
from benchmarks.rig import Rig, altered_rules
from brg_protocol.address import Address
from brg_protocol.loop import run_loop
from tests.support.brokers import Embedded

SEATS = 8


async def rush(address: Address, server: str, seats: int) -> None:
    """Prints how the newcomers are doing, every second."""
    crowd = Crowd(address, server)
    crowd.add(seats)
    while True:
        crowd.check()
        counts = [Counter(crowd.states.values()), crowd.refusals, crowd.outages, crowd.turns]
        print(json.dumps(counts), flush=True)
        await asyncio.sleep(1)


async def pace(match: Crowd, seconds: int) -> float:
    started, turns = time.monotonic(), match.turns
    await asyncio.sleep(seconds)
    match.check()
    return (match.turns - turns) / (time.monotonic() - started)


async def measure(rig: Rig, address: Address, asked: argparse.Namespace) -> None:
    server = str(rig.events("listening")[0]["server"])
    match = Crowd(address, server, think=asked.think, holds=True)
    match.add(SEATS)
    while not match.turns:
        await asyncio.sleep(0.1)
    playing = dict(match.matches)
    before = await pace(match, asked.window)
    print(f"Before: {before:.2f} turns a second\n")
    command = ["-m", "benchmarks.overload", str(asked.seats), "--rush", str(address), server]
    rig.start("rush", [sys.executable, *command])
    while not (log := rig.folder / "rush.out").read_text():
        await asyncio.sleep(0.05)
    print(
        "| Seconds | Turns a second | Of before | Newcomers | Their turns | CPU: server, theirs |"
    )
    print("|---|---|---|---|---|---|")
    busy = [psutil.Process(rig.processes[name].pid) for name in ("server", "rush")]
    for process in busy:
        process.cpu_percent()  # each call gives the share since the last
    for window in range(1, asked.windows + 1):
        during = await pace(match, asked.window)
        states, refusals, outages, turns = json.loads(log.read_text().split("\n")[-2])
        shares = ", ".join(f"{process.cpu_percent():.0f}%" for process in busy)
        paces = f"{during:.2f} | {during / before:.0%}"
        print(f"| {window * asked.window} | {paces} | {states} | {turns} | {shares} |")
    print(f"\nRefusals: {refusals}\nNewcomers' outages: {outages}")
    print(f"The match's outages: {dict(match.outages)}")
    print(*(path.read_text()[-2000:] for path in rig.folder.glob("*.err")), sep="", end="")
    is_same_match = match.matches == playing
    rig.kill("server")
    await match.close()
    if not is_same_match:
        raise SystemExit("the match ended too soon; use fewer --windows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seats", type=int, nargs="?", default=400)
    parser.add_argument("--think", type=float, default=0.05, help="the match's seconds a phase")
    parser.add_argument("--windows", type=int, default=6)
    parser.add_argument("--window", type=int, default=10, help="seconds")
    parser.add_argument("--rush", nargs=2, help=argparse.SUPPRESS)
    asked = parser.parse_args()
    allow_many_sockets()
    if asked.rush:
        run_loop(rush(Address.parse(asked.rush[0]), asked.rush[1], asked.seats))
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        broker = Embedded()
        rules = altered_rules(rig.folder, "standard", turn_limit=1000, closing_field="false")
        table = ("--seats", SEATS, "--teams", 2, "--rules", rules)
        rig.serve("--bind", "127.0.0.1", *table, *broker.flags)
        run_loop(measure(rig, Address("127.0.0.1", broker.port), asked))


if __name__ == "__main__":
    main()
