"""Gives each drone a number of its own, since a later wave takes over an earlier one's letters."""

from itertools import count
from typing import NamedTuple

from brg_engine.labels import is_friend
from brg_engine.types.events import Destroyed
from brg_engine.types.gauntlet import Origin
from brg_engine.types.views import View


class _Drone(NamedTuple):
    number: int
    origin: Origin
    met_on: int


class DroneRoll:
    def __init__(self, stay: int) -> None:
        self._stay = stay
        self._numbers = count(1)
        self._by_letter: dict[str, _Drone] = {}

    def number_of(self, letter: str) -> int | None:
        return self._by_letter[letter].number if letter in self._by_letter else None

    def follow(self, view: View) -> None:
        """A letter is a new drone's if the last one fell, was of another kind, or has left."""
        for event in view.events:
            if isinstance(event, Destroyed):
                self._by_letter.pop(event.unit, None)
        seen = {c.id: c.sighting.design.drone for c in view.contacts if c.sighting}
        seen |= {unit.id: unit.design.drone for unit in view.allies if not is_friend(unit.id)}
        for letter, origin in seen.items():
            last = self._by_letter.get(letter)
            is_same = last and last.origin is origin and view.turn < last.met_on + self._stay
            if origin and not is_same:
                self._by_letter[letter] = _Drone(next(self._numbers), origin, view.turn)
