"""A table before its match: seats, teams, designs and settings, and the match that they make.

Each function raises InputError for what cannot be done.
"""

import secrets

from msgspec.structs import replace

from brg_engine.errors import InputError, suggest
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.seeds import SEED_BITS, game_seed
from brg_engine.types.gauntlet import DRONES, HIVE, HIVE_NAME, PLAYERS
from brg_engine.types.scenario import Scenario, Side, squad
from brg_maps.misfits import NOT_ALLOWED, OVER_BUDGET, TOO_MANY_AEROS
from brg_maps.scenarios import setup_for
from brg_protocol.abilities import can_play
from brg_protocol.commands import AddBot, Begin, Choose, Configure, Options, Ready, Remove, Shuffle
from brg_protocol.messages import Fault, Leave, Refused, Sit
from brg_server.core import admission, audience, party, roster, squads
from brg_server.core.identity import house_account
from brg_server.core.outputs import TableCleared
from brg_server.core.settings import HouseBot
from brg_server.core.table import Member, Table

IDLE_SECONDS = 12
_FRESH_SECONDS = 2.5  # a full table begins by itself only if everyone was heard from this lately
_OBSTACLES = {
    OVER_BUDGET: "{}'s design is over the budget",
    NOT_ALLOWED: "{}'s design is not allowed under these rules",
    TOO_MANY_AEROS: "{}'s team has too many Aeros",
}


def enter(table: Table, member: Member, request: Sit) -> None:
    if request.watch:
        audience.add_spectator(table, member, request)
    else:
        _seat(table, member, request)
    party.carry_over(table, member)
    _settle(table)
    if not (member.is_person or table.begun) and member.id in table.sessions:
        roster.tell(table, member)


def leave(table: Table, member: Member, _: Leave) -> None:
    table.remove(member)
    _settle(table)


def choose(table: Table, member: Member, choice: Choose) -> None:
    if choice.watch is False and member.spectator and not table.has_room:
        raise InputError("every seat is taken")
    if choice.team != member.team:
        _check_team(table, choice.team, apart_from=member)
    wanted = replace(
        member,
        team=choice.team or member.team,
        chose_team=member.chose_team or choice.team is not None,
        blueprints=member.blueprints if choice.blueprints is None else choice.blueprints,
        spectator=member.spectator if choice.watch is None else choice.watch,
    )
    # Only what is new must fit, so that a squad can be put right one unit at a time.
    new = (b for b in squads.chosen(table, wanted) if b not in squads.chosen(table, member))
    if misfit := squads.design_misfit(table, new):
        raise squads.refusal(misfit)
    squads.check_aeros(table, wanted)
    member.team, member.chose_team = wanted.team, wanted.chose_team
    member.blueprints, member.spectator = wanted.blueprints, wanted.spectator
    if choice.team is not None:
        table.sessions[member.id].displaced_from = None
    _settle(table)


def rearrange(table: Table, creator: Member, action: Configure | AddBot | Remove | Shuffle) -> None:
    """A creator who takes a hand in the lobby also decides when it begins."""
    _check_creator(table, creator)
    match action:
        case Configure(options):
            more = options.seats - table.options.seats
            if more > 0 and not admission.has_room(table.shared, more):
                raise InputError(f"the server is too full for a table of {options.seats} seats")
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
        case Shuffle():
            squads.shuffle(table)
            table.announce(f"{creator.name} has shuffled the teams")
    if isinstance(action, Configure | Shuffle):  # what people were ready for has changed
        for member in table.members:
            member.ready = False
    table.record.automatic = table.record.when_ready = False
    _settle(table)


def start(table: Table, creator: Member, begin: Begin) -> None:
    _check_creator(table, creator)
    others = (member for member in table.players if member is not creator)
    if not begin.when_ready or all(map(roster.is_ready, others)):
        _make_match(table)
        return
    _check_can_begin(table)
    creator.ready = table.record.when_ready = True
    table.record.automatic = False
    table.announce(f"{creator.name} wants to start. The match begins when everyone is ready")
    _settle(table)


def get_ready(table: Table, member: Member, answer: Ready) -> None:
    member.ready = answer.ready
    _settle(table)


def tick(table: Table) -> bool:
    has_changed = _drop_silent(table, IDLE_SECONDS) | party.refresh(table)
    if has_changed or (_is_due(table) and not _awaits_waves(table)):
        _settle(table)
    return any(member.token for member in table.members)


def resume(table: Table) -> None:
    """The server may have been started again without the table's ruleset."""
    if (lost := table.options.rules) not in table.settings.catalog.rulesets:
        table.record.options = table.settings.playable(table.options, knows=())
        if lost:
            table.announce(f"This server no longer has {lost}, so the rules are {table.rules.name}")
    arrange(table)


def add_bot(table: Table, house: HouseBot) -> None:
    if not table.has_room:
        raise InputError("every seat is taken; add a seat first")
    _check_team(table, house.team)
    bot = Member(table.record.next_id, house.name, None, house.bot)
    bot.account = house_account(house.bot)
    table.add(bot, house.team)


def arrange(table: Table) -> None:
    """Settles the creator, the teams, the order of seats, and who cannot be fielded."""
    record = table.record
    people = sorted(member.id for member in table.members if member.is_person)
    if record.creator not in people:
        is_vacant = not (table.settings.fixed or party.awaited_creator(table))
        record.creator = people[0] if people and is_vacant else None
    teams = squads.teams_for(table, table.players)
    for member in table.players:
        member.team = teams[member.id]
        member.chose_team |= not record.automatic  # where people watch, teams must not shuffle
    for member in table.players:
        session, misfit = table.sessions[member.id], squads.misfit_of(table, member)
        if misfit and misfit != session.misfit and not member.knows:
            # Release 0.1.0 says "over budget" for every problem, but it does show talk.
            table.whisper(member, f"You cannot start: {misfit.problem}")
        session.misfit = misfit
    table.members.sort(key=lambda member: (member.team or 0, squads.seat_order(member)))


def _seat(table: Table, member: Member, request: Sit) -> None:
    """One whose design only the table's ruleset rules out may settle that with its creator."""
    if not table.has_room:
        raise InputError("every seat is taken")
    member.blueprints = request.blueprints
    misfit = squads.design_misfit(table, squads.chosen(table, member))
    if misfit and (table.record.automatic or not (misfit.fits_standard and member.is_person)):
        raise squads.refusal(misfit)
    _check_team(table, request.team)
    squads.check_aeros(table, replace(member, team=request.team, chose_team=bool(request.team)))
    if not (request.blueprints or squads.pool(table)):
        raise InputError("no stock design fits this match's rules and budget; name a design")
    table.add(member, request.team)


def _configure(table: Table, options: Options) -> None:
    """A new mode brings its own map, unless the map is changed with it."""
    if not options.rules:  # release 0.1.0 sends back only the options that it knows
        options = replace(options, rules=table.options.rules, aero_limit=table.options.aero_limit)
        options = replace(options, takeover=table.options.takeover)
    if options.mode is not table.options.mode and options.map == table.options.map:
        stock = table.settings.catalog.mode_maps[options.mode]
        teams = min(options.teams, len(stock.starts))
        options = replace(options, map=stock.name, seats=max(2, options.seats), teams=teams)
    table.settings.check(options)
    if options.rules != table.options.rules:
        _check_all_can_play(table, options)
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
        record.automatic, record.when_ready = True, False  # nobody is left to start it
        table.out.records.append(TableCleared(table.id))
    if record.automatic and _is_due(table):
        _drop_silent(table, _FRESH_SECONDS)
    party.refresh(table)
    arrange(table)
    if not _is_due(table) or _awaits_waves(table):
        roster.changed(table)
        return
    try:
        _make_match(table)
    except InputError as error:
        if record.when_ready:
            record.when_ready = False
            table.announce(f"The match cannot begin: {error}")
            roster.changed(table)
            return
        for member in list(table.members):
            table.tell(member, Refused(Fault.INVALID, str(error)))
            table.remove(member, "was turned away")


def _is_due(table: Table) -> bool:
    """Whether the match begins with no further word from its creator."""
    if roster.has_ready_check(table) and not all(map(roster.is_ready, table.players)):
        return False
    return table.record.when_ready or (table.record.automatic and not table.has_room)


def _drop_silent(table: Table, seconds: float) -> bool:
    guests = (member for member in table.members if member.token)
    silent = [m for m in guests if table.now - table.sessions[m.id].heard > seconds]
    for member in silent:
        table.remove(member, "has dropped out")
    return bool(silent)


def _check_can_begin(table: Table) -> None:
    table.settings.check(table.options)  # the server may have been restarted without its map
    if _awaits_waves(table):
        raise InputError("the next generation is still being bred; start again in a moment")
    if len({member.team for member in table.players}) < min(2, table.options.open_teams):
        raise InputError("a match needs at least two teams; add a bot, or change someone's team")
    for member in table.players:
        if misfit := table.sessions[member.id].misfit:
            raise InputError(_OBSTACLES[misfit.flaw].format(member.name))


def _make_match(table: Table) -> None:
    """Its seed is random, or else the next of the server's fixed series."""
    shared, series = table.shared, table.settings.seed
    _check_can_begin(table)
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
    table.expected, table.offer = [], None
    table.set_up(match)


def _scenario(table: Table) -> Scenario:
    options, pool = table.options, squads.pool(table)
    sides = tuple(
        Side(m.name, m.team or 1, squad(squads.designs(table, m), options.units), m.bot)
        for m in table.players
    )
    battle_map = table.settings.catalog.maps[options.map]
    return Scenario(table.rules, battle_map, sides, options.mode, pool, options.difficulty)


def _awaits_waves(table: Table) -> bool:
    """Filing a match that had waves breeds the next ones."""
    unfiled = table.shared.unfiled.values()
    return MODES[table.options.mode].waves and any(record.setup.gauntlet for record in unfiled)


def _check_all_can_play(table: Table, options: Options) -> None:
    """Nobody loses a place because the creator was looking through the rulesets."""
    rules = table.settings.catalog.rules_for(options)
    if old := next((m for m in table.members if m.token and not can_play(m.knows, rules)), None):
        raise InputError(
            f"{old.name} has an older release, which cannot play {options.rules}; "
            "keep these rules, or remove them first"
        )


def _check_creator(table: Table, member: Member) -> None:
    if creator := party.awaited_creator(table):
        raise InputError(f"that is for {creator.name} to do, who is still looking at the result")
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
