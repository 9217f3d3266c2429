"""Destroyed units' return, rally orders, and pings."""

from msgspec.structs import replace

from brg_engine.designs import new_unit
from brg_engine.geometry import Point, bearing, distance
from brg_engine.referee.objectives.layout import free_place
from brg_engine.referee.state import Key, Resolution, State
from brg_engine.types.events import Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.units import Role

_MOST_PINGS = 4  # that a team has at once


def note_signals(state: State, now: Resolution) -> None:
    """If teammates' rallies cross, the first seat's stands, and people sit before bots."""
    stakes = state.stakes
    for seat in sorted(now.signals, reverse=True):
        team, orders = state.setup.seats[seat].team, now.signals[seat]
        rallies = stakes.rallies.setdefault(team, {})
        for rally in orders.rallies:
            for index in spawn_points(state, team):
                if stakes.sites[index].at == rally.spawn:
                    rallies.pop(index, None)
                    if rally.to is not None:
                        rallies[index] = state.ground.onto_map(rally.to)
        if orders.ping is not None:
            pings = [*stakes.pings.get(team, []), (state.turn, state.ground.onto_map(orders.ping))]
            stakes.pings[team] = pings[-_MOST_PINGS:]


def return_units(state: State, now: Resolution) -> None:
    stakes = state.stakes
    for key, at in now.wrecks.items():
        send_back(state, key, at)
    for key, (turn, fell) in sorted(stakes.returning.items()):
        if turn <= state.turn:
            del stakes.returning[key]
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
            now.news.append((unit.team, News(Happening.RETURNED, unit.id, at=at)))


def send_back(state: State, key: Key, fell: Point) -> None:
    if state.tallies[key].first.design.role is not Role.TURRET:
        state.stakes.returning[key] = (state.turn + state.rules.objectives.returns, fell)


def spawn_points(state: State, team: int) -> list[int]:
    stakes = state.stakes
    return [
        index
        for index, site in enumerate(stakes.sites)
        if site.kind is Kind.SPAWN
        and site.team == team
        and stakes.stages.get(index, stakes.objective) == stakes.objective
    ]


def _spawn(state: State, team: int, fell: Point, start: Point) -> tuple[Point, Point | None]:
    """The spawn point that was rallied last or else is nearest, and where it sends a unit."""
    sites, own = state.stakes.sites, spawn_points(state, team)
    rallies = state.stakes.rallies.get(team, {})
    if rallied := [index for index in rallies if index in own]:
        return sites[rallied[-1]].at, rallies[rallied[-1]]
    places = [sites[index].at for index in own]
    return min(
        places, key=lambda at: (distance(at, fell), distance(at, start)), default=start
    ), None
