"""Which table a client belongs at, or goes to. Each function raises TurnedAway if there is none."""

import secrets
from typing import TypeVar

from msgspec.structs import replace

from brg_engine.types.gauntlet import HIVE
from brg_protocol.abilities import can_play
from brg_protocol.messages import REMEDIES, Code, Fault, Hello, Refused, Sit
from brg_server.core import admission, party
from brg_server.core.settings import MAX_MATCHES, HouseBot
from brg_server.core.states import lobby
from brg_server.core.table import Member, Shared, State, Table, TableRecord

T = TypeVar("T")

DRAINING = "the server is finishing its matches before it stops, and begins no more"


class TurnedAway(Exception):
    def __init__(self, fault: Fault, reason: str, code: str = "") -> None:
        self.refusal = Refused(fault, reason, code=code)


def find_place(shared: Shared, match: str, hello: Hello) -> tuple[Table, Member]:
    if (table := shared.tables.get(match)) and (member := table.member_with(hello.token)):
        return table, member
    _check_not_shut_out(shared, match, hello)
    raise TurnedAway(Fault.GONE, "the match has ended, or the seat is not yours")


def find_table(shared: Shared, hello: Hello, request: Sit) -> Table:
    """For a newcomer. A table that is new is not yet among the server's."""
    settings, token = shared.settings, hello.token
    if request.match:
        return _named_table(shared, request.match, hello, request)
    if request.create:
        if settings.fixed:
            raise TurnedAway(Fault.FULL, "this server does not let players create matches")
        return _new_table(shared, hello, request, None)
    last = shared.recent.get(request.after or "")
    found = [
        table
        for table in shared.tables.values()
        if (table.state is not State.FINISHED if request.watch else table.has_room_for(token))
        and not table.bars(hello)
        and not table.member_with(token)
    ]
    rematches = [t for t in found if request.after and party.has_gathered(t, request.after)]
    is_party = last and (not last.automatic or sum(m.is_person for m in last.members) > 1)
    if choices := rematches if rematches or is_party else found:
        # A spectator wants a match in play, and a player one that somebody has set up.
        table = min(
            choices,
            key=lambda t: (not can_play(hello.knows, t.rules), not t.begun, t.record.automatic),
        )
        has_no_other = rematches or request.watch or settings.fixed or settings.hosted
        if has_no_other or can_play(hello.knows, table.rules):
            check_can_play(table, hello)
            _check_room(shared, hello, request, int(request.watch))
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
            table.whisper(member, text)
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


def _named_table(shared: Shared, match: str, hello: Hello, request: Sit) -> Table:
    _check_not_shut_out(shared, match, hello)
    if (table := shared.tables.get(match)) is None:
        raise TurnedAway(Fault.GONE, f"there is no match {match} here")
    if table.state is State.FINISHED or table.member_with(hello.token):
        raise TurnedAway(Fault.GONE, "that match is over")
    check_can_play(table, hello)
    if table.begun and not (request.watch or request.take_over):
        raise TurnedAway(Fault.FULL, f"that match has begun; {REMEDIES[Code.BEGUN]}", Code.BEGUN)
    if not (request.watch or table.begun or table.has_room_for(hello.token)):
        kept = ", since its free seats are kept for a rematch" * table.has_room
        raise TurnedAway(Fault.FULL, f"that match is full{kept}")
    if request.watch or not table.begun:  # taking over from a bot adds nothing
        _check_room(shared, hello, request, int(request.watch))
    return table


def _new_table(shared: Shared, hello: Hello, request: Sit, last: TableRecord | None) -> Table:
    """A rematch has the rules of the `last` table, and all the rest if somebody set that one up."""
    if shared.is_draining:
        raise TurnedAway(Fault.FULL, DRAINING)
    settings = shared.settings
    options = settings.options_for(shared.matches_before + shared.matches_begun)
    model = last if last and not last.automatic else None
    if settings.fixed and not can_play(hello.knows, settings.catalog.rules_for(options)):
        raise _too_old(options.rules)
    if last and not settings.fixed:
        options = replace(options, rules=last.options.rules)
    busy = sum(table.state is not State.FINISHED for table in shared.tables.values())
    if settings.once and (shared.matches_begun or busy):
        for match, tokens in shared.set_aside.items():
            if hello.token in tokens:
                raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
        raise TurnedAway(Fault.FULL, "this server hosts one match, and it has begun")
    if busy >= MAX_MATCHES:
        raise TurnedAway(Fault.FULL, f"the server is at its limit of {MAX_MATCHES} matches")
    match, bots = secrets.token_hex(4), settings.bots
    options = settings.playable(model.options if model else options, hello.knows)
    _check_room(shared, hello, request, options.seats + request.watch)
    record = TableRecord(f"{shared.stamp()}-{match}", options, follows=request.after)
    record.automatic = not (request.create or model)
    if model:
        house = (m for m in model.members if m.token is None and m.bot != HIVE)
        bots = tuple(HouseBot(m.team, m.bot, m.own_name or m.name) for m in house if m.bot)
        record.barred = list(model.barred)  # whoever was removed stays so
    table = lay_table(shared, match, record)
    party.refresh(table)
    for bot in bots:
        lobby.add_bot(table, bot)
    return table


def _check_room(shared: Shared, hello: Hello, request: Sit, more: int) -> None:
    if not admission.admits(shared, hello, request, more):
        raise TurnedAway(Fault.FULL, admission.FULL)


def _too_old(rules: str) -> TurnedAway:
    problem = f"this match's rules ({rules}) need a newer release"
    return TurnedAway(Fault.INVALID, f"{problem}; {REMEDIES[Code.UPGRADE]}", Code.UPGRADE)


def _check_not_shut_out(shared: Shared, match: str, hello: Hello) -> None:
    if match in shared.set_aside:
        raise TurnedAway(Fault.REMOVED, set_aside_reason(match))
    if (table := shared.tables.get(match)) and table.bars(hello):
        raise TurnedAway(Fault.REMOVED, "you were removed from that match")
