"""Which table a client belongs at, or goes to. Each function raises TurnedAway if there is none."""

import secrets
from typing import TypeVar

from brg_engine.types.gauntlet import HIVE
from brg_protocol.messages import REMEDIES, Code, Fault, Refused, Sit
from brg_server.core.settings import MAX_MATCHES, HouseBot
from brg_server.core.states import lobby
from brg_server.core.table import Member, Shared, State, Table, TableRecord

T = TypeVar("T")


class TurnedAway(Exception):
    def __init__(self, fault: Fault, reason: str, code: str = "") -> None:
        self.refusal = Refused(fault, reason, code=code)


def find_place(shared: Shared, match: str, token: bytes) -> tuple[Table, Member]:
    if (table := shared.tables.get(match)) and (member := table.member_with(token)):
        return table, member
    _check_not_shut_out(shared, match, token)
    raise TurnedAway(Fault.GONE, "the match has ended, or the seat is not yours")


def find_table(shared: Shared, token: bytes, request: Sit) -> Table:
    """For a newcomer. A table that is new is not yet among the server's."""
    if request.match:
        return _named_table(shared, request.match, token, watch=request.watch)
    if request.create:
        if shared.settings.fixed:
            raise TurnedAway(Fault.FULL, "this server does not let players create matches")
        return _new_table(shared, token, request, None)
    last = shared.recent.get(request.after or "")
    model = last if last and not last.automatic else None
    found = [
        table
        for table in shared.tables.values()
        if (table.state is not State.FINISHED if request.watch else table.has_room)
        and token not in table.record.barred
        and not table.member_with(token)
    ]
    rematches = [t for t in found if request.after and t.record.follows == request.after]
    if choices := rematches if rematches or model else found:
        # A spectator wants a match in play, and a player one that somebody has set up.
        return min(choices, key=lambda table: (not table.begun, table.record.automatic))
    return _new_table(shared, token, request, model)


def lay_table(shared: Shared, match: str, record: TableRecord) -> Table:
    remember(shared.recent, match, record)
    return Table(match, record, shared)


def remember(matches: dict[str, T], match: str, value: T) -> None:
    """The oldest is forgotten once there are many."""
    matches[match] = value
    if len(matches) > 2 * MAX_MATCHES:
        del matches[next(iter(matches))]


def set_aside_reason(match: str) -> str:
    return f"the server met a fault in match {match} and set it aside until its next start"


def _named_table(shared: Shared, match: str, token: bytes, *, watch: bool) -> Table:
    _check_not_shut_out(shared, match, token)
    if (table := shared.tables.get(match)) is None:
        raise TurnedAway(Fault.GONE, f"there is no match {match} here")
    if table.state is State.FINISHED or table.member_with(token):
        raise TurnedAway(Fault.GONE, "that match is over")
    if table.begun and not watch:
        raise TurnedAway(Fault.FULL, f"that match has begun; {REMEDIES[Code.BEGUN]}", Code.BEGUN)
    if not (watch or table.has_room):
        raise TurnedAway(Fault.FULL, "that match is full")
    return table


def _new_table(shared: Shared, token: bytes, request: Sit, model: TableRecord | None) -> Table:
    """`model` is the table that a rematch should be like, if somebody set that one up."""
    settings = shared.settings
    is_busy = any(table.state is not State.FINISHED for table in shared.tables.values())
    if settings.once and (shared.matches_begun or is_busy):
        for match, tokens in shared.set_aside.items():
            if token in tokens:
                raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
        raise TurnedAway(Fault.FULL, "this server hosts one match, and it has begun")
    if len(shared.tables) >= MAX_MATCHES:
        raise TurnedAway(Fault.FULL, f"the server is at its limit of {MAX_MATCHES} matches")
    match, bots = secrets.token_hex(4), settings.bots
    record = TableRecord(f"{shared.stamp()}-{match}", settings.options, follows=request.after)
    record.automatic = not (request.create or model)
    if model:
        record.options = model.options
        house = (m for m in model.members if m.token is None and m.bot != HIVE)
        bots = tuple(HouseBot(m.team, m.bot, m.name) for m in house if m.bot)
    table = lay_table(shared, match, record)
    for bot in bots:
        lobby.add_bot(table, bot)
    return table


def _check_not_shut_out(shared: Shared, match: str, token: bytes) -> None:
    if match in shared.set_aside:
        raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
    if (table := shared.tables.get(match)) and token in table.record.barred:
        raise TurnedAway(Fault.REMOVED, "you were removed from that match")
