"""The stages of the motion phase."""

from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, between, distance
from brg_engine.referee.ledgers import Travel
from brg_engine.referee.state import SLOTS, Key, Resolution, State
from brg_engine.rulebook.driving import Track, follow
from brg_engine.rulebook.flight import fly
from brg_engine.rulebook.power import energy_after_move, mobility_with
from brg_engine.types.events import Stop
from brg_engine.types.orders import Fly
from brg_engine.types.rules import JUMP_PACK
from brg_engine.types.units import Hardpoint, Unit

_MOMENTS: Final = 16  # a move is checked for contact this many times
_ROUNDING: Final = RANGE // 4  # more than it can ever add to two moves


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
    courses: dict[Key, _Course] = {}
    # A pair is looked at only from the first moment by which it could have closed the gap.
    due: dict[int, list[tuple[_Course, _Course]]] = {}

    def look_ahead(one: _Course, other: _Course, moment: int) -> None:
        room = distance(one.place(moment), other.place(moment)) - gap - one.leaps - other.leaps
        moment += 1
        if room > _ROUNDING:
            moment += (room - _ROUNDING) * _MOMENTS // (one.length + other.length + 1)
        if moment <= _MOMENTS and (one.is_moving or other.is_moving):
            due.setdefault(moment, []).append((one, other))

    for pair in pairs:
        for key in pair:
            if key not in courses:
                courses[key] = _Course(resolution.tracks[key])
        look_ahead(courses[pair[0]], courses[pair[1]], 0)
    while due:
        moment = min(due)
        near = due.pop(moment)
        while _halt(near, moment, gap):
            pass  # a unit that stops may be in the way of a third
        for one, other in near:
            look_ahead(one, other, moment)

    halted = [key for key, course in courses.items() if course.last < _MOMENTS]
    if not halted:
        return
    ends = {key: track.at for key, track in resolution.tracks.items()}
    ends.update({key: courses[key].place(_MOMENTS) for key in halted})
    for key in halted:
        enemies = [end for other, end in ends.items() if other // SLOTS != key // SLOTS]
        travel = _cut_short(state, courses[key], enemies)
        if travel.path[-1] != resolution.tracks[key].at:
            resolution.travels[key] = travel


class _Course:
    """A track in time. Driving is spread evenly over the phase, and a jump takes no time."""

    def __init__(self, track: Track) -> None:
        self.track = track
        self.lengths: list[int] = []  # driven to each point of the path, from the one before
        self.length = self.leaps = 0
        for index in range(1, len(track.path)):
            apart = distance(track.path[index - 1], track.path[index])
            if index in track.flights:
                self.leaps, apart = self.leaps + apart, 0
            self.lengths.append(apart)
            self.length += apart
        self.is_moving = len(track.path) > 1
        self.last = _MOMENTS  # the moment at which it halts
        self._places = {0: track.path[0]}

    def place(self, moment: int) -> Point:
        if moment > self.last:
            moment = self.last
        if moment not in self._places:
            self._places[moment] = self.progress(moment)[0]
        return self._places[moment]

    def progress(self, moment: int) -> tuple[Point, int]:
        """Where it would be if nothing halted it, and how many points of its path lie behind."""
        path, left, passed = self.track.path, self.length * moment // _MOMENTS, 1
        for length in self.lengths if moment else []:
            if length > left:
                return between(path[passed - 1], path[passed], left, length), passed
            left, passed = left - length, passed + 1
        return path[passed - 1], passed


def _halt(pairs: list[tuple[_Course, _Course]], moment: int, gap: int) -> bool:
    """Halts those that are closing and too near at this moment. Returns whether any were."""
    stopping = []
    for one, other in pairs:
        apart = distance(one.place(moment), other.place(moment))
        if apart < gap and apart < distance(one.place(moment - 1), other.place(moment - 1)):
            stopping += [course for course in (one, other) if course.last == _MOMENTS]
    for course in stopping:
        course.last, course.is_moving = moment - 1, False
    return bool(stopping)


def _may_meet(tracks: dict[Key, Track], gap: int) -> list[tuple[Key, Key]]:
    """The pairs of enemies whose paths' bounding boxes come within the gap of each other."""
    boxes = []
    for key, track in tracks.items():
        left, top = right, bottom = track.at
        for x, y in track.path[:-1]:
            if x < left:
                left = x
            elif x > right:
                right = x
            if y < top:
                top = y
            elif y > bottom:
                bottom = y
        boxes.append((left, right + gap, top, bottom + gap, key // SLOTS, key))
    boxes.sort()
    pairs = []
    for index, (_, right, top, bottom, team, key) in enumerate(boxes, 1):
        for other_left, _, other_top, other_bottom, other_team, other in boxes[index:]:
            if other_left > right:
                break
            if team != other_team and other_top <= bottom and top <= other_bottom:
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
        loads = order.loads if order else None
        if travel.jumps or loads is not None:
            unit = replace(unit, hardpoints=_hardpoints(unit, travel.jumps, loads))
        state.units[key] = replace(
            unit,
            at=travel.path[-1],
            heading=heading,
            moved=moved,
            run=run,
            energy=energy,
            mobility=mobility_with(unit, energy, unit.mass, rules),
        )


def _cut_short(state: State, course: _Course, enemies: list[Point]) -> Travel:
    """The move up to the moment before the one that came too near."""
    track = course.track
    ground = track.ground
    # The line between two strides can clip the corner of a building.
    for moment in range(course.last, -1, -1):  # to the start, since a turret may stand on a gate
        at, passed = course.progress(moment)
        if ground.can_stand(at):
            break
    path = [*track.path[:passed], at]
    jumps = sum(index < passed for index in track.flights)
    too_near = course.progress(course.last + 1)[1]
    if flight := next((index for index in track.flights if passed <= index < too_near), 0):
        gap = state.rules.motion.halt * RANGE
        for part in range(_MOMENTS * 2, 0, -1):  # it lands as far along as is clear
            landing = between(track.path[flight - 1], track.path[flight], part, _MOMENTS * 2)
            if ground.can_stand(landing) and all(distance(landing, e) >= gap for e in enemies):
                return Travel([*track.path[:flight], landing], jumps + 1, Stop.CONTACT)
    return Travel(path, jumps, Stop.CONTACT)


def _hardpoints(unit: Unit, jumps: int, loads: tuple[str, ...] | None) -> tuple[Hardpoint, ...]:
    hardpoints = []
    for index, hardpoint in enumerate(unit.hardpoints):
        if jumps and hardpoint.load == JUMP_PACK:
            hardpoint, jumps = replace(hardpoint, load=None), jumps - 1
        hardpoints.append(replace(hardpoint, next_load=loads[index]) if loads else hardpoint)
    return tuple(hardpoints)
