"""Makes the replay of a hosted match."""

from brg_engine.match import Match
from brg_protocol.replay import Replay
from brg_server.core.outputs import ReplayDue


def make_replay(due: ReplayDue) -> Replay:
    """A match keeps only its orders while it runs, which spares every phase the cost of this."""
    match = Match(due.setup, due.seed)
    replay = Replay.begin(due.setup, due.seed, match.scene())
    for orders in due.history:
        replay.add(match.record(orders), match.result)
    return replay
