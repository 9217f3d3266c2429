"""What is on the map at one moment, before any choice of zoom or color."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from brg_engine.geometry import RANGE, Cell, Point, between, cell_of, center_of, distance
from brg_engine.ground import Ground
from brg_engine.sight import can_see
from brg_engine.types.views import Contact, Field, View
from brg_tui.words import arrow


class Ink(Enum):
    """What a mark is. The first seven are units."""

    SELECTED = auto()
    FRIEND = auto()
    ENEMY = auto()
    TARGET = auto()
    RELAYED = auto()
    REMEMBERED = auto()
    GHOST = auto()
    PATH = auto()
    AIM = auto()
    OUR_FIRE = auto()
    THEIR_FIRE = auto()
    BLAST = auto()
    WRECK = auto()
    CURSOR = auto()


class Mark(NamedTuple):
    text: str  # one or two columns; the overview may show only the first
    ink: Ink


@dataclass
class Picture:
    ground: Ground
    eye: Point | None  # whose sight lights the map
    closing: Field | None
    units: dict[Cell, Mark] = field(default_factory=dict)
    marks: dict[Cell, Mark] = field(default_factory=dict)  # drawn under units
    flashes: dict[Cell, Mark] = field(default_factory=dict)  # and over them
    reach: frozenset[Cell] = frozenset()
    cursor: Cell | None = None
    subjects: list[Point] = field(default_factory=list)  # to be kept in frame, chief first

    def lit(self) -> frozenset[Cell]:
        return frozenset() if self.eye is None else _visible(self.ground, self.eye)

    def draw_line(self, start: Point, end: Point, mark: Mark) -> None:
        steps = max(1, max(abs(end[0] - start[0]), abs(end[1] - start[1])) // RANGE + 1)
        for step in range(1, steps + 1):
            self.marks[cell_of(between(start, end, step, steps))] = mark

    def put_unit(self, at: Point, mark: Mark) -> None:
        """Later units cover earlier ones in the same cell."""
        self.units[cell_of(at)] = mark


def figures(view: View, selected: str) -> Iterator[tuple[str, Point, Mark]]:
    """Every unit in a view with its place and its mark, the most important last."""
    for contact in sorted(view.contacts, key=lambda contact: not contact.age):
        yield contact.id, contact.at, contact_mark(contact)
    for unit in sorted((*view.allies, *view.units), key=lambda unit: unit.id == selected):
        ink = Ink.SELECTED if unit.id == selected else Ink.FRIEND
        yield unit.id, unit.at, Mark((unit.id + arrow(unit.heading))[:2], ink)


def contact_mark(contact: Contact) -> Mark:
    if contact.age:
        return Mark(f"{contact.id.lower()}?"[:2], Ink.REMEMBERED)
    if contact.sighting is None:
        return Mark(f"{contact.id}?"[:2], Ink.RELAYED)
    return Mark((contact.id + arrow(contact.sighting.heading))[:2], Ink.ENEMY)


@lru_cache(maxsize=64)
def _visible(ground: Ground, eye: Point) -> frozenset[Cell]:
    (x, y), reach = cell_of(eye), ground.rules.sight.sensors + 1
    return frozenset(
        (column, row)
        for column in range(max(0, x - reach), min(ground.width, x + reach + 1))
        for row in range(max(0, y - reach), min(ground.height, y + reach + 1))
        if can_see(ground, eye, center_of((column, row)))
    )


def is_outside(closing: Field | None, cell: Cell, *, soon: bool = False) -> bool:
    if closing is None:
        return False
    radius = closing.next_radius if soon else closing.radius
    return distance(center_of(cell), closing.center) > radius
