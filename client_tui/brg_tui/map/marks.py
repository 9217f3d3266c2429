"""The signs that stand for things on the map, before any choice of color."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from brg_engine.geometry import Point
from brg_engine.types.gauntlet import Origin
from brg_engine.types.units import Design, Role, Unit
from brg_engine.types.views import Contact, View
from brg_tui.words import arrow


class Ink(Enum):
    """What a mark is."""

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
    PRIZE = auto()
    OURS = auto()
    THEIRS = auto()
    DOMINANT = auto()
    MUTANT = auto()
    CROSSBREED = auto()
    NEW = auto()


class Mark(NamedTuple):
    text: str  # one or two columns; the overview may show only the first
    ink: Ink


DRONE_MARKS = {
    Origin.DOMINANT: Mark("@", Ink.DOMINANT),
    Origin.MUTANT: Mark("%", Ink.MUTANT),
    Origin.CROSSBREED: Mark("&", Ink.CROSSBREED),
    Origin.NEW: Mark("○", Ink.NEW),
}


class Figure(NamedTuple):
    name: str
    at: Point
    mark: Mark


def figures(view: View, selected: str) -> Iterator[Figure]:
    """Every unit in a view, the most important first."""
    friends = sorted((*view.units, *view.allies), key=lambda unit: unit.id != selected)
    marks = [
        Figure(unit.id, unit.at, unit_mark(unit, selected=unit.id == selected)) for unit in friends
    ]
    yield from marks[:1]
    yield from (Figure(c.id, c.at, contact_mark(c)) for c in view.contacts if not c.age)
    yield from marks[1:]
    yield from (Figure(c.id, c.at, contact_mark(c)) for c in view.contacts if c.age)


def unit_mark(unit: Unit, *, selected: bool) -> Mark:
    """One who sees everything is shown the other teams' units too, and those have letters."""
    if unit.design.drone and not selected:
        return _drone_mark(unit.id, unit.design.drone)
    side = Ink.FRIEND if unit.id.isdigit() else Ink.ENEMY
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
