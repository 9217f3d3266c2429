"""Kills the server, the broker or a client with SIGKILL at random moments, then audits the matches.

Usage: python -m benchmarks.crashes [KILLS [SERVERS]]. The kills are shared among servers that run
side by side. Half are on Mosquitto, and half on the embedded broker, which dies with its server.
As root it also fills the server's disk, a small tmpfs.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from functools import partial
from pathlib import Path

from benchmarks.audit import audit_club, report
from benchmarks.rig import Rig
from tests.support.brokers import Embedded, Mosquitto

WITNESSES = ("Ash", "Birch", "Cedar", "Damson")
ROLES = dict(zip(WITNESSES, ("pauser", "player", "player", "latecomer"), strict=True))


def begin(rig: Rig, broker: Embedded | Mosquitto) -> None:
    rig.serve("--bind", "127.0.0.1", "--seats", len(WITNESSES), "--teams", 2, *broker.flags)
    for name in WITNESSES:
        rig.witness(name, f"127.0.0.1:{broker.port}")
    rig.wait(rig.progress)


def begin_club(rig: Rig, broker: Embedded | Mosquitto) -> None:
    """The last seat is a bot's, until the latecomer takes it."""
    table = ("--seats", len(WITNESSES), "--teams", 2, "--bots", "2:easy", "--rules", "blitz")
    rig.serve("--bind", "127.0.0.1", *table, *broker.flags)
    for name, role in ROLES.items():
        rig.witness(name, f"127.0.0.1:{broker.port}", role=role)
    rig.wait(rig.progress)


def kill_at_random(rig: Rig, broker: Embedded | Mosquitto, kills: int, seed: int) -> Counter[str]:
    rng, victims = random.Random(seed), Counter[str]()
    begin_club(rig, broker)
    for _ in range(kills):
        if rng.random() < 0.85:  # the rest fall while the last victim is still starting
            turns = len(rig.events("turn"))
            rig.wait(lambda turns=turns: len(rig.events("turn")) > turns)  # type: ignore[misc]
        time.sleep(rng.uniform(0, 0.5))
        victim = rng.choice(["server", "client", *(["broker"] if broker.privileged else [])])
        victims[victim] += 1
        if isinstance(broker, Mosquitto) and victim == "broker":
            broker.kill()
            broker.start()
        else:
            name = rng.choice(WITNESSES) if victim == "client" else victim
            rig.kill(name)
            rig.start(name)
    return victims


def trial(parent: Path, kills: int, number: int) -> tuple[Counter[str], dict[str, int]]:
    folder = Path(tempfile.mkdtemp(dir=parent))
    opened = nullcontext(Embedded()) if number % 2 else Mosquitto(folder / "secrets")
    with opened as broker, Rig(folder) as rig:
        victims = kill_at_random(rig, broker, kills, number)
        figures = rig.finish(600)
    return victims, figures | audit_club(list(folder.glob("*.log")), rig.data)


def fill_the_disk(folder: Path) -> bool:
    disk = folder / "disk"
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], check=True)
    try:
        with Rig(folder, disk) as rig:
            begin(rig, Embedded())
            rig.wait(lambda: len(rig.events("turn")) > 2)
            with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
                while True:
                    ballast.write(bytes(1024))
            rig.wait((folder / "server.err").read_text)
            time.sleep(1)
            before = len(rig.events("turn")), (folder / "Ash.log").read_text().count("saw")
            time.sleep(5)
            stood_still = before == (
                len(rig.events("turn")),
                (folder / "Ash.log").read_text().count("saw"),
            )
            print(f"Full disk: play stood still: {stood_still}")
            print(f"  {(folder / 'server.err').read_text().strip()}")
            rig.kill("server")  # while the disk is still full
            (disk / "ballast").unlink()
            rig.start("server")
            sound = report(rig.finish())
        with closing(sqlite3.connect(disk / "journal.sqlite")) as journal:
            (verdict,) = journal.execute("PRAGMA integrity_check").fetchone()
        print(f"  the journal's integrity: {verdict}")
        return stood_still and sound and verdict == "ok"
    finally:
        subprocess.run(["umount", disk], check=True)


def main(kills: int = 200, servers: int = 2) -> bool:
    with tempfile.TemporaryDirectory() as name:
        with ThreadPoolExecutor(servers) as pool:
            trials = list(pool.map(partial(trial, Path(name), kills // servers), range(servers)))
        print(f"Killed {dict(sum((victims for victims, _ in trials), Counter()))}")
        sound = report({key: sum(figures[key] for _, figures in trials) for key in trials[0][1]})
        return sound & (os.geteuid() != 0 or fill_the_disk(Path(tempfile.mkdtemp(dir=name))))


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
