"""What is on the map at one moment, before any choice of zoom or color."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from brg_engine.flight import Run
from brg_engine.geometry import RANGE, Cell, Point, between, cell_of, center_of, distance
from brg_engine.ground import Ground
from brg_engine.types.views import Field
from brg_tui.map.lighting import lit_from, lit_from_the_air
from brg_tui.map.marks import (
    Figure,
    Ink,
    Mark,
)


@dataclass
class Picture:
    ground: Ground
    eye: Point | None  # whose sight lights the map
    closing: Field | None
    eye_run: Run = ()  # if the eye is an Aero's
    units: dict[Cell, Mark] = field(default_factory=dict)
    true_cells: dict[Cell, Cell] = field(default_factory=dict)  # of the unit drawn in each
    marks: dict[Cell, Mark] = field(default_factory=dict)  # drawn under units
    flashes: dict[Cell, Mark] = field(default_factory=dict)  # and over them
    beacons: dict[Cell, Mark] = field(default_factory=dict)  # marks to point to from the edge
    reach: frozenset[Cell] = frozenset()
    cursor: Cell | None = None
    subjects: list[Point] = field(default_factory=list)  # to be kept in frame, chief first

    def lit(self) -> frozenset[Cell]:
        if self.eye_run:
            return lit_from_the_air(self.ground, self.eye_run)
        return frozenset() if self.eye is None else lit_from(self.ground, self.eye)

    def mark_at(self, cell: Cell) -> Mark | None:
        return self.flashes.get(cell) or self.units.get(cell) or self.marks.get(cell)

    def draw_line(self, start: Point, end: Point, mark: Mark) -> None:
        steps = max(1, max(abs(end[0] - start[0]), abs(end[1] - start[1])) // RANGE + 1)
        for step in range(1, steps + 1):
            self.marks[cell_of(between(start, end, step, steps))] = mark

    def draw_run(self, run: Run, mark: Mark) -> None:
        for start, end in pairwise(run):
            self.draw_line(start[:2], end[:2], mark)

    def put_units(self, figures: Iterable[Figure]) -> dict[str, Cell]:
        """Where each was drawn. One whose cell is taken moves aside, so that none is hidden."""
        cells = {}
        for name, at, mark in figures:
            x, y = cell_of(at)
            around = [(x + dx, y + dy) for dx in (0, -1, 1) for dy in (0, -1, 1)]
            holds = self.ground.holds
            free = [c for c in around if c not in self.units and holds(c) == holds((x, y))]
            if mark.ink is Ink.REMEMBERED and (x, y) in self.units:
                free = []
            cells[name] = min(free, key=lambda c: distance(center_of(c), at), default=(x, y))
            self.units.setdefault(cells[name], mark)
            self.true_cells.setdefault(cells[name], (x, y))
        return cells


def is_outside(closing: Field | None, cell: Cell, *, soon: bool = False) -> bool:
    if closing is None:
        return False
    radius = closing.next_radius if soon else closing.radius
    return distance(center_of(cell), closing.center) > radius
