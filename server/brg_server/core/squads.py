"""What the players in a lobby will field, on which teams, and whether the table allows it."""

import secrets
from collections import Counter
from collections.abc import Iterable, Sequence

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import build
from brg_engine.types.units import Blueprint, Design, HullType
from brg_maps.misfits import Misfit, aero_misfit, find_misfit
from brg_server.core.table import Member, Table


def designs(table: Table, member: Member) -> tuple[Design, ...]:
    return tuple(build(b, table.rules, table.options.budget) for b in chosen(table, member))


def chosen(table: Table, member: Member) -> tuple[Blueprint, ...]:
    """Those that take the field. A player may bring more, in case the squads grow."""
    return member.blueprints[: table.options.units]


def pool(table: Table) -> tuple[Design, ...]:
    """What is dealt to those who name no design: the stock, or if none fits, what others chose."""
    fitting = (m for m in table.players if not table.sessions[m.id].misfit)
    return table.settings.catalog.designs_within(table.options) or tuple(
        design for member in fitting for design in designs(table, member)
    )


def teams_for(table: Table, players: Sequence[Member]) -> dict[int, int]:
    """By id. One who has chosen no team gets the smallest that has room for their Aeros."""
    limit, teams = table.rules.aero_limit, {}
    sizes: Counter[int] = Counter()
    flying: Counter[int] = Counter()

    def aeros(member: Member) -> int:
        return 0 if limit is None else _aeros(table, member)

    for member in sorted(players, key=lambda m: (not m.chose_team, -aeros(m), seat_order(m))):
        ranked = (
            (aeros(member) > 0 and flying[team] + aeros(member) > (limit or 0), sizes[team], team)
            for team in range(1, table.options.open_teams + 1)
        )
        team = teams[member.id] = (
            member.team if member.chose_team and member.team else min(ranked)[2]
        )
        sizes[team] += 1
        flying[team] += aeros(member)
    return teams


def shuffle(table: Table) -> None:
    """Deals the players to even teams at random. The people go first, so that they are spread."""
    if table.options.open_teams < 2:
        raise InputError("everyone is on one team in this mode")
    dice = secrets.SystemRandom()
    teams = dice.sample(range(1, table.options.open_teams + 1), table.options.open_teams)
    for turn, member in enumerate(
        sorted(table.players, key=lambda m: (not m.is_person, dice.random()))
    ):
        member.team, member.chose_team = teams[turn % len(teams)], True
        table.sessions[member.id].displaced_from = None


def seat_order(member: Member) -> tuple[bool, str, list[str], int]:
    """By name and not by arrival, so that a seed gives the same match each time."""
    name = member.own_name or member.name
    return not member.is_person, name, [b.name for b in member.blueprints], member.id


def misfit_of(table: Table, member: Member) -> Misfit | None:
    """What keeps the match from beginning with this player, once the teams are settled."""
    if found := design_misfit(table, chosen(table, member)):
        return found
    aeros = sum(_aeros(table, other) for other in table.players if other.team == member.team)
    return aero_misfit(aeros, table.rules.aero_limit) if _aeros(table, member) else None


def design_misfit(table: Table, blueprints: Iterable[Blueprint]) -> Misfit | None:
    catalog, options = table.settings.catalog, table.options
    rules, standard = (catalog.rulesets[name].rules for name in (options.rules, catalog.standard))
    misfits = (find_misfit(b, rules, options.budget, standard) for b in blueprints)
    return next(filter(None, misfits), None)


def refusal(misfit: Misfit) -> InputError:
    other = "use the standard rules" if misfit.fits_standard else "choose another design"
    return InputError(f"{misfit.problem}; change it in the hangar, or {other}")


def check_aeros(table: Table, wanted: Member) -> None:
    """Raises InputError if a player who became `wanted` would take a team farther over the limit.

    So a team that a change of the settings has left over it can come back one unit at a time.
    """
    if (limit := table.rules.aero_limit) is None or wanted.spectator:
        return
    players = [wanted, *(member for member in table.players if member.id != wanted.id)]
    if _excess(table, players, limit) > _excess(table, table.players, limit):
        teams = teams_for(table, players)
        aeros = sum(_aeros(table, m) for m in players if teams[m.id] == teams[wanted.id])
        if misfit := aero_misfit(aeros, limit):
            raise InputError(f"{misfit.problem}; choose a tank")
        raise InputError("that would leave no team with room for another player's Aero")


def _excess(table: Table, players: Sequence[Member], limit: int) -> int:
    """The Aeros that are over the limit, on all teams together."""
    teams, flying = teams_for(table, players), Counter[int]()
    for member in players:
        flying[teams[member.id]] += _aeros(table, member)
    return sum(max(0, aeros - limit) for aeros in flying.values())


def _aeros(table: Table, member: Member) -> int:
    """Those that it names. The ones that are dealt keep within what is left of the limit."""
    named = member.blueprints
    slots = range(table.options.units if named else 0)
    return sum(named[slot % len(named)].hull is HullType.AERO for slot in slots)
