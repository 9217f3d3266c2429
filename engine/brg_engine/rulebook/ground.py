"""A map under a ruleset, laid out for quick questions about driving and sight."""

import threading
from collections import deque
from collections.abc import Iterator
from operator import add
from typing import Final

from brg_engine.editions import FAIR_TIES, LATEST
from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of, distance
from brg_engine.types.bounds import MAX_MAP_SIDE
from brg_engine.types.maps import Map, Terrain
from brg_engine.types.rules import Rules
from brg_engine.types.views import Briefing

PITCH: Final = MAX_MAP_SIDE  # of the grids for sight, so that a line's cells suit every map

_CORNERS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
_DIGITS: Final = bytes.maketrans(b"0123456789", bytes(range(10)))
_TOO_HIGH: Final = 10  # levels, to be seen over from anywhere


class Ground:
    """The grids are flat lists, indexed by `y * width + x`. Those for sight use PITCH."""

    def __init__(self, battle_map: Map, rules: Rules, edition: int = LATEST) -> None:
        self.map = battle_map
        self.rules = rules
        self.edition = edition
        self.fair_ties = edition >= FAIR_TIES
        self.width = len(battle_map.terrain[0])
        self.height = len(battle_map.terrain)
        self.terrain = "".join(battle_map.terrain)
        self.levels = list("".join(battle_map.height).encode().translate(_DIGITS))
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
        # No drive is cheaper than this, even afloat.
        self.least_cost = min([motion.open, *[costs[k] for k in costs if k in self.terrain]])
        buildings = {Terrain.BUILDING.value: rules.sight.building_height}
        # The level of whatever blocks sight, and of whatever blocks or shortens it.
        self.tops = _skyline(battle_map, buildings)
        self.treetops = _skyline(battle_map, buildings | {Terrain.WOODS: rules.sight.woods_height})
        self.sight_lines: dict[int, bytearray] = {}  # filled by `sight`
        self.drives: dict[tuple[Point, int, int, int], tuple[Point, int]] = {}  # by `driving`
        self._ways: list[tuple[int, ...] | None] = [None] * len(self.costs)
        self._neighbors: dict[Cell, list[Cell]] = {}
        # Not `cached_property`, which the compiled build works out again on every use.
        self._mainland: dict[Cell, int] | None = None
        self._middle: Point | None = None
        self._is_connected: bool | None = None
        self._middles: list[Point] = []
        self._centered: dict[Point, Ground] = {}
        # Never itself: a cycle would keep each match's map until the rare full garbage collection.
        self._base: Ground | None = None
        self._shut: frozenset[Cell] = frozenset()
        self._variants: dict[tuple[frozenset[Cell], bool], Ground] = {}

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

    def step(self, x: int, y: int, to_x: int, to_y: int) -> tuple[int, int]:
        """A neighboring cell's `cost_at`, and the mobility that the climb to it takes.

        Both are 0 if the way is blocked or too steep. A unit cannot slip between two corners.
        """
        width, levels = self.width, self.levels
        if to_x < 0 or to_y < 0 or to_x >= width or to_y >= self.height:
            return 0, 0
        index, level = to_y * width + to_x, levels[y * width + x]
        if not (
            x == to_x
            or y == to_y
            or self._is_between(y * width + to_x, level, levels[index])
            or self._is_between(to_y * width + x, level, levels[index])
        ):
            return 0, 0
        rise = levels[index] - level
        if not rise:
            return self.costs[index], 0
        if not -self._steepest <= rise <= self._steepest:
            return 0, 0
        return self.costs[index], rise * self._climb * RANGE // 100 if rise > 0 else 0

    def _is_between(self, index: int, one: int, other: int) -> bool:
        """Whether a unit can pass through this cell from one level to the other."""
        low, high = self.levels[index] - self._steepest, self.levels[index] + self._steepest
        return self.costs[index] > 0 and low <= one <= high and low <= other <= high

    def neighbors(self, cell: Cell) -> list[Cell]:
        """The cells that a straight drive from this cell's center reaches without a scrape."""
        if cell not in self._neighbors:
            width = self.width
            ways = self.ways(cell[1] * width + cell[0]) if self.holds(cell) else ()
            self._neighbors[cell] = [(index % width, index // width) for index in ways]
        return self._neighbors[cell]

    def ways(self, here: int) -> tuple[int, ...]:
        """`neighbors` by index: the sides clockwise from the north, and then the corners."""
        known = self._ways[here]
        if known is None:
            ways = self._sides(here)
            costs, levels, steepest, width = self.costs, self.levels, self._steepest, self.width
            for dx, dy in _CORNERS:
                across, down = here + dx, here + dy * width
                if across in ways and down in ways and costs[down + dx]:
                    low, high = levels[down + dx] - steepest, levels[down + dx] + steepest
                    if (
                        low <= levels[here] <= high
                        and low <= levels[across] <= high
                        and low <= levels[down] <= high
                    ):
                        ways.append(down + dx)
            known = self._ways[here] = tuple(ways)
        return known

    def _sides(self, here: int) -> list[int]:
        """The indexes that a unit can `step` to, in the order north, east, south, west."""
        costs, levels, width = self.costs, self.levels, self.width
        low, high = levels[here] - self._steepest, levels[here] + self._steepest
        north, east, south, west = here - width, here + 1, here + width, here - 1
        sides = []
        if north >= 0 and costs[north] and low <= levels[north] <= high:
            sides.append(north)
        if east % width and costs[east] and low <= levels[east] <= high:
            sides.append(east)
        if south < len(costs) and costs[south] and low <= levels[south] <= high:
            sides.append(south)
        if here % width and costs[west] and low <= levels[west] <= high:
            sides.append(west)
        return sides

    def region(self, start: Cell, reach: int = 0) -> dict[Cell, int]:
        """Every cell that can be driven to from `start`, with the steps it takes.

        A `reach` keeps the way within that many cells of the start, across and down.
        """
        rings = enumerate(self.rings(start, reach))
        return {cell: steps for steps, ring in rings for cell in ring}

    def rings(self, start: Cell, reach: int = 0) -> Iterator[list[Cell]]:
        """The cells of the `region` that are no steps away, then one step, and so on."""
        yield [start]
        (x, y), width = start, self.width
        ring = [y * width + x] if self.holds(start) else []
        found = set(ring)
        while ring:
            inner, ring = ring, []
            for here in inner:
                for side in self._sides(here):
                    if side not in found and not (
                        reach and max(abs(side % width - x), abs(side // width - y)) > reach
                    ):
                        found.add(side)
                        ring.append(side)
            yield [(index % width, index // width) for index in ring]

    @property
    def mainland(self) -> dict[Cell, int]:
        """The region of the first start."""
        if self._mainland is None:
            first = self.map.starts[0]
            self._mainland = self.region((first.x, first.y))
        return self._mainland

    @property
    def is_connected(self) -> bool:
        if self._is_connected is None:
            self._is_connected = all((s.x, s.y) in self.mainland for s in self.map.starts)
        return self._is_connected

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
        x, y = cell_of(center)
        block = [(x + dx, y + dy) for dx in range(-2, 3) for dy in range(-2, 3)]
        # If the center's own cell is one of them, no cell outside this block can be as near.
        near = [cell for cell in block if cell in cells] if (x, y) in cells else list(cells)
        places = sorted([(distance(center_of(cell), center), center_of(cell)) for cell in near])
        return [place for apart, place in places if apart == places[0][0]]


def _skyline(battle_map: Map, heights: dict[str, int]) -> bytes:
    """Each cell's level, plus the height of its kind of terrain."""
    kinds = "".join(heights).encode()
    added = bytearray(256)
    for kind, height in zip(kinds, heights.values(), strict=True):
        added[kind] = min(height, _TOO_HIGH)
    rows = [
        bytes(map(add, levels.encode().translate(_DIGITS), row.encode().translate(added)))
        for levels, row in zip(battle_map.height, battle_map.terrain, strict=True)
    ]
    return b"".join([row.ljust(PITCH, b"\0") for row in rows])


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
