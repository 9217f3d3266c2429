"""Checks a replay by simulating it again."""

from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_protocol.replay import Replay


def first_difference(replay: Replay) -> str | None:
    """Where the replay departs from what its own orders produce, or None if it never does."""
    try:
        match = Match(replay.setup, int(replay.seed))
    except InputError as error:
        return f"its units cannot be deployed: {error}"
    if match.scene() != replay.opening:
        return "the deployment differs"
    for frame in replay.frames:
        where = f"turn {frame.turn}, {frame.phase} phase"
        if match.result or not frame.orders.keys() <= set(range(len(replay.setup.seats))):
            return f"{where} cannot have been played"
        if match.record(frame.orders) != frame:
            return f"{where} differs"
    return None if match.result == replay.result else "the result differs"
