"""A table before its match: seats, teams, designs and settings, and the match that they make.

Each function raises InputError for what cannot be done.
"""

import secrets
from collections import Counter

from msgspec.structs import replace

from brg_engine.errors import InputError, suggest
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.rulebook.designs import build
from brg_engine.seeds import SEED_BITS, game_seed
from brg_engine.types.gauntlet import DRONES, HIVE, HIVE_NAME, PLAYERS
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.units import Blueprint, Design
from brg_maps.scenarios import setup_for
from brg_protocol.commands import AddBot, Begin, Choose, Configure, Options, Remove
from brg_protocol.messages import Fault, Leave, Refused, Sit
from brg_server.core import audience
from brg_server.core.outputs import TableCleared
from brg_server.core.settings import HouseBot
from brg_server.core.table import Member, Table

IDLE_SECONDS = 12
_FRESH_SECONDS = 2.5  # a full table begins by itself only if everyone was heard from this lately


def enter(table: Table, member: Member, request: Sit) -> None:
    if request.watch:
        audience.add_spectator(table, member, request)
    else:
        _seat(table, member, request)
    _carry_over(table, member)
    _settle(table)
    if not (member.is_person or table.begun) and member.id in table.sessions:
        table.tell_roster(member)


def leave(table: Table, member: Member, _: Leave) -> None:
    table.remove(member)
    _settle(table)


def choose(table: Table, member: Member, choice: Choose) -> None:
    if choice.watch is False and member.spectator and not table.has_room:
        raise InputError("every seat is taken")
    if choice.team != member.team:
        _check_team(table, choice.team, apart_from=member)
    if choice.blueprints is not None:
        _designs(table, choice.blueprints)
        member.blueprints = choice.blueprints
    if choice.team is not None:
        member.team, member.chose_team = choice.team, True
        table.sessions[member.id].displaced_from = None
    if choice.watch is not None:
        member.spectator = choice.watch
    _settle(table)


def rearrange(table: Table, creator: Member, action: Configure | AddBot | Remove) -> None:
    """A creator who takes a hand in the lobby also decides when it begins."""
    _check_creator(table, creator)
    match action:
        case Configure(options):
            _configure(table, options)
        case AddBot(level, team):
            if level not in (levels := table.settings.catalog.levels):
                raise InputError(f"no bot is called {level!r}; {suggest(level, levels)}")
            add_bot(table, HouseBot(team, level, f"{level.capitalize()} bot"))
        case Remove(wanted):
            others = (m for m in table.members if m is not creator)
            if (other := next((m for m in others if m.id == wanted), None)) is None:
                raise InputError("there is nobody else there to remove")
            table.expel(other, "the match's creator removed you")
    table.record.automatic = False
    _settle(table)


def start(table: Table, creator: Member, _: Begin) -> None:
    _check_creator(table, creator)
    _make_match(table)


def tick(table: Table) -> bool:
    if _drop_silent(table, IDLE_SECONDS) or (_is_ready(table) and not _awaits_waves(table)):
        _settle(table)
    return any(member.token for member in table.members)


def add_bot(table: Table, house: HouseBot) -> None:
    if not table.has_room:
        raise InputError("every seat is taken; add a seat first")
    _check_team(table, house.team)
    table.add(Member(table.record.next_id, house.name, None, house.bot), house.team)


def arrange(table: Table) -> None:
    """Settles the creator, the teams and the order of seats.

    They go by name and not by arrival, so that a seed gives the same match each time.
    """
    record = table.record
    people = sorted(member.id for member in table.members if member.is_person)
    if record.creator not in people:
        record.creator = people[0] if people and not table.settings.fixed else None
    table.members.sort(
        key=lambda m: (not m.is_person, m.name, [b.name for b in m.blueprints], m.id)
    )
    sizes = Counter(member.team for member in table.players if member.chose_team)
    for member in table.players:
        if not member.chose_team:
            member.team = min(range(1, table.options.open_teams + 1), key=sizes.__getitem__)
            member.chose_team = not record.automatic  # where people watch, teams must not shuffle
            sizes[member.team] += 1
        try:
            _designs(table, member.blueprints)
            table.sessions[member.id].problem = None
        except InputError as error:
            table.sessions[member.id].problem = str(error).partition(";")[0]
    table.members.sort(key=lambda member: member.team or 0)


def _seat(table: Table, member: Member, request: Sit) -> None:
    if not table.has_room:
        raise InputError("every seat is taken")
    _designs(table, request.blueprints)
    _check_team(table, request.team)
    if not (request.blueprints or _pool(table)):
        raise InputError("no stock design fits this match's rules and budget; name a design")
    member.blueprints = request.blueprints
    table.add(member, request.team)


def _carry_over(table: Table, member: Member) -> None:
    """The rematch of a table that somebody set up has the same creator and the same teams."""
    last = table.shared.recent.get(table.record.follows or "")
    if last is None or table.record.automatic:
        return
    if before := next((old for old in last.members if old.token == member.token), None):
        if before.id == last.creator:
            table.record.creator = member.id
        is_open = (before.team or 0) <= table.options.open_teams
        if is_open and not (member.chose_team or member.spectator):
            member.team, member.chose_team = before.team, before.team is not None


def _configure(table: Table, options: Options) -> None:
    """A new mode brings its own map, unless the map is changed with it."""
    if options.mode is not table.options.mode and options.map == table.options.map:
        stock = table.settings.catalog.mode_maps[options.mode]
        teams = min(options.teams, len(stock.starts))
        options = replace(options, map=stock.name, seats=max(2, options.seats), teams=teams)
    table.settings.check(options)
    if options.seats < len(table.players):
        raise InputError(f"{len(table.players)} seats are taken; remove someone first")
    table.record.options = options
    for member in table.members:
        session = table.sessions[member.id]
        if member.chose_team and (team := session.displaced_from or member.team):
            member.team, member.chose_team = team, team <= options.open_teams
            session.displaced_from = None if member.chose_team else team


def _settle(table: Table) -> None:
    """Follows every change. An automatic table begins once it is full of people who are there."""
    record = table.record
    if not record.automatic and not any(member.is_person for member in table.members):
        record.automatic = True  # nobody is left to start it
        table.out.records.append(TableCleared(table.id))
    if _is_ready(table):
        _drop_silent(table, _FRESH_SECONDS)
    arrange(table)
    if not _is_ready(table) or _awaits_waves(table):
        table.changed()
        return
    try:
        _make_match(table)
    except InputError as error:
        for member in list(table.members):
            table.tell(member, Refused(Fault.INVALID, str(error)))
            table.remove(member)


def _is_ready(table: Table) -> bool:
    return table.record.automatic and not table.has_room


def _drop_silent(table: Table, seconds: float) -> bool:
    guests = (member for member in table.members if member.token)
    silent = [m for m in guests if table.now - table.sessions[m.id].heard > seconds]
    for member in silent:
        table.remove(member)
    return bool(silent)


def _make_match(table: Table) -> None:
    """Its seed is random, or else the next of the server's fixed series."""
    shared, series = table.shared, table.settings.seed
    table.settings.check(table.options)  # the server may have been restarted without its map
    if _awaits_waves(table):
        raise InputError("the next generation is still being bred; start again in a moment")
    if len({member.team for member in table.players}) < min(2, table.options.open_teams):
        raise InputError("a match needs at least two teams; add a bot, or change someone's team")
    if blocked := next((m for m in table.players if table.sessions[m.id].problem), None):
        raise InputError(f"{blocked.name}'s design is over the budget")
    seed = (
        secrets.randbits(SEED_BITS) if series is None else game_seed(series, shared.matches_begun)
    )
    waves = shared.waves(seed) if MODES[table.options.mode].waves else None
    match = Match(setup_for(_scenario(table), seed, waves), seed)
    if waves:
        table.add(Member(table.record.next_id, HIVE_NAME, None, HIVE), DRONES)
    shared.matches_begun += 1
    for seat, member in enumerate(table.players):
        member.seat = seat
    table.set_up(match)


def _scenario(table: Table) -> Scenario:
    options, rules = table.options, table.settings.catalog.rules
    sides = tuple(
        Side(m.name, m.team or 1, squad(_designs(table, m.blueprints), options.units), m.bot)
        for m in table.players
    )
    battle_map = table.settings.catalog.maps[options.map]
    return Scenario(rules, battle_map, sides, options.mode, _pool(table), options.difficulty)


def _awaits_waves(table: Table) -> bool:
    """Filing a match that had waves breeds the next ones."""
    unfiled = table.shared.unfiled.values()
    return MODES[table.options.mode].waves and any(record.setup.gauntlet for record in unfiled)


def _designs(table: Table, blueprints: tuple[Blueprint, ...]) -> tuple[Design, ...]:
    return tuple(build(b, table.settings.catalog.rules, table.options.budget) for b in blueprints)


def _pool(table: Table) -> tuple[Design, ...]:
    """What is dealt to those who name no design: the stock, or if none fits, what others chose."""
    fitting = (m for m in table.players if not table.sessions[m.id].problem)
    return table.settings.catalog.designs_within(table.options.budget) or tuple(
        design for member in fitting for design in _designs(table, member.blueprints)
    )


def _check_creator(table: Table, member: Member) -> None:
    if member.id != table.record.creator:
        raise InputError("only the match's creator can do that")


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
    if table.record.automatic and sum(m.team == wanted for m in others) == table.options.seats - 1:
        raise InputError(f"team {wanted} is full, since it needs an enemy; choose another")
