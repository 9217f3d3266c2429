"""The map as one team sees it from its own start, so that no bot's ties follow the compass."""

from collections.abc import Iterable

from brg_engine.geometry import RANGE, Point, center_of, seen_from
from brg_engine.rulebook.ground import Ground


def start_of(ground: Ground, team: int) -> Point:
    """A team that the map gives no start borrows another's."""
    starts = ground.map.starts
    start = next((start for start in starts if start.team == team), starts[team % len(starts)])
    return center_of((start.x, start.y))


def from_start(ground: Ground, team: int, place: Point) -> tuple[int, int]:
    """A key that orders places from the team's own end of the map, and then from left to right."""
    center = (ground.width * RANGE // 2, ground.height * RANGE // 2)
    return seen_from(start_of(ground, team), center, place)


def in_order(ground: Ground, team: int, places: Iterable[Point]) -> list[Point]:
    return sorted(places, key=lambda place: from_start(ground, team, place))
