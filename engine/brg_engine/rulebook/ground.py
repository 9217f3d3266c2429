"""A map under a ruleset, laid out for quick questions about driving and sight."""

import threading
from array import array
from collections import deque
from typing import Final

from brg_engine.editions import FAIR_TIES, LATEST
from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of, distance
from brg_engine.types.maps import Map, Terrain
from brg_engine.types.rules import Rules
from brg_engine.types.views import Briefing

_FEW_SIGHT_LINES: Final = 8191  # a prime, and 64 KiB
_MOST_SIGHT_LINES: Final = 131_071  # a prime, and 1 MiB
_SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))


class Ground:
    """The grids are flat lists, indexed by `y * width + x`."""

    def __init__(self, battle_map: Map, rules: Rules, edition: int = LATEST) -> None:
        self.map = battle_map
        self.rules = rules
        self.edition = edition
        self.fair_ties = edition >= FAIR_TIES
        self.width = len(battle_map.terrain[0])
        self.height = len(battle_map.terrain)
        self.terrain = "".join(battle_map.terrain)
        self.levels = [int(digit) for digit in "".join(battle_map.height)]
        motion = rules.motion
        self._steepest, self._climb = motion.steepest, motion.climb
        self.turn_rate, self.reverse_rate = motion.turn, motion.reverse
        costs: dict[str, int] = {
            Terrain.OPEN: motion.open,
            Terrain.ROAD: motion.road,
            Terrain.ROUGH: motion.rough,
            Terrain.WOODS: motion.woods,
        }
        self.costs = [costs.get(kind, 0) for kind in self.terrain]  # 0 is impassable
        sight = rules.sight
        self.tops = [  # the level of whatever blocks sight
            level + sight.building_height * (kind == Terrain.BUILDING)
            for level, kind in zip(self.levels, self.terrain, strict=True)
        ]
        self.treetops = [
            max(top, level + sight.woods_height * (kind == Terrain.WOODS))
            for top, level, kind in zip(self.tops, self.levels, self.terrain, strict=True)
        ]
        self.sight_lines = array("q", [-1]) * _FEW_SIGHT_LINES  # filled by `sight`
        self._lines_traced = 0
        self._neighbors: dict[Cell, list[Cell]] = {}
        # Not `cached_property`, which the compiled build works out again on every use.
        self._mainland: dict[Cell, int] | None = None
        self._middle: Point | None = None
        self._middles: list[Point] = []
        self._centered: dict[Point, Ground] = {}
        # Never itself: a cycle would keep each match's map until the rare full garbage collection.
        self._base: Ground | None = None
        self._shut: frozenset[Cell] = frozenset()
        self._variants: dict[tuple[frozenset[Cell], bool], Ground] = {}

    def count_sight_line(self) -> None:
        """The table grows once, for a map that is much used. A server's generated ones are not."""
        self._lines_traced += 1
        if self._lines_traced == _FEW_SIGHT_LINES:
            self.sight_lines.extend(array("q", [-1]) * (_MOST_SIGHT_LINES - len(self.sight_lines)))

    def fenced(self, shut: frozenset[Cell]) -> "Ground":
        """The same map with just these cells closed to driving. A fence does not block sight."""
        return (self._base or self)._variant(shut, False)

    def afloat(self) -> "Ground":
        """As a carrier finds it: water is open ground."""
        return (self._base or self)._variant(self._shut, True)

    def centered_on(self, middle: Point) -> "Ground":
        """The same map, with this one of its `middles` for its middle."""
        if middle == self.middle:
            return self
        if middle not in self._centered:
            other = self._centered[middle] = Ground(self.map, self.rules, self.edition)
            other._middle, other.sight_lines = middle, self.sight_lines
        return self._centered[middle]

    def _variant(self, shut: frozenset[Cell], afloat: bool) -> "Ground":
        if not (shut or afloat):
            return self
        if (shut, afloat) not in self._variants:
            other = self._variants[shut, afloat] = Ground(self.map, self.rules, self.edition)
            other._base, other._shut, other.sight_lines = self, shut, self.sight_lines
            other._mainland, other._middle = self.mainland, self.middle
            for index, kind in enumerate(self.terrain):
                if afloat and kind == Terrain.WATER:
                    other.costs[index] = self.rules.motion.open
            for x, y in shut:
                other.costs[y * self.width + x] = 0
        return self._variants[shut, afloat]

    def holds(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def terrain_at(self, cell: Cell) -> Terrain:
        return Terrain(self.terrain[cell[1] * self.width + cell[0]])

    def level_at(self, cell: Cell) -> int:
        return self.levels[cell[1] * self.width + cell[0]]

    def cost_at(self, cell: Cell) -> int:
        """The percentage of one mobility that a range costs here; 0 where no unit can stand."""
        x, y = cell
        if 0 <= x < self.width and 0 <= y < self.height:
            return self.costs[y * self.width + x]
        return 0

    def onto_map(self, point: Point) -> Point:
        """The nearest place that is on the map."""
        right, bottom = center_of((self.width - 1, self.height - 1))
        if self.holds(cell_of(point)):
            return point
        return max(RANGE // 2, min(right, point[0])), max(RANGE // 2, min(bottom, point[1]))

    def can_stand(self, point: Point) -> bool:
        return self.cost_at(cell_of(point)) > 0

    def can_step(self, start: Cell, end: Cell) -> bool:
        """Whether a unit can drive between neighboring cells. It cannot slip between corners."""
        if not self.cost_at(end):
            return False
        if abs(self.level_at(end) - self.level_at(start)) > self._steepest:
            return False
        if start[0] == end[0] or start[1] == end[1]:
            return True
        return any(
            self.can_step(start, side) and self.can_step(side, end)
            for side in ((start[0], end[1]), (end[0], start[1]))
        )

    def climb_cost(self, start: Cell, end: Cell) -> int:
        """The mobility that the rise between neighboring cells costs."""
        rise = self.level_at(end) - self.level_at(start)
        return max(0, rise) * self._climb * RANGE // 100

    def step(self, x: int, y: int, to_x: int, to_y: int) -> tuple[int, int]:
        """The `cost_at` and the `climb_cost` of entering a neighboring cell; zeros if blocked."""
        if x != to_x and y != to_y and not self.can_step((x, y), (to_x, to_y)):
            return 0, 0
        if not (0 <= to_x < self.width and 0 <= to_y < self.height):
            return 0, 0
        index = to_y * self.width + to_x
        rise = self.levels[index] - self.levels[y * self.width + x]
        if not -self._steepest <= rise <= self._steepest:
            return 0, 0
        return self.costs[index], rise * self._climb * RANGE // 100 if rise > 0 else 0

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells that a straight drive from this cell's center reaches without a scrape."""
        if cell not in self._neighbors:
            x, y = cell
            sides = [(x + dx, y + dy) for dx, dy in _SIDES if self.can_step(cell, (x + dx, y + dy))]
            self._neighbors[cell] = sides + [
                (x + dx, y + dy)
                for dx, dy in _CORNERS
                if (x + dx, y) in sides and (x, y + dy) in sides and self._is_square(x, y, dx, dy)
            ]
        return self._neighbors[cell]

    def _is_square(self, x: int, y: int, dx: int, dy: int) -> bool:
        """Whether that corner can be entered from the cell, and from both of the sides between."""
        here, down = y * self.width + x, dy * self.width
        levels, level = self.levels, self.levels[here + down + dx]
        rise = max(
            abs(level - levels[here]),
            abs(level - levels[here + dx]),
            abs(level - levels[here + down]),
        )
        return self.costs[here + down + dx] > 0 and rise <= self._steepest

    def region(self, start: Cell, reach: int = 0) -> dict[Cell, int]:
        """Every cell that can be driven to from `start`, with the steps it takes.

        A `reach` keeps the way within that many cells of the start, across and down.
        """
        steps = {start: 0}
        queue = deque([start])
        while queue:
            cell = queue.popleft()
            for dx, dy in _SIDES:
                side = (cell[0] + dx, cell[1] + dy)
                if reach and max(abs(side[0] - start[0]), abs(side[1] - start[1])) > reach:
                    continue
                if side not in steps and self.can_step(cell, side):
                    steps[side] = steps[cell] + 1
                    queue.append(side)
        return steps

    @property
    def mainland(self) -> dict[Cell, int]:
        """The region of the first start."""
        if self._mainland is None:
            first = self.map.starts[0]
            self._mainland = self.region((first.x, first.y))
        return self._mainland

    @property
    def is_connected(self) -> bool:
        return all((start.x, start.y) in self.mainland for start in self.map.starts)

    @property
    def middle(self) -> Point:
        """Where the field closes, and searches begin. Unless one was chosen, the mainland's."""
        if self._middle is None:
            self._middle = self._nearest_to_center(self.mainland)[0]
        return self._middle

    @property
    def middles(self) -> list[Point]:
        """The places nearest to the map's center that a unit could drive to from some start."""
        if not self._middles:
            cells = dict(self.mainland)
            for start in self.map.starts:
                if (start.x, start.y) not in cells:
                    cells.update(self.region((start.x, start.y)))
            self._middles = self._nearest_to_center(cells)
        return self._middles

    def _nearest_to_center(self, cells: dict[Cell, int]) -> list[Point]:
        center = (self.width * RANGE // 2, self.height * RANGE // 2)
        places = sorted([(distance(center_of(cell), center), center_of(cell)) for cell in cells])
        return [place for apart, place in places if apart == places[0][0]]


_this_thread: Final = threading.local()


def ground_for(battle_map: Map, rules: Rules, edition: int = LATEST) -> Ground:
    """A Ground that is shared, with all that it has worked out, by matches on the same map.

    Each thread has its own, so neither a Ground nor any cache that is keyed by one needs a lock.
    """
    recent: deque[Ground] = vars(_this_thread).setdefault("recent", deque(maxlen=16))
    for ground in recent:
        if ground.map == battle_map and ground.rules == rules and ground.edition == edition:
            return ground
    recent.append(Ground(battle_map, rules, edition))
    return recent[-1]


def ground_of(briefing: Briefing) -> Ground:
    """The ground as that match's referee has it."""
    ground = ground_for(briefing.map, briefing.rules, briefing.edition)
    return ground.centered_on(briefing.middle or ground.middle)
