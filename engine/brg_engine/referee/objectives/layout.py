"""Puts a map's features in play."""

from msgspec.structs import replace

from brg_engine.designs import fixture, new_unit
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, Point, bearing, cell_of, center_of, distance
from brg_engine.modes import check_map
from brg_engine.referee.state import SLOTS, Key, Resolution, State, key_for
from brg_engine.sites import behind_gates
from brg_engine.types.board import Site
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.features import OWNED, Feature, Kind
from brg_engine.types.units import Role


def lay_out(state: State, now: Resolution) -> None:
    stakes, battle_map, teams = state.stakes, state.ground.map, list(state.leads)
    check_map(state.setup.mode, battle_map, teams)
    for role in Role:  # a ruleset's mistake is told now, and not in mid-match
        fixture(state.rules, role)
    stakes.last_turn = state.rules.objectives.turns
    stakes.scores = dict.fromkeys(teams, 0)
    for feature in battle_map.features:
        if feature.team in teams or feature.kind not in OWNED:
            if feature.objective:
                stakes.stages[len(stakes.sites)] = feature.objective
            stakes.sites.append(_site(feature, teams))
    for team in teams:  # each needs somewhere to return
        if not any(site.kind is Kind.SPAWN and site.team == team for site in stakes.sites):
            start = state.tallies[key_for(team, 0)].first.at
            stakes.sites.append(Site(Kind.SPAWN, start, 2 * RANGE, "", team, True))
    stakes.origins = list(stakes.sites)
    statues = {n: site for n, site in enumerate(stakes.sites) if site.kind is Kind.STATUE}
    stakes.believed = {team: dict(statues) for team in teams}
    _shut_gates(state)
    for index, site in enumerate(stakes.sites):
        if site.team and site.kind in (Kind.TURRET, Kind.FERRY):
            role = Role.TURRET if site.kind is Kind.TURRET else Role.CARRIER
            supplied = supply(state, role, site.team, site.at)
            if supplied is None:
                raise InputError(f"with the map's own, a match holds at most {MAX_UNITS} units")
            stakes.posts[supplied] = index


def supply(state: State, role: Role, team: int, at: Point) -> Key | None:
    """Adds a turret or a carrier to the team's last seat, which is a bot's if any is."""
    slot = sum([key // SLOTS == team for key in state.tallies])
    stakes = state.stakes
    if len(state.units) + len(stakes.returning) + len(stakes.riders) >= MAX_UNITS or slot >= SLOTS:
        return None
    seat = max([n for n, seat in enumerate(state.setup.seats) if seat.team == team])
    design, heading = fixture(state.rules, role), bearing(at, state.ground.middle)
    key = key_for(team, slot)
    state.enlist(key, new_unit(state.rules, design, str(slot + 1), team, seat, at, heading))
    return key


def free_place(state: State, near: Point, team: int) -> Point:
    """The nearest cell that a unit could drive to from there, and that no friend stands in."""
    taken = {cell_of(unit.at) for unit in state.units.values() if unit.team == team}
    ground, middle = state.ground, state.ground.middle
    for reach in (1, 3, 8):
        cells = ground.region(cell_of(near), reach)
        places = [center_of(c) for c in cells if ground.cost_at(c) and c not in taken]
        if places:
            return min(
                places,
                key=lambda p: (distance(p, near), distance(p, middle), _turn(near, p, middle)),
            )
    return near


def _shut_gates(state: State) -> None:
    """A unit that was deployed on a gate, or past one, is brought back to its team's start."""
    unfenced, state.ground = state.ground, behind_gates(state.ground, state.stakes.sites)
    for team in state.leads if state.ground is not unfenced else ():
        start = state.tallies[key_for(team, 0)].first.at
        if not state.ground.can_stand(start):
            start = free_place(state, start, team)
        inside = state.ground.region(cell_of(start))
        for key, unit in state.units.items():
            if unit.team == team and not unit.run and cell_of(unit.at) not in inside:
                state.units[key] = replace(unit, at=free_place(state, start, team))


def _turn(origin: Point, place: Point, ahead: Point) -> int:
    """Breaks a tie the same way from every side of the map."""
    return (bearing(origin, place) - bearing(origin, ahead)) % 360


def _site(feature: Feature, teams: list[int]) -> Site:
    to = None if feature.to_x is None or feature.to_y is None else (feature.to_x, feature.to_y)
    return Site(
        feature.kind,
        center_of((feature.x, feature.y)),
        (1 if feature.kind is Kind.CRATE else feature.radius) * RANGE + RANGE // 2,
        feature.name,
        feature.team if feature.team in teams else None,
        locked=feature.kind is Kind.GATE or feature.objective > 0,
        to=None if to is None else center_of(to),
    )
