"""The waypoint network. Whenever anything moves, appears or opens, it is simply built again."""

from collections import deque
from functools import lru_cache
from heapq import heappop, heappush
from typing import Final

from brg_auto.skills.viewpoint import in_order
from brg_engine.geometry import RANGE, Cell, Point, cell_of, center_of, distance
from brg_engine.rulebook.ground import Ground

FAR: Final = 2**30
_SPACING: Final = 6  # cells between the waypoints that only connect
_FERRY_WAIT: Final = 10 * RANGE  # a crossing counts as this much longer than it is

Ferry = tuple[Point, Point]  # its pick-up and its drop-off


class Network:
    """The first waypoints are the places that it was given. Those are the important ones."""

    def __init__(
        self, ground: Ground, team: int, places: tuple[Point, ...], ferries: tuple[Ferry, ...]
    ) -> None:
        places = tuple(dict.fromkeys([*places, *[end for ferry in ferries for end in ferry]]))
        self.important = len(places)
        self.points = [*places, *in_order(ground, team, _connectors(ground, places))]
        self.links: list[dict[int, int]] = [{} for _ in self.points]  # the length of each
        self.crossings: set[tuple[int, int]] = set()  # the links that are by ferry
        self._nearest: dict[Cell, int] = {}
        self._ways: dict[int, list[int]] = {}
        self._link_over(ground)
        for pick_up, drop_off in ferries:
            start, end = self.points.index(pick_up), self.points.index(drop_off)
            self.links[start][end] = distance(pick_up, drop_off) + _FERRY_WAIT
            self.crossings.add((start, end))

    def _link_over(self, ground: Ground) -> None:
        """Each cell goes to the nearest waypoint by road. Two whose cells touch are linked."""
        nearest, queue = self._nearest, deque[Cell]()
        for index, point in enumerate(self.points):
            cell = cell_of(point)
            if cell in nearest:
                self._link(index, nearest[cell], 0)
            elif ground.cost_at(cell):
                nearest[cell] = index
                queue.append(cell)
        while queue:
            cell = queue.popleft()
            here = nearest[cell]
            for other in ground.neighbors(cell):
                there = nearest.get(other)
                if there is None:
                    nearest[other] = here
                    queue.append(other)
                elif there != here:
                    border = center_of(cell)
                    way = distance(self.points[here], border) + distance(border, self.points[there])
                    self._link(here, there, way)

    def waypoint_of(self, at: Point) -> int:
        found = self._nearest.get(cell_of(at))
        if found is None:
            return min(range(len(self.points)), key=lambda n: distance(self.points[n], at))
        return found

    def ways_to(self, goal: int) -> list[int]:
        """The length of the way from each waypoint, or FAR where there is none."""
        if goal not in self._ways:
            lengths = self._ways[goal] = [FAR] * len(self.points)
            lengths[goal], frontier = 0, [(0, goal)]
            while frontier:
                length, here = heappop(frontier)
                ferried = [start for start, end in self.crossings if end == here]
                for other in [*self.links[here], *ferried]:
                    way = length + self.links[other].get(here, FAR)
                    if way < lengths[other]:
                        lengths[other] = way
                        heappush(frontier, (way, other))
        return self._ways[goal]

    def _link(self, one: int, other: int, length: int) -> None:
        length = min(length + 1, self.links[one].get(other, FAR))
        self.links[one][other] = self.links[other][one] = length


network_of = lru_cache(maxsize=8)(Network)


def _connectors(ground: Ground, places: tuple[Point, ...]) -> list[Point]:
    """A grid about the map's center, less those that are blocked or beside an important place."""
    left, top = ground.width // 2 % _SPACING, ground.height // 2 % _SPACING
    return [
        center_of((x, y))
        for y in range(top, ground.height, _SPACING)
        for x in range(left, ground.width, _SPACING)
        if ground.cost_at((x, y))
        and all(distance(center_of((x, y)), at) > _SPACING * RANGE // 2 for at in places)
    ]
