"""Who is in each seat: its owner, a bot that stands in, or a latecomer who took it over."""

import math
import secrets
from collections import defaultdict

from brg_engine.errors import InputError
from brg_engine.types.views import Phase
from brg_protocol.abilities import CONTROLS
from brg_protocol.messages import TOKEN_BYTES, Command, Presence, Sit, Submit, Up
from brg_server.core import roster, views
from brg_server.core.outputs import BotsWanted
from brg_server.core.table import MOST_BOT_TRIES, Member, MemberSession, State, Table

STAND_IN = "normal"
IDLE_CLOCKS = 2  # missed in a row
_BOT_SECONDS = 20  # for a bot to start, or to be silent, before another is tried
_ATTENDING_SECONDS = 30  # of silence, where there is no grace period to go by


def hear(table: Table, member: Member, token: bytes, message: Up) -> None:
    """A word from its owner takes a seat straight back from the bot.

    An idle owner's client goes on talking by itself, so there it must be a deed.
    """
    session = table.sessions[member.id]
    if token != member.token:
        session.bot_heard, session.bot_tries = table.now, 0
        return
    session.heard, session.is_attending = table.now, True
    was_idle = member.idle
    if _is_deed(message) or table.state is not State.RUNNING:
        member.idle, session.missed_clocks = False, 0
    if member.idle:
        return
    session.bot_tries = 0
    if session.presence is Presence.HERE and not member.left:
        return
    table.dismiss_bot(member, "the seat's owner is back")
    session.presence, member.left = Presence.HERE, False
    if not was_idle or table.state is State.RUNNING:  # the end of the match wakes nobody
        table.announce(f"{member.name} is back")
        table.note_arrival(member)
    roster.changed(table)


def is_attended(table: Table) -> bool:
    """Bots that the server runs do not count: they would play on to an empty room."""
    return any(m.admitted and table.sessions[m.id].is_attending for m in table.members)


def is_anyone_waiting(table: Table) -> bool:
    """If all its people are idle, bots must not finish the match before they can come back."""
    attending = [m for m in table.members if m.admitted and table.sessions[m.id].is_attending]
    players = [member for member in attending if not member.spectator]
    people = [member for member in players if member.is_person]
    return any(not member.idle for member in people or players or attending)


def count_missed_clock(table: Table) -> None:
    for member in (table.play.players[seat] for seat in views.awaited(table)):
        session = table.sessions[member.id]
        if member.is_person and session.presence is Presence.HERE and table.settings.grace:
            session.missed_clocks += 1
            if session.missed_clocks >= IDLE_CLOCKS:
                member.idle, session.presence = True, Presence.AWAY
                table.announce(f"{member.name} has missed {IDLE_CLOCKS} clocks")
                if CONTROLS not in member.knows:
                    table.whisper(member, "To take your seat back, give a move or say something")
                table.note_departure(member, "is idle")
                roster.changed(table)


def notice_absences(table: Table) -> None:
    grace = table.settings.grace
    for member in [m for m in table.members if m.token]:
        session = table.sessions[member.id]
        silence = table.now - session.heard
        if member.left or silence > (grace or _ATTENDING_SECONDS):
            session.is_attending = False
        if session.presence is not Presence.HERE:
            continue
        how = "has left" if member.left else "has dropped out"
        if member.idle:  # since before the server restarted
            session.presence = Presence.AWAY
        elif not (member.left or silence > (grace or math.inf)):
            continue
        elif member.spectator:
            table.remove(member, how)
            roster.changed(table)
        else:
            session.presence = Presence.AWAY
            table.announce(f"{member.name} {how}")
            table.note_departure(member, how)
            roster.changed(table, save=False)


def call_bots(table: Table) -> None:
    wanted: defaultdict[tuple[int | None, str], list[bytes]] = defaultdict(list)
    for member in (table.play.players[seat] for seat in table.play.match.active_seats()):
        session = table.sessions[member.id]
        if session.ticket and table.now - session.bot_heard > _BOT_SECONDS:
            table.dismiss_bot(member, "another bot has this seat")
        vacant = member.token is None or session.presence is not Presence.HERE
        if vacant and session.ticket is None and member.team not in table.record.surrendered:
            session.ticket, session.bot_heard = secrets.token_bytes(TOKEN_BYTES), table.now
            session.bot_tries += 1
            wanted[member.team, member.bot or STAND_IN].append(session.ticket)
            if session.bot_tries == MOST_BOT_TRIES + 1:
                table.announce(f"No bot could be started, so {member.name} holds for now")
            if session.presence is Presence.AWAY:
                session.presence = Presence.STAND_IN
                table.announce(f"A bot is playing for {member.name}")
                roster.changed(table, save=False)
    for (_, bot), tickets in wanted.items():
        table.out.reports.append(BotsWanted(table.id, bot, tuple(tickets)))


def give_up_seat(table: Table, member: Member) -> None:
    """The seat is a bot's from now on, and the match still counts for its owner."""
    member.left = member.gave_up = True
    member.token = secrets.token_bytes(TOKEN_BYTES)
    table.save()


def take_over(table: Table, comer: Member, request: Sit) -> Member:
    """Puts a latecomer or a spectator in a bot's seat, and returns it. Raises InputError."""
    seats = [m for m in table.seats_open_to(comer.key) if request.team in (None, m.team)]
    if not table.options.takeover:
        raise InputError("this match does not let anyone take over a bot's seat")
    if not (seats and comer.is_person):
        if table.record.seen.get(comer.key):
            raise InputError("no bot's seat is free that you may take, given what you have seen")
        raise InputError("no bot's seat is free")
    people = [m.team for m in table.players if m.is_person and not m.gave_up]
    seat = min(seats, key=lambda member: people.count(member.team))
    if comer.id in table.sessions:
        table.remove(comer, "has stopped watching")
    table.dismiss_bot(seat, "a person has taken this seat")
    name = table.free_name(comer.own_name or comer.name)
    table.log(f"{name} has taken over from {seat.name}")
    if not seat.gave_up:
        seat.account = ""  # neither of them played the whole match
    seat.name, seat.token, seat.key, seat.knows = name, comer.token, comer.key, comer.knows
    seat.bot, seat.left, seat.gave_up, seat.idle = None, False, False, False
    table.sessions[seat.id] = MemberSession(table.now, is_attending=True)
    table.note_view(seat)
    table.note_arrival(seat)
    table.play.deadline = max(table.play.deadline, table.now + table.options.clock / 1000)
    return seat


def _is_deed(message: Up) -> bool:
    """A client holds its fire by itself when it has no shot."""
    if isinstance(message, Submit):
        return message.phase is Phase.MOTION or any(o.shots or o.use for o in message.orders.units)
    return isinstance(message, Sit | Command)
