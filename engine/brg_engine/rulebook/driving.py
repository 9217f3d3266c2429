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
_ROUNDS_UP: Final = 32769  # a place rounds to the next length from less than this short of it
_MOST_DRIVES: Final = 512  # that a Ground remembers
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
        rate = self.ground.turn_rate * RANGE
        cost = ((degrees if degrees > 0 else -degrees) * rate + 3000) // 6000  # and `turn_cost`
        if cost > self.mobility:
            self.stop = self.stop or _MOBILITY
            most = self.mobility * 6000 // rate
            if not most:
                return
            heading = self.heading + most if degrees > 0 else self.heading - most
            cost = turn_cost(self.ground, 0, most)
        self.mobility -= cost
        self.heading = heading = heading % 360
        self.legs.append(Turn(heading))

    def drive(self, length: int, *, reverse: bool = False, keep: int = 0) -> int:
        """Drives straight, leaving `keep` mobility unspent. Returns the length covered."""
        if self.rooted or length <= 0:
            return 0
        ground, start, left = self.ground, self.at, self.mobility - keep
        heading, effort = self.heading, 1
        if reverse:
            heading, effort = heading + 180, ground.reverse_rate
        # A leg is driven when it is planned, and again for each preview, trial and resolution.
        known = ground.drives.get((start, heading, effort, length))
        if known is None or known[1] > left:
            length, cost, stop = _reach(ground, start, heading, effort, length, left)
            self.stop = self.stop or stop
            if not length:
                return 0
            at = advance(start, heading, length)
            if not (at[0] & 255 and at[1] & 255) and ground.fair_ties:
                at = off_the_line(start, at)
            if len(ground.drives) >= _MOST_DRIVES:
                ground.drives.clear()
            ground.drives[start, heading, effort, length] = at, cost
        else:
            at, cost = known
        self.at = at
        self.mobility -= cost
        self.path.append(at)
        self.legs.append(Reverse(length) if reverse else Forward(length))
        return length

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


def _reach(
    ground: Ground, start: Point, heading: int, effort: int, length: int, mobility: int
) -> tuple[int, int, Stop | None]:
    """How much of a straight drive can be done, what that costs, and what stops the rest.

    It goes by strides, each paid for at the rate of the cell that it ends in. The last is shortened
    an inch at a time until it can be paid for. This is the engine's hottest loop.
    """
    (x, y), (step_x, step_y) = start, direction(heading)
    column, row = x >> 8, y >> 8
    # The most that it can go across and down within this cell, in the units of `direction`.
    # With fair ties, a unit that is on the line ahead has not crossed it.
    if step_x > 0:
        right, room_x = 1, RANGE + ground.fair_ties - (x & 255)
    else:
        right, room_x, step_x = -1, (x & 255) + 1, -step_x
    if step_y > 0:
        down, room_y = 1, RANGE + ground.fair_ties - (y & 255)
    else:
        down, room_y, step_y = -1, (y & 255) + 1, -step_y
    room_x, room_y = room_x * 65536 - _ROUNDS_UP, room_y * 65536 - _ROUNDS_UP
    stride_x, stride_y = step_x * _STRIDE or 1, step_y * _STRIDE or 1
    stays_x, stays_y = room_x // stride_x, room_y // stride_y  # for so many strides
    rate = ground.cost_at((column, row)) * effort
    toll, strides, taken, left = (_STRIDE * rate + 99) // 100, length // _STRIDE, 0, mobility

    while (stays := stays_x if stays_x < stays_y else stays_y) < strides:  # a cell at a time
        to_column = column + right if stays == stays_x else column
        to_row = row + down if stays == stays_y else row
        next_rate, climb = ground.step(column, row, to_column, to_row)
        next_toll = (_STRIDE * next_rate * effort + 99) // 100
        cost = (stays - taken) * toll + next_toll + climb
        if cost > left or not next_rate:
            strides = stays
            break
        left, taken, toll = left - cost, stays + 1, next_toll
        rate = next_rate * effort
        if stays == stays_x:
            column, room_x = to_column, room_x + _CELL
            stays_x = room_x // stride_x
        if stays == stays_y:
            row, room_y = to_row, room_y + _CELL
            stays_y = room_y // stride_y
    if (strides - taken) * toll > left:
        strides = taken + left // toll if left > 0 else taken
    covered, left = strides * _STRIDE, left - (strides - taken) * toll

    stride = length - covered if length - covered < _STRIDE else _STRIDE
    stop: Stop | None = None
    while stride > 0:
        ahead, cost = covered + stride, (stride * rate + 99) // 100
        if ahead * step_x > room_x or ahead * step_y > room_y:
            to_column = column + right if ahead * step_x > room_x else column
            to_row = row + down if ahead * step_y > room_y else row
            next_rate, climb = ground.step(column, row, to_column, to_row)
            if not next_rate:
                return covered, mobility - left, stop or _BLOCKED
            cost = (stride * next_rate * effort + 99) // 100 + climb
        if cost <= left:
            return ahead, mobility - left + cost, stop
        stride, stop = stride - _INCH, _MOBILITY
    return covered, mobility - left, stop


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
