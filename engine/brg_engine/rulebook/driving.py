"""Where a list of legs takes a unit. Resolution, previews and bots all drive this one Track."""

from collections.abc import Iterable
from typing import Final

from brg_engine.geometry import RANGE, Point, advance, direction, off_the_line, swing
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.power import jump_packs
from brg_engine.types.events import Stop
from brg_engine.types.orders import Fly, Forward, Jump, Leg, Reverse, Turn
from brg_engine.types.units import Role, Unit

_STRIDE: Final = RANGE // 4
_INCH: Final = RANGE // 16
_CARRIER: Final = Role.CARRIER
_MOBILITY: Final = Stop.MOBILITY


def turn_cost(ground: Ground, start: int, end: int) -> int:
    degrees = (end - start) % 360
    return ((degrees if degrees < 180 else 360 - degrees) * ground.turn_rate * RANGE + 3000) // 6000


class Track:
    """A move in the making. Each step does as much as the ground and the mobility left allow.

    `legs` holds what was really done, so following them again ends in the same place.
    """

    def __init__(self, ground: Ground, unit: Unit) -> None:
        self.ground = ground.afloat() if unit.design.role is _CARRIER else ground
        self.at: Point = unit.at
        self.heading = unit.heading
        self.mobility = unit.mobility
        self.packs = 0 if unit.tactic else jump_packs(unit)
        self.rooted = unit.tactic is not None and not ground.rules.tactics[unit.tactic].mobility
        self.path: list[Point] = [self.at]
        self.flights: list[int] = []  # the indexes in `path` that were reached by a jump
        self.legs: list[Leg] = []
        self.stop: Stop | None = None

    def turn(self, heading: int) -> None:
        degrees = swing(self.heading, heading)
        cost = turn_cost(self.ground, 0, degrees)
        if cost > self.mobility:
            most = self.mobility * 60 * 100 // (self.ground.turn_rate * RANGE)
            degrees = most if degrees > 0 else -most
            cost = turn_cost(self.ground, 0, degrees)
            self.stop = self.stop or Stop.MOBILITY
        if degrees:
            self.mobility -= cost
            self.heading = (self.heading + degrees) % 360
            self.legs.append(Turn(self.heading))

    def drive(self, length: int, *, reverse: bool = False, keep: int = 0) -> int:
        """Drives straight, leaving `keep` mobility unspent. Returns the length covered."""
        if self.rooted:
            return 0
        # The engine's hottest loop, so `advance` and `cell_of` are written out.
        ground, (start_x, start_y) = self.ground, self.at
        step_x, step_y = direction(self.heading + 180 if reverse else self.heading)
        half_x, half_y = 32768 - (step_x < 0), 32768 - (step_y < 0)
        effort = ground.reverse_rate if reverse else 1
        x, y, column, row = start_x, start_y, start_x >> 8, start_y >> 8
        rate, left = ground.cost_at((column, row)) * effort, self.mobility - keep
        covered, stride, spent = 0, _STRIDE, False
        while covered < length and stride > 0:
            if stride > length - covered:
                stride = length - covered
            next_x = start_x + ((step_x * (covered + stride) + half_x) >> 16)
            next_y = start_y + ((step_y * (covered + stride) + half_y) >> 16)
            if not (next_x & 255 and next_y & 255) and ground.fair_ties:
                next_x, next_y = off_the_line((start_x, start_y), (next_x, next_y))
            next_rate, cost = rate, 0
            if next_x >> 8 != column or next_y >> 8 != row:
                next_rate, cost = ground.step(column, row, next_x >> 8, next_y >> 8)
                if not next_rate:
                    self.stop = self.stop or (_MOBILITY if spent else Stop.BLOCKED)
                    break
                next_rate *= effort
            cost += (stride * next_rate + 99) // 100
            if cost > left:
                spent = True
                stride -= _INCH
                continue
            left, rate, covered = left - cost, next_rate, covered + stride
            x, y, column, row = next_x, next_y, next_x >> 8, next_y >> 8
            if stride < _STRIDE:
                break
        if spent and self.stop is None:
            self.stop = _MOBILITY
        self.at, self.mobility = (x, y), left + keep
        if covered:
            self.path.append(self.at)
            self.legs.append(Reverse(covered) if reverse else Forward(covered))
        return covered

    def jump(self, heading: int, length: int) -> int:
        """Spends a pack, landing short if need be. With nowhere to land, the pack is kept."""
        if self.packs:
            for flown in range(min(length, self.ground.rules.motion.jump * RANGE), 0, -_STRIDE):
                landing = advance(self.at, heading, flown)
                if self.ground.fair_ties:
                    landing = off_the_line(self.at, landing)
                if self.ground.can_stand(landing):
                    self.packs -= 1
                    self.at = landing
                    self.flights.append(len(self.path))
                    self.path.append(landing)
                    self.legs.append(Jump(heading % 360, flown))
                    return flown
        self.stop = self.stop or Stop.BLOCKED
        return 0


def follow(ground: Ground, unit: Unit, legs: Iterable[Leg]) -> Track:
    """The move that these legs make if no enemy is in the way."""
    track = Track(ground, unit)
    for leg in legs:
        if isinstance(leg, Turn):
            track.turn(leg.heading)
        elif isinstance(leg, Jump):
            track.jump(leg.heading, leg.length)
        elif not isinstance(leg, Fly):
            track.drive(leg.length, reverse=isinstance(leg, Reverse))
    return track
