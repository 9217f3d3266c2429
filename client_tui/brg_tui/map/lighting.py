"""The cells that a unit can see, which the map shows lit."""

from functools import lru_cache
from math import isqrt

from brg_engine.flight import Run
from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of
from brg_engine.ground import Ground
from brg_engine.sight import can_see
from brg_engine.types.maps import Terrain


@lru_cache(maxsize=64)
def lit_from(ground: Ground, eye: Point) -> frozenset[Cell]:
    (x, y), reach = cell_of(eye), ground.rules.sight.sensors + 1
    return frozenset(
        (column, row)
        for column in range(max(0, x - reach), min(ground.width, x + reach + 1))
        for row in range(max(0, y - reach), min(ground.height, y + reach + 1))
        if can_see(ground, eye, center_of((column, row)))
    )


@lru_cache(maxsize=16)
def lit_from_the_air(ground: Ground, run: Run) -> frozenset[Cell]:
    """The ground under the sensors' reach at each moment of the run, row by row."""
    sight, cells = ground.rules.sight, set[Cell]()
    for y in range(ground.height):
        for wooded in (False, True):
            reach, xs = max(0, sight.sensors - sight.canopy * wooded) * RANGE, set[int]()
            for at_x, at_y, altitude in run:
                square = reach**2 - altitude**2 - (center_of((0, y))[1] - at_y) ** 2
                if square >= 0:
                    first, last = (at_x - RANGE // 2 + side * isqrt(square) for side in (-1, 1))
                    xs.update(
                        range(max(0, -(-first // RANGE)), min(ground.width, last // RANGE + 1))
                    )
            row = ground.map.terrain[y]
            cells.update((x, y) for x in xs if (row[x] == Terrain.WOODS) == wooded)
    return frozenset(cells)
