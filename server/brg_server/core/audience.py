"""Who may watch what, and who hears a line of chat or a ping."""

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_protocol.commands import Ping, Say
from brg_protocol.messages import Sit
from brg_server.core.roster import is_open_to_watch, watchable_teams
from brg_server.core.settings import MAX_SPECTATORS
from brg_server.core.table import Member, State, Table, new_remark


def add_spectator(table: Table, member: Member, request: Sit) -> None:
    if len(table.spectators) >= MAX_SPECTATORS:
        raise InputError(f"this match is at its limit of {MAX_SPECTATORS} spectators")
    teams = {m.team for m in table.players} if table.begun else range(1, table.options.teams + 1)
    if request.team is not None and request.team not in teams:
        raise InputError(f"there is no team {request.team} to watch")
    if table.begun and request.team and request.team not in watchable_teams(table):
        raise InputError(f"team {request.team} is all bots, so nobody can agree to be watched")
    member.spectator = True
    table.add(member, request.team)
    if table.begun:
        place_spectator(table, member)


def place_spectator(table: Table, spectator: Member) -> None:
    """Decides what a spectator of a match that has begun sees, or whom it must ask."""
    teams, is_open = watchable_teams(table), is_open_to_watch(table)
    if not (spectator.chose_team and spectator.team in teams):
        spectator.team = None if is_open else teams[0]
    spectator.admitted = False
    if is_open:
        admit(table, spectator)


def admit(table: Table, spectator: Member) -> None:
    spectator.admitted = True
    table.note_view(spectator)
    what = f"team {spectator.team}" if spectator.team else "everything"
    table.announce(f"{spectator.name} is watching {what}")


def say(table: Table, member: Member, line: Say) -> None:
    """While a match is in play, spectators talk only among those who see what they see."""
    _check_not_muted(table, member)
    text = line.text.strip()
    if not text:
        raise InputError("there is nothing to say")
    if member.spectator and table.state is State.RUNNING:
        hearers = [
            s for s in table.spectators if (s.team, s.admitted) == (member.team, member.admitted)
        ]
    else:
        hearers = _team(table, member) if line.team_only else table.members
    remark = new_remark(member.name, text, team_only=hearers is not table.members)
    table.post(remark, hearers)
    for other in [] if remark.team_only else _rest_of_party(table):
        other.post(remark, other.members)


def ping(table: Table, member: Member, mark: Ping) -> None:
    if member.spectator or not table.begun:
        raise InputError("only players in a match can ping")
    _check_not_muted(table, member)
    table.post(replace(new_remark(member.name, team_only=True), at=mark.at), _team(table, member))


def _team(table: Table, member: Member) -> list[Member]:
    """Its players, and the spectators that it has let in."""
    return [
        other
        for other in table.members
        if other is member
        or (other.team == member.team and (not other.spectator or (table.begun and other.admitted)))
    ]


def _rest_of_party(table: Table) -> list[Table]:
    """Those who are still at a result, and those in the lobby of its rematch, hear each other."""
    return [
        other
        for other in table.shared.tables.values()
        if {table.state, other.state} == {State.FINISHED, State.LOBBY}
        and (other.id == table.record.follows or table.id == other.record.follows)
    ]


def _check_not_muted(table: Table, member: Member) -> None:
    if table.shared.sanctions.mutes(member.key):
        raise InputError("the server's admin has muted you")
