"""The stages of the motion phase."""

from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, between, distance, squared
from brg_engine.referee.state import SLOTS, Key, Resolution, State, Travel
from brg_engine.rulebook.driving import Track, follow
from brg_engine.rulebook.flight import fly
from brg_engine.rulebook.power import energy_after_move, mobility_with
from brg_engine.types.events import Stop
from brg_engine.types.orders import Fly
from brg_engine.types.rules import JUMP_PACK
from brg_engine.types.units import Hardpoint, Unit

_MOMENTS: Final = 16  # a move is checked for contact this many times


def plan_paths(state: State, resolution: Resolution) -> None:
    for key, unit in state.units.items():
        legs = resolution.orders[key].legs if key in resolution.orders else ()
        if unit.run:
            leg = next((leg for leg in legs if isinstance(leg, Fly)), None)
            flight = resolution.flights[key] = fly(state.ground, unit, leg)
            resolution.travels[key] = Travel([spot[:2] for spot in flight.run], 0, flight.stop)
        else:
            track = resolution.tracks[key] = follow(state.ground, unit, legs)
            resolution.travels[key] = Travel(track.path, len(track.flights), track.stop)


def halt_at_contact(state: State, resolution: Resolution) -> None:
    """Two enemies that would drive within a range of each other both stop just short."""
    gap = state.rules.motion.halt * RANGE
    pairs = _may_meet(resolution.tracks, gap)
    if not pairs:
        return
    timelines = {
        key: _timeline(resolution.tracks[key]) for key in {key for p in pairs for key in p}
    }
    halted: dict[Key, int] = {}

    def place(key: Key, moment: int) -> Point:
        return timelines[key][min(moment, halted.get(key, moment))][0]

    def collide(a: Key, b: Key, moment: int) -> bool:
        one, other = place(a, moment), place(b, moment)
        return squared(one, other) < gap * gap and distance(one, other) < distance(
            place(a, moment - 1), place(b, moment - 1)
        )

    for moment in range(1, _MOMENTS + 1):
        # A unit that stops may be in the way of a third, so look again until nobody else stops.
        while stopping := [
            key for a, b in pairs if collide(a, b, moment) for key in (a, b) if key not in halted
        ]:
            for key in stopping:
                halted[key] = moment - 1
    if not halted:
        return

    ends = {
        key: place(key, _MOMENTS) if key in timelines else t.at
        for key, t in resolution.tracks.items()
    }
    for key, moment in halted.items():
        enemies = [end for other, end in ends.items() if other // SLOTS != key // SLOTS]
        travel = _cut_short(state, resolution.tracks[key], timelines[key][: moment + 2], enemies)
        if travel.path[-1] != resolution.tracks[key].at:
            resolution.travels[key] = travel


def _may_meet(tracks: dict[Key, Track], gap: int) -> list[tuple[Key, Key]]:
    """The pairs of enemies whose paths' bounding boxes come within the gap of each other."""
    boxes = []
    for key, track in tracks.items():
        left, top = right, bottom = track.at
        for x, y in track.path:
            left, right = (x if x < left else left), (x if x > right else right)
            top, bottom = (y if y < top else top), (y if y > bottom else bottom)
        boxes.append((left, right + gap, top, bottom + gap, key))
    boxes.sort()
    pairs = []
    for index, (_, right, top, bottom, key) in enumerate(boxes):
        for other_left, _, other_top, other_bottom, other in boxes[index + 1 :]:
            if other_left > right:
                break
            if key // SLOTS != other // SLOTS and other_top <= bottom and top <= other_bottom:
                pairs.append((key, other))
    return pairs


def move(state: State, resolution: Resolution) -> None:
    """A unit that was stopped short still turns to its final heading. Then it recharges."""
    rules = state.rules
    for key, unit in state.units.items():
        travel, order = resolution.travels[key], resolution.orders.get(key)
        if flight := resolution.flights.get(key):
            heading, moved, spent, run = flight.heading, flight.leg.speed, flight.effort, flight.run
        else:
            track, run = resolution.tracks[key], ()
            heading, moved = track.heading, distance(unit.at, travel.path[-1])
            spent = unit.mobility - track.mobility
        energy = energy_after_move(unit, spent, rules)
        state.units[key] = replace(
            unit,
            at=travel.path[-1],
            heading=heading,
            moved=moved,
            run=run,
            hardpoints=_hardpoints(unit, travel.jumps, order.loads if order else None),
            energy=energy,
            mobility=mobility_with(unit, energy, unit.mass, rules),
        )


def _cut_short(
    state: State, track: Track, timeline: list[tuple[Point, int]], enemies: list[Point]
) -> Travel:
    """The move up to the timeline's last moment, which is the one that came too near."""
    ground = track.ground
    # The line between two strides can clip the corner of a building.
    clear = (step for step in reversed(timeline[:-1]) if ground.can_stand(step[0]))
    at, passed = next(clear, timeline[0])  # a turret may stand on a gate
    path = [*track.path[:passed], at]
    jumps = sum(index < passed for index in track.flights)
    if flight := next((index for index in track.flights if passed <= index < timeline[-1][1]), 0):
        gap = state.rules.motion.halt * RANGE
        for part in range(_MOMENTS * 2, 0, -1):  # it lands as far along as is clear
            landing = between(track.path[flight - 1], track.path[flight], part, _MOMENTS * 2)
            if ground.can_stand(landing) and all(distance(landing, e) >= gap for e in enemies):
                return Travel([*track.path[:flight], landing], jumps + 1, Stop.CONTACT)
    return Travel(path, jumps, Stop.CONTACT)


def _timeline(track: Track) -> list[tuple[Point, int]]:
    """Where the unit is at each moment, and how many points of its path lie behind it.

    Driving is spread evenly over the phase. A jump takes no time, so it passes over enemies.
    """
    path = track.path
    lengths = [
        0 if index in track.flights else distance(path[index - 1], path[index])
        for index in range(1, len(path))
    ]
    if not lengths:
        return [(path[0], 1)] * (_MOMENTS + 1)
    timeline, total = [(path[0], 1)], sum(lengths)
    for moment in range(1, _MOMENTS + 1):
        left, passed = total * moment // _MOMENTS, 1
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
