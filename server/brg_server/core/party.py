"""Keeps people together: a rematch waits for those of the last match, and nobody waits alone."""

from brg_protocol.abilities import CONTROLS
from brg_server.core.table import Member, State, Table

KEPT_SECONDS = 120  # for which a table that starts by itself keeps seats for its party
_GONE_SECONDS = 12  # of silence at the result


def refresh(table: Table) -> bool:
    """Brings a lobby's `expected` and `offer` up to date, and says whether either changed."""
    before = table.expected, table.offer
    table.expected, table.offer = _expected(table), _offer(table)
    return before != (table.expected, table.offer)


def has_gathered(table: Table, match: str) -> bool:
    """Whether this is the rematch of that match, or a lobby with one of its people in it."""
    last = table.shared.recent.get(match)
    if last and last.automatic and table.record.automatic and not table.begun:
        people = {(m.key, m.own_name) for m in last.members if m.is_person}
        if any((m.key, m.own_name) in people for m in table.players):
            return True
    return table.record.follows == match


def awaited_creator(table: Table) -> Member | None:
    """The last match's creator, who is this one's too, if they are yet to come."""
    last = table.shared.recent.get(table.record.follows or "")
    return next((m for m in table.expected if last and m.id == last.creator), None)


def carry_over(table: Table, member: Member) -> None:
    """A rematch has the same creator and, if somebody set the table up, the same teams."""
    last = table.shared.recent.get(table.record.follows or "")
    before = (
        next((old for old in last.members if old.token == member.token), None) if last else None
    )
    if last is None or before is None:
        return
    if before.id == last.creator:
        table.record.creator = member.id
    is_open = (before.team or 0) <= table.options.open_teams
    if is_open and not (table.record.automatic or member.chose_team or member.spectator):
        member.team, member.chose_team = before.team, before.team is not None


def _expected(table: Table) -> list[Member]:
    last = table.shared.tables.get(table.record.follows or "")
    if last is None or last.state is not State.FINISHED:
        return []
    if table.record.automatic and table.now - table.opened > KEPT_SECONDS:
        return []
    return [
        member
        for member in last.members
        if member.is_person
        and member.token
        and not (member.left or table.member_with(member.token))
        and (member.id == last.record.creator or not member.spectator)
        and table.now - last.sessions[member.id].heard < _GONE_SECONDS
    ]


def _offer(table: Table) -> Table | None:
    guests = [member for member in table.members if member.token]
    if len(guests) != 1 or not table.record.automatic or table.expected:
        return None
    (guest,) = guests
    if not guest.is_person or CONTROLS not in guest.knows:
        return None
    running = (t for t in table.shared.tables.values() if guest.marks.isdisjoint(t.record.barred))
    return next((other for other in running if other.seats_open_to(guest.key)), None)
