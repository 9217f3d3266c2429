"""The marks on the map at one moment, and what is lit, before any choice of zoom or color."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from math import isqrt
from typing import NamedTuple

from brg_engine.geometry import (
    RANGE,
    Cell,
    Point,
    bearing,
    between,
    cell_of,
    center_of,
    distance,
    swing,
)
from brg_engine.labels import is_friend
from brg_engine.rulebook.field import from_center
from brg_engine.rulebook.flight import Run
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_engine.types.gauntlet import Origin
from brg_engine.types.maps import Terrain
from brg_engine.types.units import Armor, Design, Role, Unit
from brg_engine.types.views import Contact, Field, Sighting, View
from brg_tui.look.palette import Ink, Wash
from brg_tui.model.shading import Shading
from brg_tui.model.words import arrow


class Mark(NamedTuple):
    text: str  # one or two columns; the overview may show only the first
    ink: Ink


DRONE_MARKS = {
    Origin.DOMINANT: Mark("@", Ink.DOMINANT),
    Origin.MUTANT: Mark("%", Ink.MUTANT),
    Origin.CROSSBREED: Mark("&", Ink.CROSSBREED),
    Origin.NEW: Mark("○", Ink.NEW),
}


class Hull(NamedTuple):
    """What the closer zoom shows of a unit."""

    heading: int
    armor: Armor
    full: Armor


def hull_of(seen: Unit | Sighting | None) -> Hull | None:
    if seen is None or seen.design.drone:
        return None
    return Hull(seen.heading, seen.armor, seen.design.armor)


class Figure(NamedTuple):
    name: str
    at: Point
    mark: Mark
    hull: Hull | None = None


def figures(view: View, selected: str) -> Iterator[Figure]:
    """Every unit in a view, the most important first."""
    friends = sorted((*view.units, *view.allies), key=lambda unit: unit.id != selected)
    marks = [
        Figure(unit.id, unit.at, unit_mark(unit, selected=unit.id == selected), hull_of(unit))
        for unit in friends
    ]
    yield from marks[:1]
    yield from (
        Figure(c.id, c.at, contact_mark(c), hull_of(c.sighting)) for c in view.contacts if not c.age
    )
    yield from marks[1:]
    yield from (Figure(c.id, c.at, contact_mark(c)) for c in view.contacts if c.age)


def unit_mark(unit: Unit, *, selected: bool) -> Mark:
    """One who sees everything is shown the other teams' units too, and those have letters."""
    if unit.design.drone and not selected:
        return _drone_mark(unit.id, unit.design.drone)
    side = Ink.FRIEND if is_friend(unit.id) else Ink.ENEMY
    text = unit.id + _sign(unit.design, unit.heading)
    return Mark(text[:2], Ink.SELECTED if selected else side)


def contact_mark(contact: Contact) -> Mark:
    if contact.age:
        return Mark(f"{contact.id.lower()}?"[:2], Ink.REMEMBERED)
    if contact.sighting is None:
        return Mark(f"{contact.id}?"[:2], Ink.RELAYED)
    if origin := contact.sighting.design.drone:
        return _drone_mark(contact.id, origin)
    text = contact.id + _sign(contact.sighting.design, contact.sighting.heading)
    return Mark(text[:2], Ink.ENEMY)


def _sign(design: Design, heading: int) -> str:
    return "#" if design.role is Role.TURRET else arrow(heading, flies=design.flies)


def _drone_mark(label: str, origin: Origin) -> Mark:
    glyph, ink = DRONE_MARKS[origin]
    return Mark((label + glyph)[:2], ink)


@dataclass
class Picture:
    ground: Ground
    eye: Point | None  # whose sight lights the map
    closing: Field | None
    eye_run: Run = ()  # if the eye is an Aero's
    units: dict[Cell, Mark] = field(default_factory=dict)
    true_cells: dict[Cell, Cell] = field(default_factory=dict)  # of the unit drawn in each
    hulls: dict[Cell, Hull] = field(default_factory=dict)
    marks: dict[Cell, Mark] = field(default_factory=dict)  # drawn under units
    flashes: dict[Cell, Mark] = field(default_factory=dict)  # and over them
    beacons: dict[Cell, Mark] = field(default_factory=dict)  # marks to point to from the edge
    reach: frozenset[Cell] = frozenset()
    washes: dict[Cell, Wash] = field(default_factory=dict)  # wherever `reach` is not
    shading: Shading | None = None  # by danger, in place of the eye's light
    cursor: Cell | None = None
    subjects: list[Point] = field(default_factory=list)  # to be kept in frame, chief first
    extras: list[Point] = field(default_factory=list)  # and these, as far as there is room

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

    def put_ghost(self, cell: Cell, mark: Mark, unit: Unit) -> None:
        """Where a unit would stand after its move, over whatever else is there."""
        self.flashes[cell] = mark
        if hull := hull_of(unit):
            self.hulls[cell] = hull

    def draw_run(self, run: Run, mark: Mark) -> None:
        for start, end in pairwise(run):
            self.draw_line(start[:2], end[:2], mark)

    def put_units(self, figures: Iterable[Figure]) -> dict[str, Cell]:
        """Where each was drawn. One whose cell is taken moves aside, so that none is hidden."""
        cells = {}
        for name, at, mark, hull in figures:
            x, y = cell_of(at)
            around = [(x + dx, y + dy) for dx in (0, -1, 1) for dy in (0, -1, 1)]
            holds = self.ground.holds
            free = [c for c in around if c not in self.units and holds(c) == holds((x, y))]
            if mark.ink is Ink.REMEMBERED and (x, y) in self.units:
                free = []
            cells[name] = min(free, key=lambda c: distance(center_of(c), at), default=(x, y))
            if hull and cells[name] not in self.units:
                self.hulls[cells[name]] = hull
            self.units.setdefault(cells[name], mark)
            self.true_cells.setdefault(cells[name], (x, y))
        return cells


def is_outside(ground: Ground, closing: Field | None, cell: Cell, *, soon: bool = False) -> bool:
    if closing is None:
        return False
    radius = closing.next_radius if soon else closing.radius
    return from_center(ground, closing, center_of(cell)) > radius


@lru_cache(maxsize=64)
def fan(ground: Ground, at: Point, heading: int, arc: int, reach: range) -> frozenset[Cell]:
    """The ground in sight that is within `arc` degrees of a heading, at these distances."""
    return frozenset(
        cell
        for cell in lit_from(ground, at)
        if distance(at, place := center_of(cell)) in reach
        and abs(swing(heading, bearing(at, place))) <= arc
        and ground.cost_at(cell)
    )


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
