"""The stages of the motion phase."""

from itertools import combinations, pairwise

from msgspec.structs import replace

from brg_engine.driving import Track, follow
from brg_engine.flight import fly
from brg_engine.geometry import RANGE, Point, between, distance
from brg_engine.power import energy_after_move, rated
from brg_engine.referee.state import Key, Resolution, State, Travel
from brg_engine.types.events import Stop
from brg_engine.types.orders import Fly
from brg_engine.types.rules import JUMP_PACK
from brg_engine.types.units import Hardpoint, Unit

_MOMENTS = 16  # a move is checked for contact this many times


def plan_paths(state: State, now: Resolution) -> None:
    for key, unit in state.units.items():
        legs = now.orders[key].legs if key in now.orders else ()
        if unit.design.flies:
            leg = next((leg for leg in legs if isinstance(leg, Fly)), None)
            flight = now.flights[key] = fly(state.ground, unit, leg)
            now.travels[key] = Travel([spot[:2] for spot in flight.run], 0, flight.stop)
        else:
            track = now.tracks[key] = follow(state.ground, unit, legs)
            now.travels[key] = Travel(track.path, len(track.flights), track.stop)


def halt_at_contact(state: State, now: Resolution) -> None:
    """Two enemies that would drive within a range of each other both stop just short."""
    gap = state.rules.motion.halt * RANGE
    spans = {key: _span(track.path) for key, track in now.tracks.items()}
    pairs = [
        (a, b)
        for a, b in combinations(now.tracks, 2)
        if a[0] != b[0]
        and distance(state.units[a].at, state.units[b].at) < spans[a] + spans[b] + gap
    ]
    timelines = {key: _timeline(now.tracks[key]) for key in {key for p in pairs for key in p}}
    halted: dict[Key, int] = {}

    def place(key: Key, moment: int) -> Point:
        return timelines[key][min(moment, halted.get(key, moment))][0]

    def collide(a: Key, b: Key, moment: int) -> bool:
        apart = distance(place(a, moment), place(b, moment))
        return apart < gap and apart < distance(place(a, moment - 1), place(b, moment - 1))

    for moment in range(1, _MOMENTS + 1):
        # A unit that stops may be in the way of a third, so look again until nobody else stops.
        while stopping := {k for p in pairs if collide(*p, moment) for k in p} - halted.keys():
            halted.update(dict.fromkeys(stopping, moment - 1))

    ends = {key: place(key, _MOMENTS) for key in timelines}
    for key, moment in halted.items():
        enemies = [end for other, end in ends.items() if other[0] != key[0]]
        travel = _cut_short(state, now.tracks[key], timelines[key][: moment + 2], enemies)
        if travel.path[-1] != now.tracks[key].at:
            now.travels[key] = travel


def move(state: State, now: Resolution) -> None:
    """A unit that was stopped short still turns to its final heading."""
    for key, unit in state.units.items():
        travel, order = now.travels[key], now.orders.get(key)
        at = travel.path[-1]
        flight = now.flights.get(key)
        state.units[key] = replace(
            unit,
            at=at,
            heading=flight.heading if flight else now.tracks[key].heading,
            moved=flight.leg.speed if flight else distance(unit.at, at),
            run=flight.run if flight else (),
            hardpoints=_hardpoints(unit, travel.jumps, order.loads if order else None),
        )


def recharge(state: State, now: Resolution) -> None:
    for key, unit in state.units.items():
        flight = now.flights.get(key)
        spent = flight.effort if flight else unit.mobility - now.tracks[key].mobility
        energy = energy_after_move(unit, spent, state.rules)
        state.units[key] = rated(replace(unit, energy=energy), state.rules)


def _cut_short(
    state: State, track: Track, timeline: list[tuple[Point, int]], enemies: list[Point]
) -> Travel:
    """The move up to the timeline's last moment, which is the one that came too near."""
    ground = state.ground
    # The line between two strides can clip the corner of a building.
    at, passed = next(step for step in reversed(timeline[:-1]) if ground.can_stand(step[0]))
    path = [*track.path[:passed], at]
    jumps = sum(index < passed for index in track.flights)
    if flight := next((index for index in track.flights if passed <= index < timeline[-1][1]), 0):
        gap = state.rules.motion.halt * RANGE
        for part in range(_MOMENTS * 2, 0, -1):  # it lands as far along as is clear
            landing = between(track.path[flight - 1], track.path[flight], part, _MOMENTS * 2)
            if ground.can_stand(landing) and all(distance(landing, e) >= gap for e in enemies):
                return Travel([*track.path[:flight], landing], jumps + 1, Stop.CONTACT)
    return Travel(path, jumps, Stop.CONTACT)


def _span(path: list[Point]) -> int:
    return sum(distance(a, b) + 1 for a, b in pairwise(path))


def _timeline(track: Track) -> list[tuple[Point, int]]:
    """Where the unit is at each moment, and how many points of its path lie behind it.

    Driving is spread evenly over the phase. A jump takes no time, so it passes over enemies.
    """
    path = track.path
    lengths = [
        0 if index in track.flights else distance(path[index - 1], path[index])
        for index in range(1, len(path))
    ]
    timeline = [(path[0], 1)]
    for moment in range(1, _MOMENTS + 1):
        left, passed = sum(lengths) * moment // _MOMENTS, 1
        while passed < len(path) and lengths[passed - 1] <= left:
            left -= lengths[passed - 1]
            passed += 1
        at = path[passed - 1]
        if passed < len(path):
            at = between(at, path[passed], left, lengths[passed - 1])
        timeline.append((at, passed))
    return timeline


def _hardpoints(unit: Unit, jumps: int, loads: tuple[str, ...] | None) -> tuple[Hardpoint, ...]:
    if not jumps and loads is None:
        return unit.hardpoints
    hardpoints = []
    for index, hardpoint in enumerate(unit.hardpoints):
        if jumps and hardpoint.load == JUMP_PACK:
            hardpoint, jumps = replace(hardpoint, load=None), jumps - 1
        hardpoints.append(replace(hardpoint, next_load=loads[index]) if loads else hardpoint)
    return tuple(hardpoints)
