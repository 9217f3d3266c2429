"""What an admin can do to the people and tables of a running server. Each raises InputError."""

from collections.abc import Iterable

from brg_engine.errors import InputError, suggest
from brg_engine.text import slug
from brg_engine.types.views import Stoppage
from brg_protocol.club import Attendee, Named
from brg_protocol.messages import Fault, Leave, Presence, Refused
from brg_server.core import roster
from brg_server.core.identity import key_of
from brg_server.core.outputs import TableCleared
from brg_server.core.play import presence, votes
from brg_server.core.seating import DRAINING
from brg_server.core.server import Server
from brg_server.core.states import machine
from brg_server.core.table import Member, State, Table

_SHORTEST_KEY = 4  # digits that will do for a whole key


def who(server: Server) -> list[Attendee]:
    found = [
        Attendee(member.name, member.key, not member.is_person, table.id, _doing(table, member))
        for table in server.tables.values()
        for member in table.members
        if member.token and not member.left
    ]
    browsing = (hello for hello in server.gate.hellos if server.is_browsing(hello.token))
    return found + [Attendee(h.name, key_of(h), h.bot, None, "browsing") for h in browsing]


def recent_players(server: Server) -> list[Named]:
    records = server.shared.recent.values()
    return [Named(member.name, member.key) for record in records for member in record.members]


def pick(subject: str, *groups: Iterable[Named], among: str = "here") -> Named:
    """The one player with this name, or whose key begins so, from the first group that has any."""
    wanted, names = slug(subject), set()
    for group in groups:
        everyone = [player for player in group if player.key]
        names |= {player.name for player in everyone}
        by_key = [p for p in everyone if len(wanted) >= _SHORTEST_KEY and p.key.startswith(wanted)]
        found = {p.key: p for p in by_key or (p for p in everyone if slug(p.name) == wanted)}
        if len(found) > 1:
            raise InputError(f"several players are called that; name a key: {', '.join(found)}")
        for key, player in found.items():
            return Named(player.name, key)
    hint = f"; {suggest(subject, sorted(names)[:50])}" if names else ""
    raise InputError(f"nobody {among} is called {subject!r:.40}{hint}")


def say(server: Server, text: str) -> None:
    if not text.strip():
        raise InputError("there is nothing to say")
    for table in server.tables.values():
        table.announce(f"Admin: {text.strip()}")


def kick(server: Server, key: str, reason: str, name: str | None = None) -> None:
    """A bot plays on in their seat, and they cannot come back to that table.

    A name spares the key's other clients, such as the person whose bot this is.
    """
    for hello in server.gate.hellos:
        is_named = name is None or (name == hello.name and server.is_browsing(hello.token))
        if key_of(hello) == key and is_named:
            server.gate.show_out(hello.token, reason)
    for table in list(server.tables.values()):
        with server.guarding(table):
            theirs = [m for m in table.members if m.key == key and name in (None, m.name)]
            for member in (member for member in theirs if member.token and not member.gave_up):
                server.gate.show_out(member.token or b"", reason)
                table.bar(member)
                table.announce(f"The admin has removed {member.name}")
                machine.handle(table, member, Leave())
                if table.begun:
                    presence.give_up_seat(table, member)
                    roster.changed(table)


def end(server: Server, match: str) -> None:
    """A match in play is aborted, and a lobby is closed."""
    table = server.tables.get(match.strip().lower())
    if table is None or table.state is State.FINISHED:
        ids = [table.id for table in server.tables.values() if table.state is not State.FINISHED]
        raise InputError(f"there is no match {match!r:.40}; there are: {', '.join(ids) or 'none'}")
    with server.guarding(table):
        if table.begun:
            votes.stop(table, Stoppage.ABORT, None, "The admin has ended the match")
            machine.advance(table)
        else:
            _close_lobby(server, table, "the admin has closed that table")


def drain(server: Server) -> int:
    """Returns the number of matches that are still to be finished."""
    server.shared.is_draining = True
    for table in list(server.tables.values()):
        if table.begun:
            table.announce("The server will stop once the matches in play are over")
        else:
            _close_lobby(server, table, DRAINING)
    return sum(table.state is State.RUNNING for table in server.tables.values())


def _close_lobby(server: Server, table: Table, reason: str) -> None:
    for member in table.members:
        table.tell(member, Refused(Fault.REMOVED, reason))
    del server.tables[table.id]
    table.out.records.append(TableCleared(table.id))


def _doing(table: Table, member: Member) -> str:
    if table.state is not State.RUNNING:
        return "at the result" if table.begun else "in the lobby"
    if table.sessions[member.id].presence is not Presence.HERE:
        return "idle" if member.idle else "dropped out"
    return "watching" if member.spectator else "playing"
