"""python -m benchmarks.fuzz READER MINUTES [--seed N] [--case N]

The minutes are of CPU time. It prints each kind of find once, with the case that repeats it.
"""

import argparse
import os
import sys
import tempfile
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import chdir
from itertools import count
from pathlib import Path
from random import Random

from benchmarks.fuzz import files, saves, wire
from benchmarks.fuzz.oracle import Case, TooSlow, step
from brg_engine.errors import InputWarning

READERS: dict[str, Case] = {
    "missions": files.mission,
    "configuration": files.configuration,
    "maps": files.battle_map,
    "replays": files.replay,
    "saves": saves.save,
    "wire": wire.exchange,
}


def tried(reader: str, seed: int, case: int) -> Iterator[bool]:
    """Each case has a folder of its own, which is its BRG_HOME too."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["BRG_HOME"] = folder
        try:
            step()
            for is_accepted in READERS[reader](Random(f"{seed}/{case}"), Path(folder)):
                yield is_accepted
                step()
        finally:
            step(0)


def cpu_minutes() -> float:
    return sum(os.times()[:4]) / 60


def kind_of(error: BaseException) -> str:
    """Its type, and the last line of the project that it passed through."""
    cause = getattr(error, "error", error)  # Textual wraps what a worker raises
    frames = traceback.extract_tb(cause.__traceback__)
    ours = [frame for frame in frames if "brg_" in frame.filename] or frames
    return f"{type(cause).__name__} at {Path(ours[-1].filename).name}:{ours[-1].lineno}"


def fuzz(reader: str, minutes: float, seed: int) -> bool:
    began, accepted, finds = cpu_minutes(), Counter[bool](), Counter[str]()
    for case in count():
        if (spent := cpu_minutes() - began) >= minutes:
            break
        try:
            accepted.update(tried(reader, seed, case))
        except (Exception, TooSlow) as error:
            if (kind := kind_of(error)) not in finds:
                print(f"--case {case}: {kind}: {error!s:.150}", flush=True)
            finds[kind] += 1
    inputs = accepted.total() + finds.total()
    print(
        f"{reader}: {spent:.1f} CPU minutes, {inputs:,} inputs, {accepted[True] / inputs:.0%} "
        f"accepted, {finds.total()} finds of {len(finds)} kinds"
    )
    return not finds


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("reader", choices=READERS)
    parser.add_argument("minutes", type=float)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--case", type=int, help="Run only this one, and show its traceback.")
    given = parser.parse_args()
    warnings.simplefilter("ignore", InputWarning)
    if given.case is None:
        sys.exit(not fuzz(given.reader, given.minutes, given.seed))
    print("accepted:", *tried(given.reader, given.seed, given.case))


if __name__ == "__main__":
    main()
