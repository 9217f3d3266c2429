"""Kills a competition of 30 entries halfway, resumes it, and compares it with an unbroken one.

Usage: python -m benchmarks.competition [--entries N] [--keep DIR]. It needs Node.js and the `test`
extra. It plays the competition a third time on a Dask cluster of its own, on loopback.
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.cluster import dask_cluster
from tests.support.processes import BRG, brief

CHARGER = Path(__file__).parents[1] / "examples" / "charger.js"
MOST_MB = 300
TURNS = 12
TABLES = ("standings.txt", "cross-table.txt", "standings.csv")
ROSTERS = ("lancer", "raider", "gunner", "beamer")
# Each lets another share of its phases go by, so that the entries differ in strength.
PLAYER = """
import random
from battlerange import Auto, Orders

class Player(Auto):
    def decide(self, view):
        orders = super().decide(view)
        return Orders() if random.random() < {laziness:.2f} else orders
"""
SLOW = "import time\ndef plan_motion(bot, unit, view): time.sleep(1.8 * (view.turn > 1))\n"


def check(holds: object, claim: str) -> None:
    print(f"  {'ok' if holds else 'FAILED'}: {claim}", flush=True)
    if not holds:
        raise AssertionError(claim)


def write_entries(folder: Path, count: int) -> None:
    """Every one needs a process. Every third is a folder with a roster."""
    folder.mkdir(parents=True)
    (folder / "broken.py").write_text("def plan_motion(bot, unit, view)\n")
    (folder / "slow.py").write_text(SLOW)
    shutil.copy(CHARGER, folder)
    for number in range(count - 3):
        code, entry = PLAYER.format(laziness=number / count), folder / f"player-{number + 1:02}"
        if number % 3:
            entry.with_suffix(".py").write_text(code)
        else:
            entry.mkdir()
            (entry / "bot.py").write_text(code)
            (entry / "entry.toml").write_text(f'roster = ["{ROSTERS[number % len(ROSTERS)]}"]\n')


@dataclass
class Run:
    output: bytes
    peak_mb: float  # the resident sets of `brg` and all that it started, added up
    most_processes: int
    left_behind: int  # processes, five seconds after `brg` has gone


def results_in(out: Path) -> list[bytes]:
    """The whole lines of its ledger."""
    ledger = out / "results.jsonl"
    lines = ledger.read_bytes().split(b"\n")[:-1] if ledger.exists() else []
    return [line for line in lines if line.endswith(b"}}")]


def run(flags: list[object], out: Path, kill_at: int | None = None) -> Run:
    """With `kill_at`, `brg` gets SIGKILL once it has stored that many results."""
    command = [*BRG, "tournament", *map(str, flags), "--out", str(out), "--json"]
    peak, most, seen, began = 0, 0, set(), time.monotonic()
    with tempfile.TemporaryFile() as output:
        with psutil.Popen(command, stdout=output) as brg:
            while brg.poll() is None:
                tree, resident = [brg], 0
                with suppress(psutil.NoSuchProcess):
                    tree += brg.children(recursive=True)
                for process in tree:
                    with suppress(psutil.NoSuchProcess):
                        resident += process.memory_info().rss
                peak, most = max(peak, resident), max(most, len(tree))
                seen.update(tree[1:])
                if kill_at and len(results_in(out)) >= kill_at:
                    brg.kill()
                time.sleep(0.1)
        if brg.returncode and not kill_at:
            raise subprocess.CalledProcessError(brg.returncode, command)
        print(f"  {len(results_in(out))} results, after {time.monotonic() - began:.0f} s")
        output.seek(0)
        return Run(output.read(), peak / 1e6, most, _survivors(seen))


def _survivors(processes: set[psutil.Process]) -> int:
    count = 0
    for process in psutil.wait_procs(processes, timeout=5)[1]:
        with suppress(psutil.NoSuchProcess):
            count += process.status() != psutil.STATUS_ZOMBIE
    return count


def check_footprint(done: Run) -> None:
    size = f"{done.peak_mb:.0f} MB, and {done.most_processes} processes"
    check(done.peak_mb < MOST_MB, f"it holds at most {size}")
    check(not done.left_behind, "it leaves no process behind")


def check_same(done: Run, out: Path, unbroken: Run, reference: Path) -> None:
    check(done.output == unbroken.output, "its JSON is the unbroken run's, byte for byte")
    same = all((out / name).read_bytes() == (reference / name).read_bytes() for name in TABLES)
    check(same, "so are its tables")
    ours, theirs = (
        {path.name: path.read_bytes() for path in folder.glob("replays/*.brg")}
        for folder in (out, reference)
    )
    check(ours == theirs, f"and its {len(ours)} replays")


def trial(folder: Path, count: int) -> None:
    write_entries(folder / "entries", count)
    flags = ["--entries", folder / "entries", "--games", 1, "--seed", 1, "--time-bank", 1]
    flags += ["--units", 1, "--map", "arena", *brief(folder, TURNS)]
    alone, games = [*flags, "--jobs", 1], (count - 1) * (count - 2) // 2
    whole, resumed, remote = (folder / name for name in ("unbroken", "resumed", "remote"))

    print("unbroken", flush=True)
    unbroken = run(alone, whole)
    report = json.loads(unbroken.output)
    faults = {row["bot"]: sum(row["faults"].values()) for row in report["standings"]}
    check(len(faults) == count and list(report["broken"]) == ["broken"], "one entry is broken")
    faulty = {bot: number for bot, number in faults.items() if number}
    check(faulty == {"slow": count - 2}, f"only the slow one has faults, one a game: {faulty}")
    decided = sum(row["wins"] for row in report["standings"]) - (count - 1)
    check(2 * decided > games, f"{decided} of the {games} games that are played have a winner")
    check_footprint(unbroken)

    print("killed halfway", flush=True)
    check_footprint(run(alone, resumed, kill_at=games // 2))
    kept = results_in(resumed)
    check(len(kept) < games, "it had not finished")

    print("resumed", flush=True)
    done = run(alone, resumed)
    lines = results_in(resumed)
    check(lines[: len(kept)] == kept and len(lines) == games, "no stored game is played again")
    check_footprint(done)
    check_same(done, resumed, unbroken, whole)

    print("on Dask", flush=True)
    with dask_cluster(folder / "cluster") as (address, _):
        check_same(run([*flags, "--scheduler", address], remote), remote, unbroken, whole)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=30, metavar="N")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder for all its files")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        trial((given.keep or Path(scratch)).absolute(), given.entries)


if __name__ == "__main__":
    main()
