"""Gives each drone a number of its own, and notes the hits that drones land.

A letter would not do, since a later wave takes over an earlier one's.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from brg_engine.geometry import distance
from brg_engine.labels import is_friend
from brg_engine.types.events import Destroyed, Fired
from brg_engine.types.gauntlet import Origin
from brg_engine.types.units import Facing
from brg_engine.types.views import View


class Drone(NamedTuple):
    number: int
    origin: Origin
    met_on: int


class Hit(NamedTuple):
    """On one of the players' units."""

    turn: int
    damage: int
    facing: Facing | None
    stood_still: bool
    drone: Drone | None  # None, like the length, if it was not seen
    length: int | None


class DroneRoll:
    def __init__(self, stay: int) -> None:
        self._stay = stay
        self._numbers = count(1)
        self._by_letter: dict[str, Drone] = {}
        self._last: View | None = None
        self.hits: list[Hit] = []

    def number_of(self, letter: str) -> int | None:
        return self._by_letter[letter].number if letter in self._by_letter else None

    def follow(self, view: View) -> None:
        """A letter is a new drone's if the last one fell, was of another kind, or has left."""
        if self._last and view.board and view.board.wave:
            self.hits += self._hits_in(view, self._last)
        self._last = view
        for event in view.events:
            if isinstance(event, Destroyed):
                self._by_letter.pop(event.unit, None)
        seen = {c.id: c.sighting.design.drone for c in view.contacts if c.sighting}
        seen |= {unit.id: unit.design.drone for unit in view.allies if not is_friend(unit.id)}
        for letter, origin in seen.items():
            last = self._by_letter.get(letter)
            is_same = last and last.origin is origin and view.turn < last.met_on + self._stay
            if origin and not is_same:
                self._by_letter[letter] = Drone(next(self._numbers), origin, view.turn)

    def _hits_in(self, view: View, before: View) -> Iterator[Hit]:
        targets = {u.id: u for u in (*before.units, *before.allies) if not u.design.drone}
        for shot in view.events:
            if isinstance(shot, Fired) and shot.damage and (unit := targets.get(shot.target or "")):
                drone = self._by_letter.get(shot.attacker or "")
                length = distance(shot.origin, unit.at) if shot.origin else None
                yield Hit(before.turn, shot.damage, shot.facing, not unit.moved, drone, length)
