"""Sets what the witnesses wrote down against the replays that the server left."""

import json
from collections import defaultdict
from pathlib import Path

from benchmarks.witness import digest
from brg_lab.verify import first_difference
from brg_protocol.replay import read_replay


def audit(logs: list[Path], data: Path, events: list[dict[str, object]]) -> dict[str, int]:
    replays = {path.stem[-8:]: read_replay(path) for path in data.glob("replays/*.brg")}
    played = {
        (match, seat, frame.turn, frame.phase.value): digest(orders)
        for match, replay in replays.items()
        for frame in replay.frames
        for seat, orders in frame.orders.items()
    }
    sent, seen, acknowledged = defaultdict(list), defaultdict(set), {}
    for log in logs:
        for line in log.read_text().splitlines():
            kind, *moment, value = json.loads(line)
            if kind == "sent":
                sent[tuple(moment)].append(value)
            elif kind == "saw":
                seen[tuple(moment)].add(value)
            else:
                acknowledged[tuple(moment)] = value
    turns = [(event["match"], event["turn"]) for event in events if event["event"] == "turn"]
    matches = {moment[0] for moment in seen}
    return {
        "matches": len(matches),
        "unfinished": sum(m not in replays or replays[m].result is None for m in matches),
        "replays that fail to verify": sum(bool(first_difference(r)) for r in replays.values()),
        "orders played": len(played),
        "orders acknowledged before their phase resolved": len(acknowledged),
        # A restarted client may replace its order, so a later revision is as good.
        "acknowledged orders lost": sum(
            played.get(moment) not in [orders for n, orders in sent[moment] if n >= revision]
            for moment, revision in acknowledged.items()
        ),
        "seats that were made to hold": sum(moment not in played for moment in sent),
        "views that came out two ways": sum(len(views) > 1 for views in seen.values()),
        "turns reported twice": len(turns) - len(set(turns)),
    }


def report(figures: dict[str, int]) -> bool:
    """Prints the figures, and returns whether nothing went wrong."""
    for name, figure in figures.items():
        print(f"  {name}: {figure}")
    counts = ("matches", "orders played", "orders acknowledged before their phase resolved")
    return all(bool(figure) == (name in counts) for name, figure in figures.items())
