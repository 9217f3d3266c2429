"""Paints a map that is the same from every start: each stroke is repeated round the center."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import dist

from brg_engine.geometry import Cell
from brg_engine.types.maps import Map, Start, Terrain

_BLOCKING = (Terrain.WATER, Terrain.BUILDING)


class Canvas:
    """Cells count from the center. `folds` is 1 or 2, or on a square 4 or 8."""

    def __init__(self, half_width: int, half_height: int, folds: int) -> None:
        self.xs = range(-half_width, half_width + 1)
        self.ys = range(-half_height, half_height + 1)
        self.folds = folds
        self.terrain = {(x, y): Terrain.OPEN for y in self.ys for x in self.xs}
        self.levels = dict.fromkeys(self.terrain, 0)

    def images(self, cell: Cell) -> list[Cell]:
        """The cell, the one opposite, and so on."""
        x, y = cell
        every = [(x, y), (-x, -y), (-y, x), (y, -x), (-x, y), (x, -y), (y, x), (-y, -x)]
        return every[: self.folds]

    def hill(self, center: Cell, radius: float, top: int) -> None:
        for cell in self._disc(center, radius):
            level = min(top, int(1 + top * (1 - dist(cell, center) / radius)))
            for image in self.images(cell):
                self.levels[image] = max(self.levels[image], level)

    def patch(self, center: Cell, radius: float, kind: Terrain) -> None:
        self._paint(self._disc(center, radius), lambda _: kind)

    def block(self, corner: Cell, width: int, height: int, kind: Terrain) -> None:
        cells = ((corner[0] + x, corner[1] + y) for x in range(width) for y in range(height))
        self._paint((cell for cell in cells if cell in self.terrain), lambda _: kind)

    def stroke(self, points: Sequence[Cell], radius: float, kind: Terrain) -> None:
        self._paint(self._band(points, radius), lambda _: kind)

    def pave(self, points: Sequence[Cell], radius: float) -> None:
        """Lays road only where the way is blocked, as a bridge or a street."""
        self._paint(
            self._band(points, radius), lambda old: Terrain.ROAD if old in _BLOCKING else old
        )

    def smooth(self) -> None:
        """Lowers water to the ground, and every slope until it can be driven."""
        levels = self.levels
        levels |= {cell: 0 for cell, kind in self.terrain.items() if kind is Terrain.WATER}
        for level in range(max(levels.values())):
            for x, y in [cell for cell in levels if levels[cell] == level]:
                for near in ((x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
                    if levels.get(near, 0) > level + 1:
                        levels[near] = level + 1

    def finish(self, name: str, *starts: Cell) -> Map:
        every = [image for start in starts for image in self.images(start)]
        return Map(
            name,
            tuple("".join(self.terrain[x, y] for x in self.xs) for y in self.ys),
            tuple("".join(str(self.levels[x, y]) for x in self.xs) for y in self.ys),
            tuple(
                Start(team, x - self.xs[0], y - self.ys[0])
                for team, (x, y) in enumerate(every, start=1)
            ),
        )

    def _paint(self, cells: Iterator[Cell], change: Callable[[Terrain], Terrain]) -> None:
        for cell in cells:
            for image in self.images(cell):
                self.terrain[image] = change(self.terrain[image])

    def _disc(self, center: Cell, radius: float) -> Iterator[Cell]:
        span = range(-int(radius), int(radius) + 1)
        for cell in ((center[0] + dx, center[1] + dy) for dx in span for dy in span):
            if cell in self.terrain and dist(cell, center) <= radius:
                yield cell

    def _band(self, points: Sequence[Cell], radius: float) -> Iterator[Cell]:
        for (x, y), (to_x, to_y) in pairwise(points):
            steps = max(1, abs(to_x - x), abs(to_y - y))
            for step in range(steps + 1):
                at = (x + round((to_x - x) * step / steps), y + round((to_y - y) * step / steps))
                yield from self._disc(at, radius)
