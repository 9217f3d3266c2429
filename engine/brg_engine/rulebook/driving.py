"""Where a list of legs takes a unit. Resolution, previews and bots all drive this one Track."""

from collections.abc import Iterable
from typing import Final

from brg_engine.geometry import RANGE, Point, advance, direction, off_the_line
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.power import jump_packs
from brg_engine.types.events import Stop
from brg_engine.types.orders import Forward, Jump, Leg, Reverse, Turn
from brg_engine.types.units import Role, Unit

_STRIDE: Final = RANGE // 4
_INCH: Final = RANGE // 16
_CELL: Final = RANGE << 16  # in the units of `direction`
_NEVER: Final = 2**29
_CARRIER: Final = Role.CARRIER
_MOBILITY: Final = Stop.MOBILITY
_BLOCKED: Final = Stop.BLOCKED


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
        self.packs = jump_packs(unit) if unit.hardpoints and not unit.tactic else 0
        self.rooted = unit.tactic is not None and not ground.rules.tactics[unit.tactic].mobility
        self.path: list[Point] = [self.at]
        self.flights: list[int] = []  # the indexes in `path` that were reached by a jump
        self.legs: list[Leg] = []
        self.stop: Stop | None = None

    def turn(self, heading: int) -> None:
        degrees = 180 - (self.heading - heading + 180) % 360  # `swing`, written out
        if not degrees:
            return
        cost = turn_cost(self.ground, 0, degrees)
        if cost > self.mobility:
            most = self.mobility * 60 * 100 // (self.ground.turn_rate * RANGE)
            degrees = most if degrees > 0 else -most
            cost = turn_cost(self.ground, 0, degrees)
            self.stop = self.stop or _MOBILITY
        if degrees:
            self.mobility -= cost
            self.heading = (self.heading + degrees) % 360
            self.legs.append(Turn(self.heading))

    def drive(self, length: int, *, reverse: bool = False, keep: int = 0) -> int:
        """Drives straight, leaving `keep` mobility unspent. Returns the length covered."""
        if self.rooted:
            return 0
        # The engine's hottest loop. It follows the cells, and works out the place only at the end.
        ground, start = self.ground, self.at
        heading, effort = self.heading, 1
        if reverse:
            heading, effort = heading + 180, ground.reverse_rate
        step_x, step_y = direction(heading)
        column, row = start[0] >> 8, start[1] >> 8
        # The ways to the next column and row, and the longest drives that stay short of them.
        gap_x, gap_y, right, down = (start[0] & 255) + 1, (start[1] & 255) + 1, -1, -1
        if step_x > 0:
            gap_x, right = RANGE + 1 + ground.fair_ties - gap_x, 1
        if step_y > 0:
            gap_y, down = RANGE + 1 + ground.fair_ties - gap_y, 1
        gap_x, step_x = gap_x * 65536 - 32769, step_x * right  # less the half that rounding adds
        gap_y, step_y = gap_y * 65536 - 32769, step_y * down
        last_x = gap_x // step_x if step_x else _NEVER
        last_y = gap_y // step_y if step_y else _NEVER
        rate, left = ground.cost_at((column, row)) * effort, self.mobility - keep
        covered, stride, spent = 0, _STRIDE, False
        while stride > 0:
            if not spent:  # whole strides that stay in this cell
                toll, inside = (_STRIDE * rate + 99) // 100, last_x if last_x < last_y else last_y
                inside = (inside if inside < length else length) - _STRIDE
                while covered <= inside and toll <= left:
                    covered += _STRIDE
                    left -= toll
                if stride > length - covered:
                    stride = length - covered
                    if stride <= 0:
                        break
            ahead, next_rate, cost = covered + stride, rate, 0
            to_column = column + right if ahead > last_x else column
            to_row = row + down if ahead > last_y else row
            if to_column != column or to_row != row:
                next_rate, cost = ground.step(column, row, to_column, to_row)
                if not next_rate:
                    self.stop = self.stop or (_MOBILITY if spent else _BLOCKED)
                    break
                next_rate *= effort
            cost += (stride * next_rate + 99) // 100
            if cost > left:
                spent = True
                stride -= _INCH
                continue
            left, rate, covered = left - cost, next_rate, ahead
            if stride < _STRIDE:
                break
            if to_column != column:
                column, gap_x = to_column, gap_x + _CELL
                last_x = gap_x // step_x
            if to_row != row:
                row, gap_y = to_row, gap_y + _CELL
                last_y = gap_y // step_y
        if spent and self.stop is None:
            self.stop = _MOBILITY
        if covered:
            at = advance(start, heading, covered)
            if not (at[0] & 255 and at[1] & 255) and ground.fair_ties:
                at = off_the_line(start, at)
            self.at, self.mobility = at, left + keep
            self.path.append(at)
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
        self.stop = self.stop or _BLOCKED
        return 0


def follow(ground: Ground, unit: Unit, legs: Iterable[Leg]) -> Track:
    """The move that these legs make if no enemy is in the way."""
    track = Track(ground, unit)
    for leg in legs:
        if type(leg) is Turn:  # `isinstance` is slow to refuse a Struct
            track.turn(leg.heading)
        elif type(leg) is Forward:
            track.drive(leg.length)
        elif type(leg) is Reverse:
            track.drive(leg.length, reverse=True)
        elif type(leg) is Jump:
            track.jump(leg.heading, leg.length)
    return track
