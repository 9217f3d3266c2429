"""Fields moves where its fields push it. It faces, fires, searches and flies as Auto does."""

from math import atan2, degrees, hypot
from typing import Final

from mypy_extensions import mypyc_attr

from brg_auto.auto import Auto
from brg_auto.fields.forces import Body, Surroundings, decode
from brg_auto.skills.steering import Move
from brg_auto.skills.targeting import main_weapon
from brg_auto.tuning import Genome, UnitType
from brg_engine.geometry import RANGE, distance, swing
from brg_engine.rulebook.designs import new_unit
from brg_engine.types.events import Fired
from brg_engine.types.rules import Rules
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Briefing, Contact, View

_RESTED: Final = 4  # turns without a shot, after which an enemy counts as wholly ready


@mypyc_attr(allow_interpreted_subclasses=True)
class Fields(Auto):
    def __init__(self, briefing: Briefing, tuning: Genome) -> None:
        super().__init__(briefing)
        self._types = tuning.types
        self._instincts = decode(tuning.genes, len(tuning.types))
        self._kinds: dict[str, int] = {}  # by the id of a unit or a contact
        self._fired_on: dict[str, int] = {}
        self._felt: View | None = None
        self._surroundings: list[Surroundings] = []

    def _why_unfit(self, unit: Unit) -> str | None:
        """Whether a tank runs is for its fields to say."""
        return super()._why_unfit(unit) if unit.run else None

    def _engage(self, unit: Unit, view: View, target: Contact) -> Move:
        if view is not self._felt:
            self._feel(view)
        surroundings = self._surroundings[self._kind(unit.id, unit.design)]
        right, down = surroundings.force(unit.at)
        heading = round(degrees(atan2(right, -down)))
        # A force of 1 or more is full speed. The length allows for roads.
        length = round(min(1.0, hypot(right, down)) * 1.25 * unit.mobility)
        steering = self._steering(unit, target)
        track = steering.toward(heading, length)
        if abs(swing(unit.heading, heading)) > 90:
            backward = steering.straight(heading, length, reverse=True)
            if distance(unit.at, backward.at) > distance(unit.at, track.at):
                track = backward
        goal = surroundings.goal
        nearer = distance(track.at, goal.at) < distance(unit.at, goal.at)
        return track, f"{'drawn toward' if nearer else 'pushed away from'} {goal.id}"

    def _feel(self, view: View) -> None:
        self._felt = view
        for event in view.events:
            if isinstance(event, Fired) and event.attacker:
                self._fired_on[event.attacker] = view.turn
        friends = [self._friend(unit) for unit in (*view.units, *view.allies) if not unit.run]
        enemies = [self._enemy(contact, view.turn) for contact in self._live_tanks or self._live]
        self._surroundings = [Surroundings(own, friends, enemies) for own in self._instincts]

    def _friend(self, unit: Unit) -> Body:
        new = unit.design
        health = sum(unit.armor) / max(1, sum(new.armor))
        if rounds := sum(new.rounds):
            readiness = sum([mount.rounds for mount in unit.mounts]) / rounds
        else:
            readiness = unit.energy / (new.reactor + new.battery)
        return Body(unit.id, unit.at, self._kind(unit.id, new), health, readiness)

    def _enemy(self, contact: Contact, turn: int) -> Body:
        """One that has only been relayed counts as whole, and of the first type."""
        kind, health = self._kinds.get(contact.id, 0), 1.0
        if seen := contact.sighting:
            kind = self._kind(contact.id, seen.design)
            health = sum(seen.armor) / max(1, sum(seen.design.armor))
        rested = min(_RESTED, turn - self._fired_on.get(contact.id, -_RESTED))
        return Body(contact.id, contact.at, kind, health, rested / _RESTED)

    def _kind(self, name: str, design: Design) -> int:
        if name not in self._kinds:
            own = type_of(self.rules, design)
            unlikeness = [
                abs(own.battle_range - other.battle_range) / 3 + abs(own.mobility - other.mobility)
                for other in self._types
            ]
            self._kinds[name] = unlikeness.index(min(unlikeness))
        return self._kinds[name]


def type_of(rules: Rules, design: Design) -> UnitType:
    unit = new_unit(rules, design)
    weapon = main_weapon(rules, unit)
    return UnitType(weapon.battle_range if weapon else 0, round(unit.mobility / RANGE, 2))
