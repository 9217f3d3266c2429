"""Shortest routes over the ground, and the legs that follow one."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import heappop, heappush
from typing import Final

from brg_auto.skills.steering import Steering
from brg_engine.geometry import (
    DIAGONAL,
    RANGE,
    Cell,
    Point,
    bearing,
    cell_of,
    center_of,
    direction,
    distance,
)
from brg_engine.rulebook.driving import Track, turn_cost
from brg_engine.rulebook.ground import Ground
from brg_engine.types.bounds import MAX_LEGS
from brg_engine.types.units import Unit

_LOOK_AHEAD = 8  # cells of a route that may be cut short by one straight leg
_UNREACHED: Final = 2**40
_INDEX_BITS: Final = 16
_STUDIED_CELLS: Final = 10_000


class RoutesTo:
    """The cheapest way to one cell from anywhere, worked out only as far as it is asked for."""

    def __init__(self, ground: Ground, goal: Cell) -> None:
        self._ground = ground
        self._goal = goal
        self._ways = ways_in(ground)
        self._costs = [_UNREACHED] * len(ground.costs)  # final for those below the frontier's least
        self._frontier: list[int] = []  # each a cost and an index, packed into one number
        self._steps: dict[Cell, Cell] = {}  # the next cell, from each that a route has passed
        if ground.cost_at(goal):
            self._costs[self._index(goal)] = 0
            self._frontier.append(self._index(goal))

    def cost(self, start: Cell) -> int | None:
        """The mobility that the way takes, or None if there is none."""
        if not self._ground.holds(start):
            return None
        index, costs, frontier = self._index(start), self._costs, self._frontier
        while frontier and frontier[0] >> _INDEX_BITS <= costs[index]:
            packed = heappop(frontier)
            cost, here = packed >> _INDEX_BITS, packed & (1 << _INDEX_BITS) - 1
            if cost == costs[here]:
                for other, step in self._ways.into(here):
                    if cost + step < costs[other]:
                        costs[other] = cost + step
                        heappush(frontier, cost + step << _INDEX_BITS | other)
        return None if costs[index] == _UNREACHED else costs[index]

    def route(self, start: Cell, most: int = _LOOK_AHEAD * 2) -> list[Cell] | None:
        """The first cells after `start`; empty at the goal, and None if there is no way."""
        if self.cost(start) is None:
            return None
        cells: list[Cell] = []
        here = start
        while here != self._goal and len(cells) < most:
            here = self._steps.get(here) or self._next(here)
            cells.append(here)
        return cells

    def _next(self, here: Cell) -> Cell:
        """Ties go to the straightest step, then to the right: no side of the map is favored."""
        ground, width, start = self._ground, self._ground.width, self._index(here)
        to_x, to_y = self._goal[0] - here[0], self._goal[1] - here[1]
        ranks = []
        for end in ground.ways(start):
            cell = (end % width, end // width)
            dx, dy = cell[0] - here[0], cell[1] - here[1]
            cost = _step_cost(ground, start, end) + self._costs[end]
            ranks.append((cost, -dx * to_x - dy * to_y, dx * to_y - dy * to_x, cell))
        return self._steps.setdefault(here, min(ranks)[-1])

    def _index(self, cell: Cell) -> int:
        return cell[1] * self._ground.width + cell[0]


class WaysIn:
    """For each cell's index, the indexes that lead to it and the cost of each step."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._known: list[tuple[tuple[int, int], ...] | None] = [None] * len(ground.costs)

    def into(self, index: int) -> tuple[tuple[int, int], ...]:
        known = self._known[index]
        if known is None:
            ground, ways = self._ground, []
            levels, sides = (
                ground.levels,
                (index - 1, index + 1, index - ground.width, index + ground.width),
            )
            straight = RANGE * ground.costs[index] // 100
            diagonal = DIAGONAL * ground.costs[index] // 100
            for other in ground.ways(index):
                if levels[other] < levels[index]:
                    ways.append((other, _step_cost(ground, other, index)))
                else:  # what that gives where there is no climb
                    ways.append((other, straight if other in sides else diagonal))
            known = self._known[index] = tuple(ways)
        return known


def _step_cost(ground: Ground, start: int, end: int) -> int:
    """Between the indexes of neighboring cells."""
    apart = end - start if end > start else start - end
    cost = (RANGE if apart == 1 or apart == ground.width else DIAGONAL) * ground.costs[end] // 100
    rise = ground.levels[end] - ground.levels[start]
    return cost + rise * ground.rules.motion.climb * RANGE // 100 if rise > 0 else cost


ways_in = lru_cache(maxsize=16)(WaysIn)
routes_to = lru_cache(maxsize=64)(RoutesTo)


def study(ground: Ground) -> None:
    """Reads the map before the first turn, so that no decision has to wait for that."""
    routes = routes_to(ground, cell_of(ground.middle))
    for start in ground.map.starts:
        routes.cost((start.x, start.y))


def study_all(ground: Ground) -> None:
    """`study` for a bot that routes to anywhere. A very large map is left until it is needed."""
    if len(ground.costs) <= _STUDIED_CELLS:
        ways = ways_in(ground)
        for index, cost in enumerate(ground.costs):
            if cost:
                ways.into(index)


def move_toward(
    track: Track, unit: Unit, route: list[Cell] | None, goal: Point, faced: Point | None
) -> Track:
    """A new track's move along the route, ending toward `faced`. With no route, it steers."""
    if route is None:
        return Steering(track.ground, unit, faced).to(goal)
    drive_route(track, route, None if faced is None else bearing(unit.at, faced))
    if faced is not None and faced != track.at:
        track.turn(bearing(track.at, faced))
    return track


def drive_route(track: Track, cells: Sequence[Cell], face: int | None = None) -> None:
    """Follows a route as far as mobility allows, cutting corners, and saving enough to `face`."""
    ground = track.ground
    points = [center_of(cell) for cell in cells]
    while points and len(track.legs) < MAX_LEGS - 2:
        ahead = range(min(len(points), _LOOK_AHEAD) - 1, 0, -1)
        index = next((i for i in ahead if _is_clear(ground, track.at, points[: i + 1])), 0)
        goal, points = points[index], points[index + 1 :]
        heading, length = bearing(track.at, goal), distance(track.at, goal)
        keep = 0 if face is None else turn_cost(ground, heading, face)
        if face is not None and turn_cost(ground, track.heading, heading) + keep >= track.mobility:
            return
        track.turn(heading)
        if track.heading != heading or track.drive(length, keep=keep) < length:
            return


def _is_clear(ground: Ground, start: Point, points: Sequence[Point]) -> bool:
    """Whether a straight drive to the last point is open, and on no worse ground than the route."""
    (x, y), worst = start, ground.cost_at(cell_of(start))
    for point in points:
        cost = ground.costs[(point[1] >> 8) * ground.width + (point[0] >> 8)]
        worst = cost if cost > worst else worst
    # `advance`, `off_the_line` and `cell_of` are written out.
    step_x, step_y = direction(bearing(start, points[-1]))
    half_x, half_y, column, row = 32768 - (step_x < 0), 32768 - (step_y < 0), x >> 8, y >> 8
    for covered in range(RANGE // 4, distance(start, points[-1]) + 1, RANGE // 4):
        dx, dy = (step_x * covered + half_x) >> 16, (step_y * covered + half_y) >> 16
        to_column, to_row = (x + dx - (dx > 0)) >> 8, (y + dy - (dy > 0)) >> 8
        if to_column != column or to_row != row:
            if not 0 < ground.step(column, row, to_column, to_row)[0] <= worst:
                return False
            column, row = to_column, to_row
    return True
