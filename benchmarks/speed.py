"""Today's speed beside release 0.1.0's, in living units times turns for each CPU second.

Views are built, orders are checked, and Auto thinks for every unit. Run it as
`python -m benchmarks.speed`, in a clone that has the project's history.
"""

import argparse
import hashlib
import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "36cfecf"  # 0.1.0
FOLDERS = (".", "engine", "maps", "protocol", "auto_agent", "lab")
MAPS = ("hills", "crossroads", "forest", "town", "random")
PAIRS = {5: 50, 50: 4}  # of games on each map, by units a side
MAGENT_SIZES = {5: 16, 50: 38}
MAGENT_SECONDS = 5


def play_pair(units: int, map_name: str, seed: int) -> tuple[int, float, str]:
    """The unit-turns of two games, their CPU seconds, and their results."""
    from brg_lab import series
    from brg_maps import catalog

    rules, battle_map, bots = catalog.load_rules(), catalog.choose_map(map_name), ("auto", "auto")
    if hasattr(series, "two_sides"):
        from brg_engine.types.scenario import Scenario

        sides, pool = series.two_sides(bots, units), catalog.stock_designs(rules, 1000)
        pair = series.Series(Scenario(rules, battle_map, sides, pool=pool), seed, 2)
    else:  # as release 0.1.0 has it
        from brg_maps.rosters import stock_designs

        pair = series.Series(bots, rules, battle_map, seed, 2, units, stock_designs(rules, 1000))
    games = list(series.play_series(pair))
    story = hashlib.sha256(repr([game.played.result for game in games]).encode()).hexdigest()
    return sum(g.played.unit_turns for g in games), sum(g.cpu_seconds for g in games), story


def serve() -> None:
    """A build's child process: it says where its engine is, and then plays what it is asked."""
    from brg_engine import geometry

    print(json.dumps(geometry.__file__), flush=True)
    for line in sys.stdin:
        print(json.dumps(play_pair(*json.loads(line))), flush=True)


def start(stack: ExitStack, folder: Path) -> subprocess.Popen[str]:
    path = os.pathsep.join(str(folder / name) for name in FOLDERS)
    child = subprocess.Popen(
        [sys.executable, "-P", __file__, "--serve"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"PYTHONPATH": path},
    )
    stack.enter_context(child)
    assert Path(json.loads(child.stdout.readline())).is_relative_to(folder)
    return child


def rates(children: dict[str, subprocess.Popen[str]], jobs: Iterator[tuple]) -> dict[str, float]:
    """The builds take turns at each pair of games, so that a busy spell cannot favor one."""
    unit_turns, seconds, stories = Counter(), Counter(), defaultdict(list)
    for number, job in enumerate(jobs):
        for build in list(children)[:: 1 if number % 2 else -1]:
            print(json.dumps(job), file=children[build].stdin, flush=True)
            count, took, story = json.loads(children[build].stdout.readline())
            unit_turns[build] += count
            seconds[build] += took
            stories[build].append(story)
    assert stories.get("compiled", stories["plain"]) == stories["plain"]
    return {build: unit_turns[build] / seconds[build] for build in children}


def magent(size: int) -> float:
    from magent2.environments import battle_v4

    env, rng, count = battle_v4.parallel_env(map_size=size), random.Random(1), 0
    started = time.process_time()
    while time.process_time() - started < MAGENT_SECONDS:
        env.reset()
        while env.agents and time.process_time() - started < MAGENT_SECONDS:
            count += len(env.agents)
            env.step({agent: rng.randrange(21) for agent in env.agents})
    return count / (time.process_time() - started)


def main(options: argparse.Namespace) -> None:
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        release = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
        zipfile.ZipFile(io.BytesIO(release)).extractall(scratch / "release")
        folders = {"0.1.0": scratch / "release", "plain": ROOT}
        if options.wheel:
            folders["compiled"] = scratch / "compiled"
            zipfile.ZipFile(options.wheel).extractall(folders["compiled"])
        children = {build: start(stack, folder) for build, folder in folders.items()}
        for units in options.units:
            print(f"{units} a side")
            total = Counter()
            for name in options.maps:
                seeds = range(options.seed, options.seed + PAIRS[units])
                found = rates(children, ((units, name, seed) for seed in seeds))
                total.update({build: 1 / rate for build, rate in found.items()})
                show(name, found)
            show("all", {build: len(options.maps) / took for build, took in total.items()})
            if options.magent:
                size = MAGENT_SIZES[units]
                print(f"  MAgent2 at map size {size} makes {magent(size):,.0f}")


def show(name: str, found: dict[str, float]) -> None:
    columns = [f"{b} {rate:6,.0f} ({rate / found['0.1.0']:.2f})" for b, rate in found.items()]
    print(f"  {name:12}", "   ".join(columns), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", nargs="?", help="a compiled wheel, to measure as well")
    parser.add_argument("--maps", nargs="+", default=MAPS)
    parser.add_argument("--units", nargs="+", type=int, choices=PAIRS, default=list(PAIRS))
    parser.add_argument("--seed", type=int, default=1000, help="that of the first pair of games")
    parser.add_argument("--magent", action="store_true", help="needs `pip install magent2`")
    parser.add_argument("--serve", action="store_true", help=argparse.SUPPRESS)
    given = parser.parse_args()
    serve() if given.serve else main(given)
