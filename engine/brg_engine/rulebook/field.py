"""How far a place is from the middle of the closing field."""

from functools import lru_cache
from heapq import heappop, heappush

from brg_engine.geometry import DIAGONAL, RANGE, Cell, Point, cell_of, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.types.views import Field


def from_center(ground: Ground, field: Field, at: Point) -> int:
    """The length to compare with the field's radius. Where no way leads, it is a straight line."""
    way = ways_from(ground, field.center).get(cell_of(at)) if field.driven else None
    return distance(at, field.center) if way is None else way


@lru_cache(maxsize=16)
def ways_from(ground: Ground, center: Point) -> dict[Cell, int]:
    """The length of the shortest drive to each cell that has one, whatever the terrain costs.

    This is a rule of the field. The bots' routes are a different search, for the cheapest way.
    """
    (x, y), width = cell_of(center), ground.width
    lengths = {y * width + x: 0}
    frontier = [(0, y * width + x)]
    while frontier:
        length, here = heappop(frontier)
        if length == lengths[here]:
            for other in ground.ways(here):
                farther = length + (RANGE if abs(other - here) in (1, width) else DIAGONAL)
                if other not in lengths or farther < lengths[other]:
                    lengths[other] = farther
                    heappush(frontier, (farther, other))
    return {(index % width, index // width): length for index, length in lengths.items()}
