"""A table whose match is in play: it collects sealed orders, keeps the clock, and resolves."""

import math

from brg_engine.errors import IllegalOrder, InputError
from brg_engine.match import Match
from brg_engine.types.orders import BotFault
from brg_engine.types.views import Phase
from brg_protocol.commands import Answer, Back
from brg_protocol.messages import Fault, Leave, Refused, Sit, Submit
from brg_server.core import audience, notices, pacing, roster, views
from brg_server.core.outputs import (
    MatchBegun,
    OrderSealed,
    PhaseResolved,
    Sealed,
    StoredMatch,
)
from brg_server.core.play import presence, votes
from brg_server.core.table import Member, Play, Table


def begin(table: Table) -> None:
    match = table.play.match
    table.start_clock()
    for member in table.members:
        table.sessions[member.id].is_attending = member.token is not None
    for member in table.players:
        table.note_view(member)
    if table.options.reveal:
        table.announce("Spectators may see everything in this match")
    for member in table.spectators:
        audience.place_spectator(table, member)
    roster.changed(table)
    table.out.records.append(MatchBegun(table.id, match.setup, match.seed))
    table.out.reports.append(notices.Started(table.id, tuple(m.name for m in table.players)))
    for member in table.members:
        if not member.is_person:
            roster.tell(table, member)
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
    if table.record.stopped:
        play.match.stop(*table.record.stopped)
    table.start_clock()


def enter(table: Table, member: Member, request: Sit) -> None:
    if request.take_over:
        member = presence.take_over(table, member, request)
    else:
        audience.add_spectator(table, member, request)
    table.sessions[member.id].is_attending = True
    roster.changed(table)
    views.greet(table, member)


def come_back(table: Table, member: Member, _: Back) -> None:
    """Like any command, it has taken the seat back from the bot by the time it gets here."""
    views.acknowledge(table, member)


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
    roster.changed(table)
    views.brief(table, spectator)


def leave(table: Table, member: Member, _: Leave) -> None:
    if not member.left:
        member.left, member.idle = True, False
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
    if member.team in table.record.surrendered:
        table.tell(member, Refused(Fault.DENIED, "your team has surrendered", which))
        return
    if order.revision > views.revision(table, member):
        try:
            match.check(seat, order.orders)
        except IllegalOrder as error:
            table.tell(member, Refused(Fault.ILLEGAL, str(error), which))
            return
        sealed = play.sealed[seat] = Sealed(order, by_stand_in)
        table.out.records.append(OrderSealed(table.id, len(play.history), seat, sealed))
        if (fault := order.orders.fault) and member.token is None:
            _report_fault(table, member, fault)
    if _is_complete(table):
        _resolve(table)  # the new view is this order's acknowledgement
    else:
        views.acknowledge(table, member)


def tick(table: Table) -> bool:
    """A seat that misses the clock holds. With nobody there, the match waits."""
    play = table.play
    presence.notice_absences(table)
    votes.recount(table)
    if play.match.result:
        return True
    if presence.is_attended(table):
        presence.call_bots(table)
        play.quiet_since = table.now
        if table.now >= play.deadline and not table.record.paused:
            presence.count_missed_clock(table)
            _resolve(table)
        elif _is_complete(table):
            _resolve(table)
    else:
        table.start_clock()
    return table.now - play.quiet_since <= (table.settings.abandon or math.inf)


def _report_fault(table: Table, bot: Member, fault: BotFault) -> None:
    """Its reason may name what the bot can see, so only a person who plays alone is told."""
    match, people = table.play.match, [member for member in table.members if member.token]
    text = f"{bot.name} holds: {fault.reason}"
    if len(people) == 1 and all(line.text != text for line in table.sessions[people[0].id].lines):
        table.whisper(people[0], text)
    table.out.reports.append(notices.Noted(f"turn {match.turn}: {text}", table.id))


def _is_complete(table: Table) -> bool:
    """Whether the phase can be resolved without waiting for its clock."""
    is_held = table.record.paused or pacing.must_wait(table)
    return not (is_held or views.awaited(table)) and presence.is_anyone_waiting(table)


def _resolve(table: Table) -> None:
    play, match = table.play, table.play.match
    turn, phase = match.turn, match.phase
    _play_phase(play)
    play.resolved_at = table.now
    table.out.records.append(PhaseResolved(table.id, len(play.history) - 1, match.hash()))
    table.start_clock()
    votes.seal_withdrawals(table)
    if phase is Phase.FIRE:
        table.out.reports.append(notices.Turned(table.id, turn))
    for member in table.members:
        views.update(table, member)


def _play_phase(play: Play) -> None:
    play.history.append({seat: sealed.order.orders for seat, sealed in play.sealed.items()})
    play.match.resolve(play.history[-1])
    play.last_played, play.sealed, play.scene = play.sealed, {}, None
