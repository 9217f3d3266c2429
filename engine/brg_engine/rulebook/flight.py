"""Where an order takes an Aero, and how near it passes. Previews and bots call these too."""

from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, advance, bearing, between, divide, swing
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.power import energy_after_move
from brg_engine.types.bounds import MOMENTS
from brg_engine.types.events import Stop
from brg_engine.types.orders import Fly
from brg_engine.types.rules import Rules
from brg_engine.types.units import Unit

Spot = tuple[int, int, int]  # a place and an altitude
Run = tuple[Spot, ...]

GROUND_LEVEL = 1  # the altitude of an Aero that has stalled into the ground
_TURN_BACK = 45  # the least degrees a turn outside the airspace, whatever the ruleset


class Flight(NamedTuple):
    leg: Fly  # what was really flown
    run: Run
    heading: int
    effort: int  # the part of its top speed that it used
    stop: Stop | None

    @property
    def at(self) -> Point:
        return self.run[-1][:2]


class Pass(NamedTuple):
    """The moment at which two units are nearest."""

    apart: int  # slant range
    one: Point
    other: Point
    piece: int  # of the flight path, from 0


def speed_limits(rules: Rules, unit: Unit, climb: int = 0) -> tuple[int, int]:
    """The least and the most for this turn. An Aero that is short of power coasts down."""
    flight = rules.flight
    change = flight.acceleration * RANGE
    least = max(RANGE, unit.moved - change)
    most = min(unit.moved + change, unit.mobility - max(0, climb) * flight.climb_cost)
    return least, max(least, most)


def climb_limits(rules: Rules, unit: Unit) -> tuple[int, int]:
    flight = rules.flight
    deepest = max(-flight.dive * RANGE, min(0, flight.floor * RANGE - unit.altitude))
    return deepest, max(0, min(flight.climb * RANGE, flight.ceiling * RANGE - unit.altitude))


def sharpest_turn(rules: Rules, speed: int) -> int:
    return min(180, rules.flight.turn * RANGE // speed)


def in_airspace(ground: Ground, at: Point) -> bool:
    margin = ground.rules.flight.airspace
    return (
        -margin * RANGE <= at[0] <= (ground.width + margin) * RANGE
        and -margin * RANGE <= at[1] <= (ground.height + margin) * RANGE
    )


def fly(ground: Ground, unit: Unit, leg: Fly | None = None) -> Flight:
    """Does as much of the leg as the Aero can. With none, it flies straight and level."""
    rules, leg = ground.rules, leg or Fly(unit.moved)
    climb = _within(leg.climb, *climb_limits(rules, unit))
    speed = _within(leg.speed, *speed_limits(rules, unit, climb))
    turn, stop = leg.turn, None
    if not (inside := in_airspace(ground, unit.at)):
        turn, stop = swing(unit.heading, bearing(unit.at, ground.middle)), Stop.AIRSPACE
    if speed < rules.flight.stall_speed * RANGE:
        climb = max(-rules.flight.stall_drop * RANGE, GROUND_LEVEL - unit.altitude)
        stop = Stop.STALL
    sharpest = max(sharpest_turn(rules, speed), 0 if inside else _TURN_BACK)
    turn = _within(turn, -sharpest, sharpest)

    at, altitude = unit.at, unit.altitude
    run = [(*at, altitude)]
    for moment in range(1, MOMENTS + 1):
        heading = unit.heading + divide(turn * (2 * moment - 1), 2 * MOMENTS)
        at = advance(at, heading, speed * moment // MOMENTS - speed * (moment - 1) // MOMENTS)
        run.append((*at, altitude + divide(climb * moment, MOMENTS)))
    effort = speed + max(0, climb) * rules.flight.climb_cost
    return Flight(Fly(speed, turn, climb), tuple(run), (unit.heading + turn) % 360, effort, stop)


def flown(rules: Rules, unit: Unit, flight: Flight) -> Unit:
    """The Aero as it would be in the fire phase."""
    energy = energy_after_move(unit, flight.effort, rules)
    heading, speed = flight.heading, flight.leg.speed
    return replace(unit, at=flight.at, heading=heading, moved=speed, run=flight.run, energy=energy)


def closest_pass(one_at: Point, one_run: Run, other_at: Point, other_run: Run) -> Pass:
    """Two Aeros are compared moment by moment. A unit with no run stands at its place."""
    ones, others = _moments(one_at, one_run), _moments(other_at, other_run)
    gaps = [(b[0] - a[0], b[1] - a[1], b[2] - a[2]) for a, b in zip(ones, others, strict=True)]
    best = (-1, 0, 0, 1)
    for piece, ((x, y, z), end) in enumerate(pairwise(gaps)):
        dx, dy, dz = end[0] - x, end[1] - y, end[2] - z
        whole = dx * dx + dy * dy + dz * dz or 1
        toward = -(x * dx + y * dy + z * dz)
        part = _within(toward, 0, whole)
        square = x * x + y * y + z * z - part * (2 * toward - part) // whole
        if best[0] < 0 or square < best[0]:
            best = (square, piece, part, whole)
    square, piece, part, whole = best

    def place(run: Run) -> Point:
        return between(run[piece][:2], run[piece + 1][:2], part, whole)

    return Pass(isqrt(square), place(ones), place(others), piece)


def pose(at: Point, heading: int, run: Run, piece: int) -> tuple[Point, int]:
    """Where a unit was, and which way it pointed, as it began that piece of its run."""
    if len(run) <= MOMENTS:
        return at, heading
    return run[piece][:2], bearing(run[piece][:2], run[piece + 1][:2])


def _moments(at: Point, run: Run) -> Run:
    if len(run) > MOMENTS:
        return run
    return (run[-1] if run else (*at, 0),) * (MOMENTS + 1)


def _within(value: int, least: int, most: int) -> int:
    return max(least, min(most, value))
