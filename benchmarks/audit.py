"""Sets what the witnesses wrote down against the replays that the server left."""

import json
from collections import Counter, defaultdict
from pathlib import Path

from benchmarks.witness import digest
from brg_lab.verify import first_difference
from brg_protocol.club import PastMatch
from brg_protocol.replay import Replay, read_replay
from brg_server.storage.history import NAME, History

# These must be above 0, and every other figure must be 0.
_COUNTS = ("matches", "orders played", "orders acknowledged before their phase resolved")
_CLUB_COUNTS = ("pauses", "takeovers", "surrenders", "rated games")


def filed(data: Path) -> dict[str, PastMatch]:
    return {name[-8:]: past for name, past in History(data / NAME).latest(10**6)}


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
            elif kind == "acknowledged":
                acknowledged[tuple(moment)] = value
    # The orders of the phase in which a match is stopped are never played.
    stopped = {
        (match, *_next_moment(replay))
        for match, replay in replays.items()
        if replay.result and replay.result.stoppage
    }
    for moment in [moment for moment in sent if (moment[0], *moment[2:]) in stopped]:
        del sent[moment]
        acknowledged.pop(moment, None)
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


def _next_moment(replay: Replay) -> tuple[int, str]:
    turn, is_fire = divmod(len(replay.frames), 2)
    return turn + 1, "fire" if is_fire else "motion"


def audit_club(logs: list[Path], data: Path) -> dict[str, int]:
    """A pause ends only when its caller ends it, and each match counts once for each person."""
    history = filed(data)
    replays = {path.stem[-8:]: read_replay(path) for path in data.glob("replays/*.brg")}
    pauses = lost_pauses = 0
    taken = set()
    for log in logs:
        paused = None
        for kind, match, seat, *_ in map(json.loads, log.read_text().splitlines()):
            if kind == "latecomer":
                taken.add((match, seat, log.stem))
            elif kind == "paused":
                pauses, paused = pauses + (paused != match), match
            elif kind in ("resuming", "unpaused"):
                lost_pauses += (
                    kind == "unpaused" and paused == match and not history[match].stoppage
                )
                paused = None
    games, wins = Counter[str](), Counter[str]()
    for replay in (replays[match] for match in history):
        for seat in (seat for seat in replay.setup.seats if not seat.name.endswith(" bot")):
            games[seat.name] += 1
            wins[seat.name] += replay.result is not None and replay.result.winner == seat.team
    rated = {a.name: (a.games, a.wins) for a in History(data / NAME).accounts() if not a.is_bot}
    return {
        "pauses": pauses,
        "pauses lost": lost_pauses,
        "takeovers": len(taken),
        "takeovers lost": sum(history[m].seats[seat].name != name for m, seat, name in taken),
        "surrenders": sum(past.stoppage is not None for past in history.values()),
        "rated games": games.total(),
        "players whose games or wins are miscounted": sum(
            rated.get(name) != (games[name], wins[name]) for name in {*games, *rated}
        ),
    }


def report(figures: dict[str, int]) -> bool:
    """Prints the figures, and returns whether nothing went wrong."""
    for name, figure in figures.items():
        print(f"  {name}: {figure}")
    return all(bool(figure) == (name in _COUNTS + _CLUB_COUNTS) for name, figure in figures.items())
