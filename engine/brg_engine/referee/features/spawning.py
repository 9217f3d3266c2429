"""Destroyed units' return, rally orders, and pings."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from brg_engine.geometry import Point, bearing, distance
from brg_engine.referee.features.layout import Layout, free_place
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.rulebook.designs import new_unit
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.units import Role

_MOST_PINGS = 4  # that a team has at once


@dataclass
class Returns:
    due: dict[Key, tuple[int, Point]] = field(default_factory=dict)  # the turn, and where it fell
    rallies: dict[int, dict[int, Point]] = field(default_factory=dict)  # by team, the latest last
    pings: dict[int, list[tuple[int, Point]]] = field(default_factory=dict)  # each with its turn


def note_signals(state: State, resolution: Resolution) -> None:
    """If teammates' rallies cross, the first seat's stands, and people sit before bots."""
    returns = state.of(Returns)
    for seat in sorted(resolution.signals, reverse=True):
        team, orders = state.setup.seats[seat].team, resolution.signals[seat]
        rallies = returns.rallies.setdefault(team, {})
        for rally in orders.rallies:
            for index in spawn_points(state, team):
                if state.of(Layout).sites[index].at == rally.spawn:
                    rallies.pop(index, None)
                    if rally.to is not None:
                        rallies[index] = state.ground.onto_map(rally.to)
        if orders.ping is not None:
            pings = [*returns.pings.get(team, []), (state.turn, state.ground.onto_map(orders.ping))]
            returns.pings[team] = pings[-_MOST_PINGS:]


def note_losses(state: State, resolution: Resolution) -> None:
    for key, at in resolution.wrecks.items():
        send_back(state, key, at)


def return_units(state: State, resolution: Resolution) -> None:
    returns = state.of(Returns)
    for key, (turn, fell) in sorted(returns.due.items()):
        if turn <= state.turn:
            del returns.due[key]
            first = state.tallies[key].first
            near, rally = (
                (first.at, None) if first.design.role else _spawn(state, first.team, fell, first.at)
            )
            at = free_place(state, near, first.team)
            heading = bearing(at, rally or state.ground.middle)
            unit = new_unit(
                state.rules, first.design, first.id, first.team, first.seat, at, heading
            )
            state.enlist(key, replace(unit, entered=state.turn, rally=rally))
            resolution.news.append((unit.team, News(Happening.RETURNED, unit.id, at=at)))


def send_back(state: State, key: Key, fell: Point) -> None:
    if state.tallies[key].first.design.role is not Role.TURRET:
        state.of(Returns).due[key] = (state.turn + state.rules.objectives.returns, fell)


def spawn_points(state: State, team: int) -> list[int]:
    layout = state.of(Layout)
    return [
        index
        for index, site in enumerate(layout.sites)
        if site.kind is Kind.SPAWN and site.team == team and layout.is_in_play(index)
    ]


def _spawn(state: State, team: int, fell: Point, start: Point) -> tuple[Point, Point | None]:
    """The spawn point that was rallied last or else is nearest, and where it sends a unit."""
    sites, own = state.of(Layout).sites, spawn_points(state, team)
    rallies = state.of(Returns).rallies.get(team, {})
    if rallied := [index for index in rallies if index in own]:
        return sites[rallied[-1]].at, rallies[rallied[-1]]
    places = [sites[index].at for index in own]
    return min(
        places, key=lambda at: (distance(at, fell), distance(at, start)), default=start
    ), None
