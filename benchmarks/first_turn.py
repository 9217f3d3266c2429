"""Times `brg play` from its start until the first turn is on an 80x24 terminal.

It needs the `test` extra. A bare interpreter's start is timed beside it, to scale the figure.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from statistics import median

import pexpect

RUNS = 11


def first_turn() -> float:
    started = time.perf_counter()
    game = pexpect.spawn(sys.executable, ["-m", "battlerange", "play"], dimensions=(24, 80))
    game.expect_exact("Turn 1")
    seconds = time.perf_counter() - started
    game.sendintr()
    game.expect(pexpect.EOF)
    return seconds


def bare_start() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import asyncio"], check=True)
    return time.perf_counter() - started


def sample(measure: Callable[[], float]) -> list[float]:
    return [measure() for _ in range(RUNS)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"BRG_HOME": home, "TERM": "xterm-256color"}
        game, bare = sample(first_turn), median(sample(bare_start))
    print(f"first turn: median {median(game):.2f} s, slowest {max(game):.2f} s")
    print(f"{median(game) / bare:.0f} times the {bare:.3f} s to start Python and import asyncio")
