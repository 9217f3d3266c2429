"""What each member is sent of a match: its briefing, its views, and whose orders are awaited."""

import math
from functools import partial

from msgspec.structs import replace

from brg_engine.scenes import Onlooker
from brg_engine.types.views import Phase, View
from brg_protocol.messages import (
    Fault,
    Presence,
    Preview,
    Pulse,
    Refused,
    Start,
    Status,
    Submit,
    Talk,
    Update,
)
from brg_server.core import roster
from brg_server.core.table import MOST_BOT_TRIES, Member, Play, Table


def greet(table: Table, member: Member) -> None:
    roster.tell(table, member)
    brief(table, member)


def catch_up(table: Table, member: Member, pulse: Pulse) -> None:
    """Answers a heartbeat with whatever its sender lacks."""
    session, has_view = table.sessions[member.id], table.begun and member.admitted
    if pulse.roster != table.version or not has_view:
        roster.tell(table, member)
    if session.ticket is None and (talk := _missed_talk(table, member, pulse.line)):
        table.tell(member, talk)
    if not table.begun and pulse.preview not in (None, name := table.options.map):
        table.tell(member, Preview(table.id, name, table.settings.catalog.maps.get(name)))
    if not has_view or pulse.turn == 0:
        brief(table, member)
    elif (pulse.turn, pulse.phase) != (table.play.match.turn, table.play.match.phase):
        update(table, member)
    else:
        session.has_result = pulse.phase is Phase.OVER and session.ticket is None
        table.tell(member, _status(table, member))


def catch_up_idle(table: Table, member: Member, token: bytes, pulse: Pulse) -> None:
    """An idle player goes on seeing the match while the bot has the seat."""
    match, send = table.play.match, partial(table.shared.send, token)
    status = replace(_status(table, member), revision=0, awaited=())
    if pulse.roster != table.version:
        send(roster.roster_for(table, member))
    if talk := _missed_talk(table, member, pulse.line):
        send(talk)
    if pulse.turn == 0:
        send(_start(table, member))
    is_behind = (pulse.turn, pulse.phase) != (match.turn, match.phase)
    send(Update(status, _view(table.play, member)) if is_behind else status)


def brief(table: Table, member: Member) -> None:
    if table.begun and member.admitted:
        table.tell(member, _start(table, member))
        update(table, member)


def update(table: Table, member: Member) -> None:
    session = table.sessions[member.id]
    if member.admitted and (session.ticket or (member.token and session.presence is Presence.HERE)):
        table.tell(member, Update(_status(table, member), _view(table.play, member)))


def acknowledge(table: Table, member: Member) -> None:
    """Tells a seat that its order stands, and those who wait that it is no longer awaited."""
    for other in (table.play.players[seat] for seat in table.play.sealed):
        if other is not member and other.is_person and _may_know(table.play, other, member):
            table.tell(other, _status(table, other))
    table.tell(member, _status(table, member))


def refuse_order(table: Table, member: Member, order: Submit) -> None:
    """For an order that has no phase to go into. A repeat of the last one played is not late."""
    match, which = table.play.match, (order.turn, order.phase, order.revision)
    if member.seat is None:
        table.tell(member, Refused(Fault.ILLEGAL, "a spectator gives no orders", which))
        return
    played = table.play.last_played.get(member.seat)
    if played is None or order != played.order:
        current = "over" if match.result else f"in turn {match.turn}'s {match.phase} phase"
        reason = f"that order is for turn {order.turn}'s {order.phase} phase"
        table.tell(member, Refused(Fault.STALE, f"{reason}, and the match is {current}", which))
    update(table, member)


def awaited(table: Table) -> list[int]:
    """The seats that have yet to give an order, less any that nobody is likely to answer for."""
    play = table.play
    return [
        seat
        for seat in ([] if play.match.result else play.match.active_seats())
        if not revision(table, member := play.players[seat])
        and table.sessions[member.id].bot_tries <= MOST_BOT_TRIES
    ]


def revision(table: Table, member: Member) -> int:
    """An owner who comes back is asked afresh. The bot's order stands if none is given."""
    sealed = None if member.seat is None else table.play.sealed.get(member.seat)
    if sealed is None or (sealed.by_stand_in and table.sessions[member.id].ticket is None):
        return 0
    return sealed.order.revision


def _start(table: Table, member: Member) -> Start:
    match, players = table.play.match, table.play.players
    watched = next((seat for seat, other in enumerate(players) if other.team == member.team), 0)
    briefing = match.briefing(watched if member.seat is None else member.seat)
    if member.spectator:
        briefing = replace(briefing, bot_seed=0)
    return Start(table.id, briefing, tuple(other.name for other in players), member.spectator)


def _missed_talk(table: Table, member: Member, last_heard: int) -> Talk | None:
    lines = list(table.sessions[member.id].lines)
    ids = [line.id for line in lines]
    missed = lines[ids.index(last_heard) + 1 :] if last_heard in ids else lines
    return Talk(table.id, tuple(missed), last_heard) if missed else None


def _status(table: Table, member: Member) -> Status:
    play, standing, left = table.play, revision(table, member), table.play.deadline - table.now
    # Before a seat commits, the list would be a roll call of the enemies still alive.
    seats = awaited(table) if standing else []
    known = tuple(seat for seat in seats if _may_know(play, member, play.players[seat]))
    milliseconds = None if left == math.inf or table.record.paused else max(0, round(left * 1000))
    return Status(table.id, play.match.turn, play.match.phase, standing, known, milliseconds)


def _may_know(play: Play, member: Member, other: Member) -> bool:
    """An enemy that takes time over its fire has a target, so that is not told."""
    return member.team == other.team or play.match.phase is Phase.MOTION


def _view(play: Play, member: Member) -> View:
    match = play.match
    if member.seat is not None:
        return match.view(member.seat)
    play.scene = play.scene or match.scene()
    if member.team not in play.onlookers:
        play.onlookers[member.team] = Onlooker(match.setup.rules, play.opening, member.team)
    onlooker = play.onlookers[member.team]
    # Every unit so far, in order of entry, so labels do not depend on when anyone watched.
    for tally in match.state.tallies.values():
        onlooker.label(tally.first.team, tally.first.id)
    return onlooker.view(play.scene, match.turn, match.phase, match.result)
