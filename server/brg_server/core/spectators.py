"""Who may watch what."""

from brg_engine.errors import InputError
from brg_protocol.messages import Hello, Sit
from brg_server.core.lobby import expel
from brg_server.core.settings import MAX_SPECTATORS
from brg_server.core.table import Member, Table


def add_spectator(table: Table, hello: Hello, request: Sit, now: float) -> Member:
    if len(table.spectators) >= MAX_SPECTATORS:
        raise InputError(f"this match is at its limit of {MAX_SPECTATORS} spectators")
    teams = {m.team for m in table.players} if table.begun else range(1, table.options.teams + 1)
    if request.team is not None and request.team not in teams:
        raise InputError(f"there is no team {request.team} to watch")
    if table.begun and request.team and request.team not in _watchable(table):
        raise InputError(f"team {request.team} is all bots, so nobody can agree to be watched")
    member = table.add(hello.name, hello.token, "" if hello.bot else None, now)
    member.spectator, member.team, member.chose_team = True, request.team, request.team is not None
    if table.begun:
        settle(table, member)
    return member


def settle(table: Table, spectator: Member) -> None:
    """Decides what a spectator of a match that has begun sees, or whom it must ask."""
    teams, is_open = _watchable(table), _is_open(table)
    if not (spectator.chose_team and spectator.team in teams):
        spectator.team = None if is_open else teams[0]
    spectator.admitted = is_open
    if is_open:
        _announce(table, spectator)


def answer(table: Table, member: Member, asker: int, *, allow: bool) -> Member | None:
    """The spectator, if this admits one. The first answer stands."""
    spectator = next((s for s in table.spectators if s.id == asker and not s.admitted), None)
    if spectator is None:
        raise InputError("that spectator is no longer asking")
    if member not in table.deciders(spectator):
        raise InputError(f"that is for team {spectator.team} to say")
    if not allow:
        expel(table, spectator, f"team {spectator.team} would rather not be watched")
        return None
    spectator.admitted = True
    _announce(table, spectator)
    return spectator


def _is_open(table: Table) -> bool:
    return table.options.reveal or not any(member.is_person for member in table.players)


def _watchable(table: Table) -> list[int]:
    return sorted({m.team or 1 for m in table.players if m.is_person or _is_open(table)})


def _announce(table: Table, spectator: Member) -> None:
    what = f"team {spectator.team}" if spectator.team else "everything"
    table.announce(f"{spectator.name} is watching {what}")
