"""Paints a map that is the same from every start: each stroke is repeated round the center.

A map may be generated for every game, so nothing here visits cells one by one. Each grid is the
text of its rows, and paint is a table for `bytes.translate`, which is run over part of a row.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import pairwise
from math import hypot

from brg_engine.geometry import Cell
from brg_engine.types.maps import Map, Start, Terrain

Shape = tuple[tuple[int, int], ...]  # for each row, how far down it is and its reach to each side

_PAVING = bytes.maketrans((Terrain.WATER + Terrain.BUILDING).encode(), Terrain.ROAD.encode() * 2)
_DIGITS = b"0123456789"


class Canvas:
    """Cells count from the center. `folds` is 1 or 2, or on a square 4 or 8."""

    def __init__(self, half_width: int, half_height: int, folds: int) -> None:
        self.xs = range(-half_width, half_width + 1)
        self.ys = range(-half_height, half_height + 1)
        self.folds = folds
        self._terrain = self._grid_of(Terrain.OPEN)
        self._levels = self._grid_of("0")

    def images(self, cell: Cell) -> list[Cell]:
        """The cell, the one opposite, and so on."""
        x, y = cell
        every = [(x, y), (-x, -y), (-y, x), (y, -x), (-x, y), (x, -y), (y, x), (-y, -x)]
        return every[: self.folds]

    def hill(self, center: Cell, radius: float, top: int) -> None:
        for level, shape in enumerate(_contours(radius, top), start=1):
            self._paint(self._levels, [center], shape, _raising_to(level))

    def patch(self, center: Cell, radius: float, kind: Terrain) -> None:
        self._paint(self._terrain, [center], _disc(radius), _covering(kind))

    def block(self, corner: Cell, width: int, height: int, kind: Terrain) -> None:
        cells = ((corner[0] + x, corner[1] + y) for x in range(width) for y in range(height))
        self._paint(self._terrain, cells, _disc(0), _covering(kind))

    def stroke(self, points: Sequence[Cell], radius: float, kind: Terrain) -> None:
        self._paint(self._terrain, _line(points), _disc(radius), _covering(kind))

    def pave(self, points: Sequence[Cell], radius: float) -> None:
        """Lays road only where the way is blocked, as a bridge or a street."""
        self._paint(self._terrain, _line(points), _disc(radius), _PAVING)

    def smooth(self) -> None:
        """Lowers water to the ground, and every slope until it can be driven."""
        whole, row = _cells_of(self._levels, _DIGITS), 8 * (len(self.xs) + 1)
        lowered = int.from_bytes(self._grid_of("0"))
        too_low = _cells_of(self._terrain, Terrain.WATER.encode())
        for level in range(1, len(_DIGITS)):
            reaching = _cells_of(self._levels, _DIGITS[level:]) & ~too_low
            if not reaching:
                break
            lowered += reaching
            too_low = whole & ~reaching  # for the next level, as are all their neighbors
            too_low |= too_low << 8 | too_low >> 8
            too_low |= too_low << row | too_low >> row
        self._levels[:] = lowered.to_bytes(len(self._levels))

    def finish(self, name: str, *starts: Cell) -> Map:
        every = [image for start in starts for image in self.images(start)]
        return Map(
            name,
            tuple(self._terrain.decode().splitlines()),
            tuple(self._levels.decode().splitlines()),
            tuple(
                Start(team, x - self.xs[0], y - self.ys[0])
                for team, (x, y) in enumerate(every, start=1)
            ),
        )

    def _grid_of(self, letter: str) -> bytearray:
        return bytearray(f"{letter * len(self.xs)}\n".encode() * len(self.ys))

    def _paint(self, grid: bytearray, centers: Iterable[Cell], shape: Shape, paint: bytes) -> None:
        """The shape must be the same in every image."""
        across, down, row = self.xs[-1], self.ys[-1], len(self.xs) + 1
        for center in centers:
            for x, y in self.images(center):
                for dy, reach in shape:
                    left = x - reach if x - reach > -across else -across
                    right = x + reach if x + reach < across else across
                    if left <= right and -down <= y + dy <= down:
                        middle = (y + dy + down) * row + across
                        start, end = middle + left, middle + right + 1
                        grid[start:end] = grid[start:end].translate(paint)


def _line(points: Sequence[Cell]) -> Iterable[Cell]:
    for (x, y), (to_x, to_y) in pairwise(points):
        steps = max(1, abs(to_x - x), abs(to_y - y))
        for step in range(steps + 1):
            yield x + round((to_x - x) * step / steps), y + round((to_y - y) * step / steps)


@cache
def _disc(radius: float) -> Shape:
    return _shape_of(_offsets(radius))


@cache
def _contours(radius: float, top: int) -> tuple[Shape, ...]:
    """The part of a hill that reaches each level, from 1."""
    levels = {cell: int(1 + top * (1 - hypot(*cell) / radius)) for cell in _offsets(radius)}
    return tuple(
        _shape_of(cell for cell in levels if levels[cell] >= level) for level in range(1, top + 1)
    )


def _offsets(radius: float) -> list[Cell]:
    span = range(-int(radius), int(radius) + 1)
    return [(dx, dy) for dx in span for dy in span if hypot(dx, dy) <= radius]


def _shape_of(offsets: Iterable[Cell]) -> Shape:
    return tuple({dy: dx for dx, dy in sorted(offsets)}.items())


@cache
def _covering(kind: Terrain) -> bytes:
    return kind.encode() * 256


@cache
def _raising_to(level: int) -> bytes:
    return bytes(max(letter, _DIGITS[level]) for letter in range(256))


def _cells_of(grid: bytearray, letters: bytes) -> int:
    """A set of cells, as a number that has a byte for each: 1 if it holds one of the letters."""
    return int.from_bytes(grid.translate(_flagging(letters)))


@cache
def _flagging(letters: bytes) -> bytes:
    return bytes(letter in letters for letter in range(256))
