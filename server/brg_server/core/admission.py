"""Keeps a server from taking on more seats than it can carry.

A table counts all of its seats from the moment that it opens, so one that was opened can be filled.
"""

from brg_protocol.messages import Hello, Sit
from brg_server.core import notices
from brg_server.core.table import Shared, State, Table

FULL = "the server is full; try again when a match has ended"


def admits(shared: Shared, hello: Hello, request: Sit, more: int) -> bool:
    """Whether a request that adds this many seats is granted. A rematch always is."""
    return _is_rematch(shared, hello, request) or has_room(shared, more)


def has_room(shared: Shared, more: int) -> bool:
    """The host is told the first time that there is none under each limit."""
    limit = shared.settings.max_seats
    if sum(map(_seats_of, shared.tables.values())) + more <= limit:
        return True
    if shared.found_full_at != limit:
        shared.found_full_at = limit
        shared.out.reports.append(notices.Full(limit, shared.settings.is_embedded))
    return False


def _is_rematch(shared: Shared, hello: Hello, request: Sit) -> bool:
    table = shared.tables.get(request.after or "")
    last = table.record if table else shared.recent.get(request.after or "")
    if last is None or request.create or (table and table.state is not State.FINISHED):
        return False
    return any(member.token == hello.token for member in last.members)


def _seats_of(table: Table) -> int:
    """Spectators count, and so do those who are still at a result and may want a rematch."""
    if table.state is State.LOBBY:
        return table.options.seats + len(table.spectators)
    if table.state is State.RUNNING:
        return len(table.members)
    return sum(not member.left for member in table.members if member.token)
