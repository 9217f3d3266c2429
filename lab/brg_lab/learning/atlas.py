"""The stock bots' shortest routes, found with numpy.

An agent may ask the way to another cell in every step, on a map that is new in every game. So
whole grids are worked on at once, where `brg_auto.skills.routes` visits one cell at a time.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from brg_engine.geometry import DIAGONAL, RANGE, Cell
from brg_engine.rulebook.ground import Ground

_AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]  # with the cell itself
_BITS = (1, 2, 4, 8, 0, 16, 32, 64, 128)  # which stand for those in a byte
_BIT_COLUMN = np.array(_BITS, np.uint8)[:, None]
_STEPS_IN = [[s for s, bit in zip(_AROUND, _BITS, strict=True) if n & bit] for n in range(256)]
_NO_WAY = 2**30 - 1  # two of them still fit an int32
_ROUTE = 16  # cells, which is more than a move needs
_SPREADS = 4  # between looks at what is settled, which take as long as one
_KEPT_CELLS = 4_000_000  # of one map's searches, at 5 bytes each


class Atlas:
    """Its grids are flat, and each row ends with one more cell, which nothing can enter."""

    def __init__(self, ground: Ground) -> None:
        self._ground, self._width = ground, ground.width + 1
        self._steps = _step_costs(ground)
        self._searches: dict[Cell, _Search] = {}

    def route(self, start: Cell, goal: Cell) -> list[Cell] | None:
        """The first cells after `start`; empty at the goal, and None if there is no way."""
        if not (self._ground.cost_at(start) and self._ground.cost_at(goal)):
            return None
        (x, y), width = start, self._width
        best_steps = self._search_to(goal).best_steps_from(y * width + x)
        if best_steps is None:
            return None
        cells: list[Cell] = []
        for _ in range(_ROUTE):
            steps = _STEPS_IN[best_steps[y * width + x]]
            if not steps:
                break
            dx, dy = steps[0] if len(steps) == 1 else _straightest(steps, goal[0] - x, goal[1] - y)
            x, y = x + dx, y + dy
            cells.append((x, y))
        return cells

    def _search_to(self, goal: Cell) -> "_Search":
        searches = self._searches
        if goal not in searches:
            if len(searches) * len(self._ground.costs) > _KEPT_CELLS:
                del searches[next(iter(searches))]
            searches[goal] = _Search(self._steps, self._width, goal[1] * self._width + goal[0])
        return searches[goal]


atlas_of = lru_cache(maxsize=8)(Atlas)


class _Search:
    """The cost from each cell to one goal, spread a step at a time, and only as far as asked."""

    def __init__(self, steps: Any, width: int, goal: int) -> None:
        self._steps, self._width, self._goal = steps, width, goal
        self._costs, self._around = _with_neighbors(steps.shape[2], width, _NO_WAY)
        self._costs[goal] = 0
        self._spreads = 0
        self._settled = -1  # no cost up to this one can fall any more
        self._best_steps = b""

    def best_steps_from(self, start: int) -> bytes | None:
        """For each cell on the way, the bits of its cheapest steps. None if there is no way."""
        if self._costs.item(start) > self._settled:
            while self._costs.item(start) > self._settled:
                self._spread()
            sums = (self._around + self._steps).reshape(len(_AROUND), -1)
            bits = (sums == self._costs).view(np.uint8) * _BIT_COLUMN
            self._best_steps = np.bitwise_or.reduce(bits).tobytes()
        return None if self._costs.item(start) == _NO_WAY else self._best_steps

    def _spread(self) -> None:
        """Several steps farther, over just the rows that they can reach."""
        self._spreads += _SPREADS
        reach = self._spreads * (self._width + 1)
        band = slice(max(0, self._goal - reach), self._goal + reach + 1)
        costs, around, steps = self._costs[band], self._around[..., band], self._steps[..., band]
        sums = np.empty(steps.shape, np.int32)
        by_step = sums.reshape(len(_AROUND), -1)
        for _ in range(_SPREADS):
            np.add(around, steps, sums)
            np.minimum.reduce(by_step, 0, None, costs)
        before = by_step[_AROUND.index((0, 0))]
        self._settled = int(costs[costs < before].min(initial=_NO_WAY))


def _straightest(steps: list[Cell], to_x: int, to_y: int) -> Cell:
    """Ties go to the straightest step, then to the right: no side of the map is favored."""
    return min([(-dx * to_x - dy * to_y, dx * to_y - dy * to_x, (dx, dy)) for dx, dy in steps])[2]


def _step_costs(ground: Ground) -> Any:
    """By `[dy + 1, dx + 1, cell]`. The steps that can be taken are `Ground.neighbors`."""
    motion, width = ground.rules.motion, ground.width + 1
    (costs, next_costs), (levels, next_levels) = (
        _with_neighbors(ground.height * width, width, 0) for _ in range(2)
    )
    for grid, values in ((costs, ground.costs), (levels, ground.levels)):
        grid.reshape(-1, width)[:, :-1] = np.fromiter(values, np.int32).reshape(ground.height, -1)
    rises = next_levels - levels
    can = (next_costs > 0) & (costs > 0) & (abs(rises) <= motion.steepest)
    for row in (0, 2):
        for column in (0, 2):  # a corner must also be entered from both of the sides between
            for side in ((row, 1), (1, column)):
                can[row, column] &= can[side]
                can[row, column] &= abs(rises[row, column] - rises[side]) <= motion.steepest
    lengths = np.array([DIAGONAL if dx and dy else RANGE for dx, dy in _AROUND], np.int32)
    climbs = np.maximum(rises, 0) * (motion.climb * RANGE) // 100
    steps = np.where(can, lengths.reshape(3, 3, 1) * next_costs // 100 + climbs, _NO_WAY)
    steps[1, 1] = 0
    return steps


def _with_neighbors(size: int, width: int, value: int) -> tuple[Any, Any]:
    """A grid of that value, and a live view of it by `[dy + 1, dx + 1, cell]`."""
    padded = np.full(size + 2 * (width + 1), value, np.int32)
    around = np.ndarray((3, 3, size), np.int32, padded, 0, (4 * width, 4, 4))
    return around[1, 1], around
