"""Which cells are on screen, and where."""

from dataclasses import dataclass, replace

from brg_engine.geometry import Cell
from brg_engine.rulebook.ground import Ground

_MARGIN = 2  # cells kept between what matters and the edge


@dataclass(frozen=True)
class Camera:
    """Close up, a cell is two columns of one row. In the overview it is half of a character.

    `closer` still, it is four columns of two rows.
    For flight, the overview draws back farther: each half stands for `scale` cells a side.
    """

    columns: int
    rows: int
    overview: bool
    scale: int = 1
    left: int = 0
    top: int = 0
    closer: bool = False

    @property
    def width(self) -> int:
        return (
            self.columns * self.scale
            if self.overview
            else self.columns // (4 if self.closer else 2)
        )

    @property
    def height(self) -> int:
        return self.rows * 2 * self.scale if self.overview else self.rows // (1 + self.closer)

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.left < self.width and 0 <= cell[1] - self.top < self.height

    def cells_at(self, column: int, row: int) -> tuple[Cell, ...]:
        if self.overview:
            scale = self.scale
            x, y = self.left + column * scale, self.top + 2 * row * scale
            return tuple((x + dx, y + dy) for dy in range(2 * scale) for dx in range(scale))
        size = 1 + self.closer
        return ((self.left + column // (2 * size), self.top + row // size),)

    def nearest_shown(self, cell: Cell) -> Cell:
        return (
            max(self.left, min(self.left + self.width - 1, cell[0])),
            max(self.top, min(self.top + self.height - 1, cell[1])),
        )

    def fits(self, cells: list[Cell]) -> bool:
        xs, ys = [x for x, _ in cells], [y for _, y in cells]
        return not cells or (
            max(xs) - min(xs) <= self.width - self.scale
            and max(ys) - min(ys) <= self.height - self.scale
        )

    def including(self, cell: Cell, margin: int = _MARGIN) -> "Camera":
        """Scrolled no more than it takes to show the cell."""
        left = min(cell[0] - margin, max(self.left, cell[0] + margin + 1 - self.width))
        top = min(cell[1] - margin, max(self.top, cell[1] + margin + 1 - self.height))
        return replace(self, left=left, top=top)

    def centered(self, cell: Cell) -> "Camera":
        return replace(self, left=cell[0] - self.width // 2, top=cell[1] - self.height // 2)

    def within(self, ground: Ground, beyond: list[Cell]) -> "Camera":
        """Kept on the map, and on these cells past its edge. The smaller is centered."""

        def place(at: int, span: int, side: int, others: list[int]) -> int:
            least = min([0, *(other - _MARGIN for other in others if other < 0)])
            most = max([side, *(other + _MARGIN + 1 for other in others if other >= side)]) - span
            at = (least + most) // 2 if most < least else max(least, min(most, at))
            return at - at % self.scale

        left = place(self.left, self.width, ground.width, [x for x, _ in beyond])
        top = place(self.top, self.height, ground.height, [y for _, y in beyond])
        return replace(self, left=left, top=top)
