"""Which table a client belongs at, or goes to. Each function raises TurnedAway if there is none."""

import secrets
from typing import TypeVar

from msgspec.structs import replace

from brg_engine.types.gauntlet import HIVE
from brg_protocol.abilities import can_play
from brg_protocol.messages import REMEDIES, Code, Fault, Hello, Refused, Sit
from brg_server.core.settings import MAX_MATCHES, HouseBot
from brg_server.core.states import lobby
from brg_server.core.table import Member, Shared, State, Table, TableRecord, new_remark

T = TypeVar("T")


class TurnedAway(Exception):
    def __init__(self, fault: Fault, reason: str, code: str = "") -> None:
        self.refusal = Refused(fault, reason, code=code)


def find_place(shared: Shared, match: str, token: bytes) -> tuple[Table, Member]:
    if (table := shared.tables.get(match)) and (member := table.member_with(token)):
        return table, member
    _check_not_shut_out(shared, match, token)
    raise TurnedAway(Fault.GONE, "the match has ended, or the seat is not yours")


def find_table(shared: Shared, hello: Hello, request: Sit) -> Table:
    """For a newcomer. A table that is new is not yet among the server's."""
    settings, token = shared.settings, hello.token
    if request.match:
        return _named_table(shared, request.match, hello, watch=request.watch)
    if request.create:
        if settings.fixed:
            raise TurnedAway(Fault.FULL, "this server does not let players create matches")
        return _new_table(shared, hello, request, None)
    last = shared.recent.get(request.after or "")
    found = [
        table
        for table in shared.tables.values()
        if (table.state is not State.FINISHED if request.watch else table.has_room)
        and token not in table.record.barred
        and not table.member_with(token)
    ]
    rematches = [t for t in found if request.after and t.record.follows == request.after]
    if choices := rematches if rematches or (last and not last.automatic) else found:
        # A spectator wants a match in play, and a player one that somebody has set up.
        table = min(
            choices,
            key=lambda t: (not can_play(hello.knows, t.rules), not t.begun, t.record.automatic),
        )
        has_no_other = rematches or request.watch or settings.fixed or settings.hosted
        if has_no_other or can_play(hello.knows, table.rules):
            check_can_play(table, hello)
            return table
    return _new_table(shared, hello, request, last)


def check_can_play(table: Table, hello: Hello) -> None:
    """A client that is too old for the table's rules is turned away, and the creator is told."""
    if can_play(hello.knows, table.rules):
        return
    text = f"{hello.name} could not join: their release is too old for {table.options.rules}"
    if not (table.begun or table.settings.fixed):
        text += f". They can upgrade, or you can set Rules to {table.settings.catalog.standard}"
    for member in table.members:
        is_news = all(line.text != text for line in table.sessions[member.id].lines)
        if is_news and table.record.creator in (None, member.id):
            table.post(new_remark(None, text), [member])
    raise _too_old(table.options.rules)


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


def _named_table(shared: Shared, match: str, hello: Hello, *, watch: bool) -> Table:
    _check_not_shut_out(shared, match, hello.token)
    if (table := shared.tables.get(match)) is None:
        raise TurnedAway(Fault.GONE, f"there is no match {match} here")
    if table.state is State.FINISHED or table.member_with(hello.token):
        raise TurnedAway(Fault.GONE, "that match is over")
    check_can_play(table, hello)
    if table.begun and not watch:
        raise TurnedAway(Fault.FULL, f"that match has begun; {REMEDIES[Code.BEGUN]}", Code.BEGUN)
    if not (watch or table.has_room):
        raise TurnedAway(Fault.FULL, "that match is full")
    return table


def _new_table(shared: Shared, hello: Hello, request: Sit, last: TableRecord | None) -> Table:
    """A rematch has the rules of the `last` table, and all the rest if somebody set that one up."""
    settings, options = shared.settings, shared.settings.options
    model = last if last and not last.automatic else None
    if settings.fixed and not can_play(hello.knows, settings.catalog.rules_for(options)):
        raise _too_old(options.rules)
    if last and not settings.fixed:
        options = replace(options, rules=last.options.rules)
    is_busy = any(table.state is not State.FINISHED for table in shared.tables.values())
    if settings.once and (shared.matches_begun or is_busy):
        for match, tokens in shared.set_aside.items():
            if hello.token in tokens:
                raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
        raise TurnedAway(Fault.FULL, "this server hosts one match, and it has begun")
    if len(shared.tables) >= MAX_MATCHES:
        raise TurnedAway(Fault.FULL, f"the server is at its limit of {MAX_MATCHES} matches")
    match, bots = secrets.token_hex(4), settings.bots
    options = settings.playable(model.options if model else options, hello.knows)
    record = TableRecord(f"{shared.stamp()}-{match}", options, follows=request.after)
    record.automatic = not (request.create or model)
    if model:
        house = (m for m in model.members if m.token is None and m.bot != HIVE)
        bots = tuple(HouseBot(m.team, m.bot, m.name) for m in house if m.bot)
    table = lay_table(shared, match, record)
    for bot in bots:
        lobby.add_bot(table, bot)
    return table


def _too_old(rules: str) -> TurnedAway:
    problem = f"this match's rules ({rules}) need a newer release"
    return TurnedAway(Fault.INVALID, f"{problem}; {REMEDIES[Code.UPGRADE]}", Code.UPGRADE)


def _check_not_shut_out(shared: Shared, match: str, token: bytes) -> None:
    if match in shared.set_aside:
        raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
    if (table := shared.tables.get(match)) and token in table.record.barred:
        raise TurnedAway(Fault.REMOVED, "you were removed from that match")
