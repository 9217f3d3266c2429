"""How far a place is from the middle of the closing field."""

from functools import lru_cache
from heapq import heappop, heappush
from typing import Final

from brg_engine.geometry import RANGE, Cell, Point, cell_of, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.types.views import Field

_DIAGONAL: Final = 362


def from_center(ground: Ground, field: Field, at: Point) -> int:
    """The length to compare with the field's radius. Where no way leads, it is a straight line."""
    way = ways_from(ground, field.center).get(cell_of(at)) if field.driven else None
    return distance(at, field.center) if way is None else way


@lru_cache(maxsize=16)
def ways_from(ground: Ground, center: Point) -> dict[Cell, int]:
    """The length of the shortest drive to each cell that has one, whatever the terrain costs."""
    ways: dict[Cell, int] = {}
    frontier = [(0, cell_of(center))]
    while frontier:
        length, cell = heappop(frontier)
        if cell not in ways:
            ways[cell] = length
            for other in ground.neighbors(cell):
                if other not in ways:
                    straight = other[0] == cell[0] or other[1] == cell[1]
                    heappush(frontier, (length + (RANGE if straight else _DIAGONAL), other))
    return ways
