"""Puts a map's features in play."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, Point, bearing, cell_of, center_of, distance
from brg_engine.referee.features.scoring import Scores
from brg_engine.referee.state import SLOTS, Key, Resolution, State, key_for
from brg_engine.rulebook.designs import fixture, new_unit
from brg_engine.rulebook.sites import behind_gates
from brg_engine.types.board import Site
from brg_engine.types.bounds import MAX_UNITS
from brg_engine.types.features import OWNED, Feature, Kind
from brg_engine.types.units import Role


@dataclass
class Layout:
    """Every feature knows a site by its index here."""

    sites: list[Site] = field(default_factory=list)
    origins: list[Site] = field(default_factory=list)  # as they began
    posts: dict[Key, int] = field(default_factory=dict)  # of carriers, and the map's turrets
    objective: int = 0  # the current one, from 1, where they are taken in order
    only_during: dict[int, int] = field(default_factory=dict)  # spawn points, for one objective

    def is_in_play(self, index: int) -> bool:
        return self.only_during.get(index, self.objective) == self.objective


def open_sites(state: State, kind: Kind) -> list[Site]:
    return [site for site in state.of(Layout).sites if site.kind is kind and not site.locked]


def sites_of_map(state: State) -> list[Site]:
    """Those of teams that are not playing are left out."""
    features = [
        f for f in state.ground.map.features if f.team in state.teams or f.kind not in OWNED
    ]
    state.of(Layout).only_during = {n: f.objective for n, f in enumerate(features) if f.objective}
    return [_site(feature, state.teams) for feature in features]


def lay_out(state: State, resolution: Resolution) -> None:
    for role in Role:  # a ruleset's mistake is told now, and not in mid-match
        fixture(state.rules, role)
    state.of(Scores).points = dict.fromkeys(state.teams, 0)
    layout = state.of(Layout)
    layout.sites = sites_of_map(state)
    for team in state.teams:  # each needs somewhere to return
        if not any(site.kind is Kind.SPAWN and site.team == team for site in layout.sites):
            start = state.tallies[key_for(team, 0)].first.at
            layout.sites.append(Site(Kind.SPAWN, start, 2 * RANGE, "", team, True))
    layout.origins = list(layout.sites)
    _shut_gates(state)
    for index, site in enumerate(layout.sites):
        if site.team and site.kind in (Kind.TURRET, Kind.FERRY):
            role = Role.TURRET if site.kind is Kind.TURRET else Role.CARRIER
            supplied = supply(state, role, site.team, site.at)
            if supplied is None:
                raise InputError(f"with the map's own, a match holds at most {MAX_UNITS} units")
            layout.posts[supplied] = index


def supply(state: State, role: Role, team: int, at: Point) -> Key | None:
    """Adds a turret or a carrier to the team's last seat, which is a bot's if any is."""
    slot = max([key % SLOTS + 1 for key in state.tallies if key // SLOTS == team], default=0)
    gone = [k for k, t in state.tallies.items() if t.first.design.role is Role.TURRET and t.lost_on]
    if len(state.tallies) - len(gone) >= MAX_UNITS or slot >= SLOTS:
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
    unfenced, state.ground = state.ground, behind_gates(state.ground, state.of(Layout).sites)
    for team in state.teams if state.ground is not unfenced else ():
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
