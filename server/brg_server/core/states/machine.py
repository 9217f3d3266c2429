"""A table's life: what each state does with each message, and what leads to the next state.

A handler takes the table, the member who spoke, and the message. A command's handler raises
InputError for what cannot be done.
"""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_protocol.commands import (
    AddBot,
    Answer,
    Back,
    Begin,
    Call,
    Choose,
    Configure,
    Ping,
    Ready,
    Remove,
    Say,
    Shuffle,
)
from brg_protocol.messages import Command, Done, Fault, Fetch, Leave, Pulse, Refused, Sit, Submit
from brg_server.core import audience, views
from brg_server.core.outputs import StoredMatch
from brg_server.core.play import votes
from brg_server.core.states import finished, lobby, running
from brg_server.core.table import Member, State, Table

Handlers = dict[type, Callable[[Table, Member, Any], None]]

_TALK: Handlers = {Say: audience.say, Ping: audience.ping, Answer: running.answer}

HANDLERS: dict[State, Handlers] = {
    State.LOBBY: {
        Sit: lobby.enter,
        Pulse: views.catch_up,
        Leave: lobby.leave,
        Choose: lobby.choose,
        Configure: lobby.rearrange,
        AddBot: lobby.rearrange,
        Remove: lobby.rearrange,
        Shuffle: lobby.rearrange,
        Ready: lobby.get_ready,
        Begin: lobby.start,
        **_TALK,
    },
    State.RUNNING: {
        Sit: running.enter,
        Pulse: views.catch_up,
        Leave: running.leave,
        Submit: running.submit,
        Call: votes.call,
        Back: running.come_back,
        **_TALK,
        Say: votes.say,
    },
    State.FINISHED: {
        Pulse: views.catch_up,
        Leave: running.leave,
        Submit: views.refuse_order,
        Fetch: finished.send_chunk,
        Back: running.come_back,
        **_TALK,
    },
}

_WRONG_TIME = {
    State.LOBBY: "the match has not begun",
    State.RUNNING: "the match has begun",
    State.FINISHED: "the match is over",
}

# Each lets time pass, and returns whether the table is still wanted.
TICKS = {State.LOBBY: lobby.tick, State.RUNNING: running.tick, State.FINISHED: finished.tick}


def advance(table: Table) -> None:
    """Makes the transitions that are due. Only this module changes a table's state."""
    if table.state is State.LOBBY and table.begun:
        table.state = State.RUNNING
        running.begin(table)
    if table.state is State.RUNNING and table.play.match.result:
        table.state = State.FINISHED
        finished.begin(table)


def handle(table: Table, member: Member, message: Sit | Pulse | Submit | Fetch | Leave) -> None:
    if handler := HANDLERS[table.state].get(type(message)):
        handler(table, member, message)
        advance(table)
    else:
        table.tell(member, Refused(Fault.DENIED, "the match is not at that stage"))


def obey(table: Table, member: Member, token: bytes, command: Command) -> None:
    """A command is carried out once, however often it is sent."""
    session = table.sessions[member.id]
    if session.done is None or session.done.id != command.id:
        try:
            if token != member.token:
                raise InputError("a stand-in gives only orders")
            if not (handler := HANDLERS[table.state].get(type(command.action))):
                raise InputError(_WRONG_TIME[table.state])
            handler(table, member, command.action)
            advance(table)
            session.done = Done(command.id)
        except InputError as error:
            session.done = Done(command.id, str(error))
    table.shared.send(token, session.done)


def tick(table: Table) -> bool:
    is_wanted = TICKS[table.state](table)
    advance(table)
    return is_wanted


def resume(table: Table, stored: StoredMatch) -> None:
    """Puts a table from the journal back in the state that it was in. Raises InputError."""
    if stored.begun:
        running.resume(table, stored)
        table.record.options = replace(table.options, rules=table.options.rules or table.rules.name)
        table.state = State.RUNNING
        advance(table)
    else:
        lobby.resume(table)
