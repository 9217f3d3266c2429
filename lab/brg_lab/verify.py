"""Checks a replay by simulating it again."""

from brg_engine.errors import InputError
from brg_engine.match import Match, hashed_fields
from brg_engine.types.records import Scene
from brg_protocol.replay import Replay


def first_difference(replay: Replay) -> str | None:
    """Where the replay departs from what its own orders produce, or None if it never does.

    Only hashes and what they cover are compared, so a field that views gain later is no difference.
    """
    try:
        match = Match(replay.setup, int(replay.seed))
    except InputError as error:
        return f"its units cannot be deployed: {error}"
    if not _is_at(match, replay.opening):
        return "the deployment differs"
    for frame in replay.frames:
        where = f"turn {frame.turn}, {frame.phase} phase"
        if match.result or not frame.orders.keys() <= set(range(len(replay.setup.seats))):
            return f"{where} cannot have been played"
        match.resolve(frame.orders)
        if not _is_at(match, frame.after):
            return f"{where} differs"
    if replay.result and replay.result.stoppage and not match.result:
        match.stop(replay.result.stoppage, replay.result.winner)
    ours, stored = (r and (r.winner, r.turns, r.timed_out) for r in (match.result, replay.result))
    return None if ours == stored else "the result differs"


def _is_at(match: Match, scene: Scene) -> bool:
    played, shown = (
        [hashed_fields(0, u) for u in us] for us in (match.state.units.values(), scene.units)
    )
    return match.hash() == scene.hash and played == shown
