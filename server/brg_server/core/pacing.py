"""Keeps matches of bots, which answer at once, from taking all of a server's time.

While the server is busy the newest of them are slowed, so that people and the matches that were
there first keep their pace.
"""

from brg_server.core.settings import MAX_MATCHES
from brg_server.core.table import Shared, State, Table

BUSY = 0.6  # the share of its time spent on packets, beyond which they begin to queue
SLOW_PHASE = 1.0  # seconds


def adjust(shared: Shared, load: float) -> None:
    """Called a few times a second. The oldest match is never slowed."""
    running = [table for table in shared.tables.values() if table.state is State.RUNNING]
    of_bots = [table for table in running if not _has_people(table)]
    if load > BUSY:
        shared.unslowed = max(1, min(shared.unslowed, len(of_bots)) // 2)
    else:
        shared.unslowed = min(MAX_MATCHES, shared.unslowed + 1)
    for table in running:
        table.play.is_slowed = table in of_bots[shared.unslowed :]


def must_wait(table: Table) -> bool:
    """Whether a phase that has all its orders is held back for now."""
    return table.play.is_slowed and table.now - table.play.resolved_at < SLOW_PHASE


def _has_people(table: Table) -> bool:
    return any(member.is_person and not member.left for member in table.players)
