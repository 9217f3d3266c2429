"""Shortest routes over the ground, and the legs that follow one."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import heappop, heappush

from brg_engine.driving import Track, turn_cost
from brg_engine.geometry import (
    RANGE,
    Cell,
    Point,
    advance,
    bearing,
    cell_of,
    center_of,
    distance,
)
from brg_engine.ground import Ground
from brg_engine.types.bounds import MAX_LEGS

_LOOK_AHEAD = 8  # cells of a route that may be cut short by one straight leg
_STRAIGHT, _DIAGONAL = RANGE, 362


class RoutesTo:
    """The cheapest way to one cell from anywhere, worked out only as far as it is asked for."""

    def __init__(self, ground: Ground, goal: Cell) -> None:
        self._ground = ground
        self._goal = goal
        self._costs: dict[Cell, int] = {}
        self._frontier = [(0, goal)] if ground.cost_at(goal) else []

    def route(self, start: Cell, most: int = _LOOK_AHEAD * 2) -> list[Cell] | None:
        """The first cells after `start`; empty at the goal, and None if there is no way."""
        if not self._reach(start):
            return None
        cells: list[Cell] = []
        here = start
        while self._costs[here] and len(cells) < most:
            here = self._next(here)
            cells.append(here)
        return cells

    def _next(self, here: Cell) -> Cell:
        """Ties go to the straightest step, then to the right: no side of the map is favored."""
        to_goal = (self._goal[0] - here[0], self._goal[1] - here[1])

        def rank(cell: Cell) -> tuple[int, int, int]:
            dx, dy = cell[0] - here[0], cell[1] - here[1]
            cost = self._step_cost(here, cell) + self._costs[cell]
            return cost, -dx * to_goal[0] - dy * to_goal[1], dx * to_goal[1] - dy * to_goal[0]

        return min((cell for cell in self._ground.neighbors(here) if cell in self._costs), key=rank)

    def _reach(self, start: Cell) -> bool:
        while start not in self._costs and self._frontier:
            cost, cell = heappop(self._frontier)
            if cell not in self._costs:
                self._costs[cell] = cost
                for other in self._ground.neighbors(cell):
                    if other not in self._costs:
                        heappush(self._frontier, (cost + self._step_cost(other, cell), other))
        return start in self._costs

    def _step_cost(self, start: Cell, end: Cell) -> int:
        length = _STRAIGHT if start[0] == end[0] or start[1] == end[1] else _DIAGONAL
        return length * self._ground.cost_at(end) // 100 + self._ground.climb_cost(start, end)


@lru_cache(maxsize=32)
def routes_to(ground: Ground, goal: Cell) -> RoutesTo:
    return RoutesTo(ground, goal)


def drive_route(track: Track, cells: Sequence[Cell], face: int | None = None) -> None:
    """Follows a route as far as mobility allows, cutting corners, and saving enough to `face`."""
    rules = track.ground.rules
    points = [center_of(cell) for cell in cells]
    while points and len(track.legs) < MAX_LEGS - 2:
        ahead = range(min(len(points), _LOOK_AHEAD) - 1, 0, -1)
        index = next((i for i in ahead if _is_clear(track.ground, track.at, points[: i + 1])), 0)
        goal, points = points[index], points[index + 1 :]
        heading, length = bearing(track.at, goal), distance(track.at, goal)
        keep = 0 if face is None else turn_cost(rules, heading, face)
        if face is not None and turn_cost(rules, track.heading, heading) + keep >= track.mobility:
            return
        track.turn(heading)
        if track.heading != heading or track.drive(length, keep=keep) < length:
            return


def _is_clear(ground: Ground, start: Point, points: Sequence[Point]) -> bool:
    """Whether a straight drive to the last point is open, and on no worse ground than the route."""
    worst = max(ground.cost_at(cell_of(point)) for point in (start, *points))
    heading, length = bearing(start, points[-1]), distance(start, points[-1])
    cell = cell_of(start)
    for covered in range(RANGE // 4, length + 1, RANGE // 4):
        entered = cell_of(advance(start, heading, covered))
        if entered != cell and not (
            ground.can_step(cell, entered) and ground.cost_at(entered) <= worst
        ):
            return False
        cell = entered
    return True
