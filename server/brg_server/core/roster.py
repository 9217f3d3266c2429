"""What each member is told of a table and of the others at it, and what a browser is told."""

from brg_protocol import messages as wire
from brg_protocol.abilities import CONTROLS, can_play
from brg_protocol.messages import Hello, Presence
from brg_server.core.identity import key_of
from brg_server.core.table import Member, Table, random_number


def changed(table: Table, *, save: bool = True) -> None:
    """A lobby that the server filled by itself is not stored: its guests will ask again."""
    table.version = random_number()
    if save and (table.begun or not table.record.automatic):
        table.save()
    for member in table.members:
        if member.is_person:
            tell(table, member)


def tell(table: Table, member: Member) -> None:
    table.tell(member, roster_for(table, member))


def roster_for(table: Table, member: Member) -> wire.Roster:
    record, catalog = table.record, table.settings.catalog
    rulesets = {} if table.begun or not member.is_person else catalog.rulesets
    return wire.Roster(
        match=table.id,
        version=table.version,
        you=member.id,
        creator=record.creator,
        options=record.options,
        maps=() if table.begun else tuple(catalog.maps),
        players=tuple(_describe(table, other, member) for other in table.players),
        spectators=tuple(_describe(table, other, member) for other in table.spectators),
        asking_you=tuple(
            s.id for s in table.spectators if not s.admitted and member in table.deciders(s)
        ),
        automatic=record.automatic,
        begun=table.begun,
        rulesets=tuple(rulesets),
        rules=rulesets[table.options.rules].rules if rulesets else None,
        has_controls=True,
        when_ready=has_ready_check(table),
        expected=tuple(other.name for other in table.expected),
        offer=_info(table.offer, False, True) if table.offer and member.is_person else None,
        can_take_over=member.spectator and bool(table.seats_open_to(member.key)),
        paused=record.paused,
        votes=_votes(table, member),
    )


def info(table: Table, hello: Hello) -> wire.MatchInfo:
    may_play = can_play(hello.knows, table.rules) and not table.bars(hello)
    can_take_over = may_play and bool(table.seats_open_to(key_of(hello)))
    return _info(table, table.member_with(hello.token) is not None, can_take_over)


def has_ready_check(table: Table) -> bool:
    is_standing = table.record.automatic and table.settings.ready_check
    return not table.begun and (table.record.when_ready or is_standing)


def is_ready(member: Member) -> bool:
    """Release 0.1.0 cannot say that it is, so it always is."""
    return member.ready or not member.is_person or CONTROLS not in member.knows


def is_open_to_watch(table: Table) -> bool:
    return table.options.reveal or not any(member.is_person for member in table.players)


def watchable_teams(table: Table) -> list[int]:
    if not table.begun:
        return list(range(1, table.options.teams + 1))
    return sorted({m.team or 1 for m in table.players if m.is_person or is_open_to_watch(table)})


def _info(table: Table, yours: bool, can_take_over: bool) -> wire.MatchInfo:
    players = table.players
    return wire.MatchInfo(
        id=table.id,
        map=table.options.map,
        players=tuple(member.name for member in players),
        taken=len(players),
        seats=len(players) if table.begun else table.options.seats,
        turn=table.play.match.turn if table.begun else 0,
        yours=yours,
        rules=table.options.rules,
        teams=tuple(watchable_teams(table)),
        is_open=is_open_to_watch(table),
        can_take_over=can_take_over,
        player_teams=tuple(member.team or 1 for member in players),
    )


def _votes(table: Table, member: Member) -> tuple[wire.Vote, ...]:
    """Only its voters know of a ballot, so no enemy learns that a team is thinking of surrender."""
    return tuple(
        wire.Vote(
            ballot.control,
            next(other.name for other in table.players if other.id == ballot.caller),
            len(ballot.yes & ballot.voters),
            ballot.needed,
            member.id not in ballot.yes | ballot.no,
        )
        for ballot in table.record.ballots
        if member.id in ballot.voters
    )


def _describe(table: Table, member: Member, to: Member) -> wire.Player:
    session = table.sessions[member.id]
    misfit = None if member.spectator else session.misfit
    friendly = member is to or (member.team == to.team and not to.spectator)
    return wire.Player(
        id=member.id,
        name=member.name,
        team=member.team,
        bot=not member.is_person,
        presence=session.presence if member.admitted else Presence.ASKING,
        design=member.blueprints[0].name if friendly and member.blueprints else None,
        problem=(misfit.problem if friendly else misfit.flaw) if misfit else None,
        flaw=misfit.flaw if misfit else "",
        squad=tuple(b.name for b in member.blueprints) if member is to else (),
        ready=is_ready(member),
        idle=member.idle,
    )
