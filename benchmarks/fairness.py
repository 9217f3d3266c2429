"""Auto against itself, and against its first stage, on each stock map.

Run it as `python -m benchmarks.fairness [GAMES]`.
"""

import json
import subprocess
import sys
from typing import Any

from brg_maps.catalog import stock_names

SEED = 20261227  # never used while tuning


def match(opponent: str, battle_map: str, games: int) -> Any:
    flags = ["--units=5", f"--games={games}", f"--map={battle_map}", f"--seed={SEED}", "--json"]
    command = [sys.executable, "-m", "battlerange", "match", "auto", opponent, *flags]
    return json.loads(subprocess.check_output(command))


def main(games: int) -> None:
    print(
        "| Map | First side | Timeouts | Field's kills | Median turns | Against `auto:original` |"
    )
    print("|---|---|---|---|---|---|")
    for name in stock_names("map"):
        mirror, original = match("auto", name, games), match("auto:original", name, games)
        deaths = sum(mirror["kills"]) + mirror["field_kills"]
        low, high = original["interval"]
        print(
            f"| `{name}` | {mirror['first_side_score']:.1%} | {mirror['timeouts']} "
            f"| {mirror['field_kills']} of {deaths:,} | {mirror['median_turns']:g} "
            f"| {original['score']:.1%} ({low:.1%} to {high:.1%}) |",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 400)
