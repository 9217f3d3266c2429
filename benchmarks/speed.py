"""The engine's speed beside MAgent2's, in living units times turns for each CPU second.

Run it as `python -m benchmarks.speed`, after `pip install magent2`. It builds the compiled wheel,
which needs a C compiler, unless it is given one: `python -m benchmarks.speed WHEEL`.
"""

import hashlib
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

ROUNDS = 3  # each takes all the measurements in turn, so that a busy spell cannot favor one
SECONDS = 3


def ours(units: int) -> dict[str, object]:
    """Views are built, orders are checked, and Auto thinks for every unit."""
    from brg_engine import geometry
    from brg_engine.types.scenario import Scenario
    from brg_lab.series import Series, play_series, two_sides
    from brg_maps.catalog import load_map, load_rules, stock_designs

    def between(*bots: str) -> Scenario:
        rules, sides = load_rules(), two_sides(bots, units)
        return Scenario(rules, load_map("hills"), sides, pool=stock_designs(rules, 1000))

    games = 1000 // units // (1 if units < 10 else 4)
    played = list(play_series(Series(between("auto", "auto"), 1, games)))
    others = Series(between("veteran", "fields:attack"), 1, 1, record_first=True)
    frames = [frame for game in play_series(others) for frame in game.played.replay.frames]
    story = repr(([game.played.result for game in played], [f.after.hash for f in frames]))
    return {
        "rate": sum(g.played.unit_turns for g in played) / sum(g.cpu_seconds for g in played),
        "hash": hashlib.sha256(story.encode()).hexdigest()[:12],
        "compiled": not geometry.__file__.endswith(".py"),
    }


def magent(size: int) -> float:
    from magent2.environments import battle_v4

    env, rng, count = battle_v4.parallel_env(map_size=size), random.Random(1), 0
    started = time.process_time()
    while time.process_time() - started < SECONDS:
        env.reset()
        while env.agents and time.process_time() - started < SECONDS:
            count += len(env.agents)
            env.step({agent: rng.randrange(21) for agent in env.agents})
    return count / (time.process_time() - started)


def in_a_child(units: int, site: str | None) -> dict[str, object]:
    paths = filter(None, (site, os.environ.get("PYTHONPATH")))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    command = [sys.executable, __file__, "--measure", str(units)]
    found = json.loads(subprocess.check_output(command, env=environment))
    assert found["compiled"] == bool(site)
    return found


def compiled_wheel(folder: str) -> Path:
    command = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "-q",
        "--no-deps",
        "-w",
        folder,
        Path(__file__).parents[1],
    ]
    subprocess.run(command, env=os.environ | {"HATCH_BUILD_HOOKS_ENABLE": "1"}, check=True)
    return next(Path(folder).glob("*.whl"))


def main(wheel: str | None = None) -> None:
    with tempfile.TemporaryDirectory() as site:
        zipfile.ZipFile(wheel or compiled_wheel(site)).extractall(site)
        for units, size in ((5, 16), (50, 38)):
            rounds = [
                (magent(size), in_a_child(units, None), in_a_child(units, site))
                for _ in range(ROUNDS)
            ]
            theirs = median(row[0] for row in rounds)
            print(f"{units} v {units}: MAgent2 at map size {size} makes {theirs:,.0f}")
            for column, build in ((1, "plain"), (2, "compiled")):
                rate = median(row[column]["rate"] for row in rounds)
                hashes = {row[column]["hash"] for row in rounds}
                print(f"  {build}: {rate:,.0f}, {rate / theirs:.3f} times that; hash", *hashes)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        print(json.dumps(ours(int(sys.argv[2]))))
    else:
        main(*sys.argv[1:])
