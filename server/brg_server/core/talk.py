"""Chat and pings, and who hears them."""

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_protocol.commands import Ping, Say
from brg_server.core.table import Member, Table, new_remark


def say(table: Table, member: Member, line: Say, *, in_play: bool) -> None:
    """While a match is in play, spectators talk only among those who see what they see."""
    text = line.text.strip()
    if not text:
        raise InputError("there is nothing to say")
    if member.spectator and in_play:
        audience = [
            s for s in table.spectators if (s.team, s.admitted) == (member.team, member.admitted)
        ]
    elif line.team_only:
        audience = _team(table, member)
    else:
        audience = table.stored.members
    table.post(
        new_remark(member.name, text, team_only=audience is not table.stored.members), audience
    )


def ping(table: Table, member: Member, mark: Ping) -> None:
    if member.spectator or not table.begun:
        raise InputError("only players in a match can ping")
    table.post(replace(new_remark(member.name, team_only=True), at=mark.at), _team(table, member))


def _team(table: Table, member: Member) -> list[Member]:
    """Its players, and the spectators that it has let in."""
    return [
        other
        for other in table.stored.members
        if other is member
        or (other.team == member.team and (not other.spectator or (table.begun and other.admitted)))
    ]
