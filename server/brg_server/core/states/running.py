"""A table whose match is in play: it collects sealed orders, keeps the clock, and resolves.

Bots stand in for the players who are not there.
"""

import math
import secrets
from collections import defaultdict

from brg_engine.errors import IllegalOrder, InputError
from brg_engine.match import Match
from brg_engine.types.views import Phase
from brg_protocol.commands import Answer
from brg_protocol.messages import TOKEN_BYTES, Fault, Leave, Presence, Refused, Sit, Submit
from brg_server.core import audience, notices, views
from brg_server.core.outputs import (
    BotsWanted,
    MatchBegun,
    OrderSealed,
    PhaseResolved,
    Sealed,
    StoredMatch,
)
from brg_server.core.table import MOST_BOT_TRIES, Member, Play, Table

STAND_IN = "normal"
_BOT_SECONDS = 20  # for a bot to start, or to be silent, before another is tried
_ATTENDING_SECONDS = 30  # of silence, where there is no grace period to go by


def begin(table: Table) -> None:
    match = table.play.match
    _start_clock(table)
    for member in table.members:
        table.sessions[member.id].is_attending = member.token is not None
    if table.options.reveal:
        table.announce("Spectators may see everything in this match")
    for member in table.spectators:
        audience.place_spectator(table, member)
    table.changed()
    table.out.records.append(MatchBegun(table.id, match.setup, match.seed))
    table.out.reports.append(notices.Started(table.id, tuple(m.name for m in table.players)))
    for member in table.members:
        if not member.is_person:
            table.tell_roster(member)
        views.brief(table, member)


def resume(table: Table, stored: StoredMatch) -> None:
    """Plays the stored orders again. Raises InputError if they give another match."""
    assert stored.begun is not None
    play = table.set_up(Match(stored.begun.setup, stored.begun.seed))
    for step, expected in enumerate(stored.hashes):
        play.sealed = stored.orders.get(step, {})
        _play_phase(play)
        if play.match.hash() != expected:
            raise InputError(f"its turn {play.match.turn} does not come out as it was stored")
    play.sealed = stored.orders.get(len(stored.hashes), {})
    _start_clock(table)


def enter(table: Table, spectator: Member, request: Sit) -> None:
    audience.add_spectator(table, spectator, request)
    table.changed()
    table.hear(spectator, spectator.token)
    views.greet(table, spectator)


def answer(table: Table, member: Member, reply: Answer) -> None:
    """A team's yes or no to a spectator. The first answer stands."""
    spectator = next((s for s in table.spectators if s.id == reply.member and not s.admitted), None)
    if spectator is None:
        raise InputError("that spectator is no longer asking")
    if member not in table.deciders(spectator):
        raise InputError(f"that is for team {spectator.team} to say")
    if reply.allow:
        audience.admit(table, spectator)
    else:
        table.expel(spectator, f"team {spectator.team} would rather not be watched")
    table.changed()
    views.brief(table, spectator)


def leave(table: Table, member: Member, _: Leave) -> None:
    if not member.left:
        member.left = True
        table.save()


def submit(table: Table, member: Member, order: Submit) -> None:
    play, match, seat = table.play, table.play.match, member.seat
    if seat is None or (order.turn, order.phase) != (match.turn, match.phase):
        views.refuse_order(table, member, order)
        return
    which = (order.turn, order.phase, order.revision)
    by_stand_in = table.sessions[member.id].ticket is not None
    if by_stand_in and seat in play.sealed and not play.sealed[seat].by_stand_in:
        table.tell(member, Refused(Fault.DENIED, "the seat's owner has given this order", which))
        return
    if order.revision > views.revision(table, member):
        try:
            match.check(seat, order.orders)
        except IllegalOrder as error:
            table.tell(member, Refused(Fault.ILLEGAL, str(error), which))
            return
        sealed = play.sealed[seat] = Sealed(order, by_stand_in)
        table.out.records.append(OrderSealed(table.id, len(play.history), seat, sealed))
    if not views.awaited(table) and _is_attended(table):
        _resolve(table)  # the new view is this order's acknowledgement
    else:
        views.acknowledge(table, member)


def tick(table: Table) -> bool:
    """A seat that misses the clock holds. With nobody there, the match waits."""
    play = table.play
    _notice_absences(table)
    if _is_attended(table):
        _call_bots(table)
        play.quiet_since = table.now
        if table.now >= play.deadline or not views.awaited(table):
            _resolve(table)
    else:
        _start_clock(table)
    return table.now - play.quiet_since <= (table.settings.abandon or math.inf)


def _resolve(table: Table) -> None:
    play, match = table.play, table.play.match
    turn, phase = match.turn, match.phase
    _play_phase(play)
    table.out.records.append(PhaseResolved(table.id, len(play.history) - 1, match.hash()))
    _start_clock(table)
    if phase is Phase.FIRE:
        table.out.reports.append(notices.Turned(table.id, turn))
    for member in table.members:
        views.update(table, member)


def _play_phase(play: Play) -> None:
    play.history.append({seat: sealed.order.orders for seat, sealed in play.sealed.items()})
    play.match.resolve(play.history[-1])
    play.last_played, play.sealed, play.scene = play.sealed, {}, None


def _start_clock(table: Table) -> None:
    clock = 0 if table.play.match.result else table.options.clock
    table.play.deadline = table.now + (clock / 1000 or math.inf)


def _is_attended(table: Table) -> bool:
    """Bots that the server runs do not count: they would play on to an empty room."""
    return any(m.admitted and table.sessions[m.id].is_attending for m in table.members)


def _notice_absences(table: Table) -> None:
    grace = table.settings.grace
    for member in [m for m in table.members if m.token]:
        session = table.sessions[member.id]
        silence = table.now - session.heard
        if member.left or silence > (grace or _ATTENDING_SECONDS):
            session.is_attending = False
        if session.presence is Presence.HERE and (member.left or silence > (grace or math.inf)):
            if member.spectator:
                table.remove(member)
                table.changed()
            else:
                session.presence = Presence.AWAY
                table.announce(f"{member.name} has {'left' if member.left else 'dropped out'}")
                table.changed(save=False)


def _call_bots(table: Table) -> None:
    wanted: defaultdict[tuple[int | None, str], list[bytes]] = defaultdict(list)
    for member in (table.play.players[seat] for seat in table.play.match.active_seats()):
        session = table.sessions[member.id]
        if session.ticket and table.now - session.bot_heard > _BOT_SECONDS:
            table.dismiss_bot(member, "another bot has this seat")
        vacant = member.token is None or session.presence is not Presence.HERE
        if vacant and session.ticket is None:
            session.ticket, session.bot_heard = secrets.token_bytes(TOKEN_BYTES), table.now
            session.bot_tries += 1
            wanted[member.team, member.bot or STAND_IN].append(session.ticket)
            if session.bot_tries == MOST_BOT_TRIES + 1:
                table.announce(f"No bot could be started, so {member.name} holds for now")
            if session.presence is Presence.AWAY:
                session.presence = Presence.STAND_IN
                table.announce(f"A bot is playing for {member.name}")
                table.changed(save=False)
    for (_, bot), tickets in wanted.items():
        table.out.reports.append(BotsWanted(table.id, bot, tuple(tickets)))
