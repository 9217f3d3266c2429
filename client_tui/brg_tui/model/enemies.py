"""The enemies that the seat knows of, and the moves that the player supposes them to make."""

from dataclasses import dataclass, replace
from functools import cached_property

from msgspec import structs

from brg_engine.geometry import RANGE, Cell, Point, cell_of, distance
from brg_engine.guesses import likely_unit
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import guns
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.threats import stances
from brg_engine.types.units import Design, Unit
from brg_engine.types.views import Briefing, Contact, View
from brg_tui.model.plans.motion import MotionPlan

_FRESH = 2  # the greatest age of a contact that was lost in the last turn
_JUMP_HEADINGS = range(0, 360, 45)
_MOST_COUNTED = 12  # enemies whose fire on one unit is worked out, so that a crowd slows no key


@dataclass(frozen=True, eq=False)
class Enemy:
    """A contact whose design is known. What cannot be seen of it is taken to be as new."""

    ground: Ground
    contact: Contact
    unit: Unit

    @cached_property
    def stances(self) -> list[Unit]:
        return stances(self.ground, self.unit)

    @cached_property
    def jumps(self) -> list[Unit]:
        """A sample of the places that a jump could put it in. No seat sees a pack being spent."""
        found = []
        for heading in _JUMP_HEADINGS if jump_packs(self.unit) else ():
            track = Track(self.ground, self.unit)
            if track.jump(heading, self.ground.rules.motion.jump * RANGE):
                found.append(self._moved_to(track.at))
                track.turn(heading)
                if track.drive(2 * self.unit.mobility):
                    found.append(self._moved_to(track.at))
        return found

    @cached_property
    def longest_move(self) -> int:
        """Without a jump."""
        return max(
            max(way.moved * bool(way.run), distance(self.unit.at, way.at)) for way in self.stances
        )

    @cached_property
    def range(self) -> int:
        rules = self.ground.rules
        weapons = (rules.weapons[mount.weapon] for mount in guns(rules, self.unit).values())
        return max((weapon.max_range * RANGE for weapon in weapons), default=0)

    def _moved_to(self, at: Point) -> Unit:
        return structs.replace(self.unit, at=at, moved=distance(self.unit.at, at))


class Enemies:
    """Holds for one view. A guess changes what the screen predicts, and never an order."""

    def __init__(
        self, briefing: Briefing, ground: Ground, view: View, designs: dict[str, Design]
    ) -> None:
        self.selected: str | None = None  # the enemy that the player is moving
        self.cursor: Cell = (0, 0)
        self._briefing = briefing
        self._ground = ground
        self._contacts = [contact for contact in view.contacts if contact.age <= _FRESH]
        self._designs = designs
        self._plans: dict[str, MotionPlan] = {}

    @cached_property
    def known(self) -> dict[str, Enemy]:
        known = {}
        for contact in self._contacts:
            if design := self._designs.get(contact.id):
                unit = likely_unit(self._briefing, contact, design)
                known[contact.id] = Enemy(
                    self._ground, contact, structs.replace(unit, id=contact.id)
                )
        return known

    @property
    def unknown(self) -> list[str]:
        """Those that only a teammate has seen."""
        return [c.id for c in self._contacts if c.id not in self._designs and not c.age]

    @property
    def movable(self) -> list[str]:
        return [name for name, enemy in self.known.items() if not enemy.unit.run]

    @property
    def plan(self) -> MotionPlan | None:
        """The selected enemy's supposed move."""
        return self._plans.get(self.selected or "")

    @property
    def guesses(self) -> dict[str, MotionPlan]:
        return {name: plan for name, plan in self._plans.items() if not plan.is_blank}

    def threatening(self, at: Point) -> list[Enemy]:
        """Those that have this place deepest within their range."""
        known = self.known.values()
        return sorted(known, key=lambda enemy: distance(at, enemy.unit.at) - enemy.range)[
            :_MOST_COUNTED
        ]

    def select(self, name: str | None, facing: Point | None = None) -> None:
        """Wherever the enemy is then put, it turns toward `facing`."""
        self.selected = name
        if name is not None:
            unit = self.known[name].unit
            plan = self._plans.get(name) or MotionPlan(Track(self._ground, unit).ground, unit, None)
            self.change(replace(plan, enemy=facing))

    def change(self, plan: MotionPlan) -> None:
        self._plans[plan.unit.id] = plan
        self.cursor = plan.goal or cell_of(plan.track.at)

    def point_at(self, cell: Cell) -> None:
        if (plan := self.plan) and self._ground.holds(cell):
            self.change(plan.going_to(cell))
            self.cursor = cell

    def forget(self) -> None:
        """Drops the selected enemy's guess or, with none selected, every guess."""
        for name in [self.selected] if self.selected else list(self._plans):
            del self._plans[name]
        self.selected = None
