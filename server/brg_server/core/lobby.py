"""A table before its match begins. Each function raises InputError for what cannot be done."""

from collections import Counter

from msgspec.structs import replace

from brg_auto.registry import DIFFICULTIES, short_name
from brg_engine.errors import InputError, suggest
from brg_engine.modes import MODES
from brg_engine.types.gauntlet import PLAYERS
from brg_maps.catalog import load_map
from brg_protocol.commands import Choose, Options
from brg_protocol.messages import Fault, Hello, Refused, Sit
from brg_server.core.muster import designs_of, pool_of
from brg_server.core.outputs import TableCleared
from brg_server.core.table import Member, Stored, Table

IDLE_SECONDS = 12
_FRESH_SECONDS = 2.5  # a full table begins by itself only if everyone was heard from this lately
_MOST_BARRED = 64


def has_room(table: Table) -> bool:
    return not table.begun and len(table.players) < table.options.seats


def seat(table: Table, hello: Hello, request: Sit, now: float) -> Member:
    if not has_room(table):
        raise InputError("every seat is taken")
    designs_of(table, request.blueprints)
    _check_team(table, request.team)
    if not (request.blueprints or pool_of(table)):
        raise InputError("no stock design fits this match's rules and budget; name a design")
    member = table.add(hello.name, hello.token, "" if hello.bot else None, now)
    member.team, member.chose_team = request.team, request.team is not None
    member.blueprints = request.blueprints
    return member


def carry_over(table: Table, member: Member, last: Stored) -> None:
    """The rematch of a table that somebody set up has the same creator and the same teams."""
    before = next((old for old in last.members if old.token == member.token), None)
    if before is None or table.stored.automatic:
        return
    if before.id == last.creator:
        table.stored.creator = member.id
    if (
        not (member.chose_team or member.spectator)
        and (before.team or 0) <= table.options.open_teams
    ):
        member.team, member.chose_team = before.team, before.team is not None


def add_bot(table: Table, bot: str, team: int | None, now: float) -> None:
    if not has_room(table):
        raise InputError("every seat is taken; add a seat first")
    _check_team(table, team)
    member = table.add(f"{short_name(bot).capitalize()} bot", None, bot, now)
    member.team, member.chose_team = team, team is not None


def check_level(level: str) -> str:
    if level not in DIFFICULTIES:
        raise InputError(f"no bot is called {level!r}; {suggest(level, DIFFICULTIES)}")
    return level


def choose(table: Table, member: Member, choice: Choose) -> None:
    if choice.watch is False and member.spectator and not has_room(table):
        raise InputError("every seat is taken")
    if choice.team != member.team:
        _check_team(table, choice.team, apart_from=member)
    if choice.blueprints is not None:
        designs_of(table, choice.blueprints)
        member.blueprints = choice.blueprints
    if choice.team is not None:
        member.team, member.chose_team = choice.team, True
        table.wires[member.id].displaced_from = None
    if choice.watch is not None:
        member.spectator = choice.watch


def configure(table: Table, options: Options) -> None:
    """A new mode brings its own map, unless the map is changed with it."""
    if options.mode is not table.options.mode and options.map == table.options.map:
        stock = load_map(MODES[options.mode].map)
        teams = min(options.teams, len(stock.starts))
        options = replace(options, map=stock.name, seats=max(2, options.seats), teams=teams)
    table.settings.check(options)
    if options.seats < len(table.players):
        raise InputError(f"{len(table.players)} seats are taken; remove someone first")
    table.stored.options = options
    for member in table.stored.members:
        wire = table.wires[member.id]
        if member.chose_team and (team := wire.displaced_from or member.team):
            member.team, member.chose_team = team, team <= options.open_teams
            wire.displaced_from = None if member.chose_team else team


def expel(table: Table, member: Member, reason: str) -> None:
    table.tell(member, Refused(Fault.REMOVED, reason))
    table.remove(member)
    if member.token:
        table.stored.barred = [*table.stored.barred[1 - _MOST_BARRED :], member.token]


def drop_silent(table: Table, now: float, seconds: float = IDLE_SECONDS) -> bool:
    silent = [
        m for m in table.stored.members if m.token and now - table.wires[m.id].heard > seconds
    ]
    for member in silent:
        table.remove(member)
    return bool(silent)


def release_if_unmanned(table: Table) -> None:
    """With no person left to start it, a table goes back to starting when it is full."""
    if not table.stored.automatic and not any(member.is_person for member in table.stored.members):
        table.stored.automatic = True
        table.out.records.append(TableCleared(table.id))


def is_ready(table: Table, now: float) -> bool:
    """Whether the table should begin by itself, once those gone quiet have lost their seats."""
    if table.stored.automatic and not has_room(table):
        drop_silent(table, now, _FRESH_SECONDS)
    return table.stored.automatic and not has_room(table)


def arrange(table: Table) -> None:
    """Settles the creator, the teams and the order of seats.

    They go by name and not by arrival, so that a seed gives the same match each time.
    """
    stored = table.stored
    people = sorted(member.id for member in stored.members if member.is_person)
    if stored.creator not in people:
        stored.creator = people[0] if people and not table.settings.fixed else None
    stored.members.sort(
        key=lambda m: (not m.is_person, m.name, [b.name for b in m.blueprints], m.id)
    )
    sizes = Counter(member.team for member in table.players if member.chose_team)
    for member in table.players:
        if not member.chose_team:
            member.team = min(range(1, table.options.open_teams + 1), key=sizes.__getitem__)
            member.chose_team = not stored.automatic  # where people watch, teams must not shuffle
            sizes[member.team] += 1
        try:
            designs_of(table, member.blueprints)
            table.wires[member.id].problem = None
        except InputError as error:
            table.wires[member.id].problem = str(error).partition(";")[0]
    stored.members.sort(key=lambda member: member.team or 0)


def _check_team(table: Table, wanted: int | None, apart_from: Member | None = None) -> None:
    if wanted is None:
        return
    if table.options.open_teams == 1:
        if wanted != PLAYERS:
            raise InputError("in the Gauntlet every player is on team 1")
        return
    if wanted > table.options.teams:
        raise InputError(f"there is no team {wanted}; choose 1 to {table.options.teams}")
    others = (m for m in table.players if m.chose_team and m is not apart_from)
    if table.stored.automatic and sum(m.team == wanted for m in others) == table.options.seats - 1:
        raise InputError(f"team {wanted} is full, since it needs an enemy; choose another")
