"""Which cells are on screen, and where."""

from dataclasses import dataclass, replace

from brg_engine.geometry import Cell
from brg_engine.ground import Ground

_MARGIN = 2  # cells kept between what matters and the edge


@dataclass(frozen=True)
class Camera:
    """Close up, a cell is two columns of one row. In the overview it is half of a character."""

    columns: int
    rows: int
    overview: bool
    left: int = 0
    top: int = 0

    @property
    def width(self) -> int:
        return self.columns if self.overview else self.columns // 2

    @property
    def height(self) -> int:
        return self.rows * 2 if self.overview else self.rows

    def shows(self, cell: Cell) -> bool:
        return 0 <= cell[0] - self.left < self.width and 0 <= cell[1] - self.top < self.height

    def cells_at(self, column: int, row: int) -> tuple[Cell, ...]:
        if self.overview:
            x, y = self.left + column, self.top + 2 * row
            return (x, y), (x, y + 1)
        return ((self.left + column // 2, self.top + row),)

    def nearest_shown(self, cell: Cell) -> Cell:
        return (
            max(self.left, min(self.left + self.width - 1, cell[0])),
            max(self.top, min(self.top + self.height - 1, cell[1])),
        )

    def fits(self, cells: list[Cell]) -> bool:
        xs, ys = [x for x, _ in cells], [y for _, y in cells]
        return not cells or (max(xs) - min(xs) < self.width and max(ys) - min(ys) < self.height)

    def including(self, cell: Cell, margin: int = _MARGIN) -> "Camera":
        """Scrolled no more than it takes to show the cell."""
        left = min(cell[0] - margin, max(self.left, cell[0] + margin + 1 - self.width))
        top = min(cell[1] - margin, max(self.top, cell[1] + margin + 1 - self.height))
        return replace(self, left=left, top=top)

    def centered(self, cell: Cell) -> "Camera":
        return replace(self, left=cell[0] - self.width // 2, top=cell[1] - self.height // 2)

    def within(self, ground: Ground) -> "Camera":
        """Kept on the map, which is centered if it is the smaller."""
        spare_x, spare_y = ground.width - self.width, ground.height - self.height
        left = spare_x // 2 if spare_x < 0 else max(0, min(spare_x, self.left))
        top = spare_y // 2 if spare_y < 0 else max(0, min(spare_y, self.top))
        return replace(self, left=left, top=top)
