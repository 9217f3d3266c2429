"""Kills the server, the broker or a client with SIGKILL at random moments, then audits the matches.

Usage: python -m benchmarks.crashes [KILLS]. Half are on Mosquitto and half on the embedded broker,
which dies with its server. As root it also fills the server's disk, a small tmpfs.
"""

import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.audit import report
from benchmarks.rig import Rig
from tests.support.brokers import Embedded, Mosquitto

WITNESSES = ("Ash", "Birch", "Cedar", "Damson")


def begin(rig: Rig, broker: Embedded | Mosquitto) -> None:
    rig.serve("--bind", "127.0.0.1", "--seats", len(WITNESSES), "--teams", 2, *broker.flags)
    for name in WITNESSES:
        rig.witness(name, f"127.0.0.1:{broker.port}")
    rig.wait(rig.progress)


def kill_at_random(rig: Rig, broker: Embedded | Mosquitto, kills: int) -> bool:
    rng, victims = random.Random(1), Counter[str]()
    begin(rig, broker)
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
    print(f"{type(broker).__name__}: killed {dict(victims)}")
    return report(rig.finish())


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


def main(kills: int) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(tempfile.mkdtemp(dir=name)) for _ in range(3)]
        with Mosquitto(Path(name) / "secrets") as mosquitto, Rig(folders[0]) as rig:
            sound = kill_at_random(rig, mosquitto, kills // 2)
        with Rig(folders[1]) as rig:
            sound &= kill_at_random(rig, Embedded(), kills - kills // 2)
        return sound & (os.geteuid() != 0 or fill_the_disk(folders[2]))


if __name__ == "__main__":
    sys.exit(not main(int(sys.argv[1]) if len(sys.argv) > 1 else 200))
