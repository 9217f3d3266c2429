"""One unit's fire as the player plans it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from brg_auto.skills.targeting import expected_damage, softness, volley
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.rulebook.gunnery import guns, line_to, odds, why_not
from brg_engine.rulebook.power import after_firing
from brg_engine.types.orders import Order, Shot
from brg_engine.types.rules import Delivery, Rules
from brg_engine.types.units import Item, Mount, Unit
from brg_engine.types.views import Contact, View

_FRESH = 2  # turns for which a lost contact is still offered to a mortar
LONG_SHOT = 15  # percent; under it, a costly shot is saved unless the player says otherwise
_SLOWED = RANGE // 2


@dataclass(frozen=True)
class FirePlan:
    """A weapon that cannot bear on the chosen target takes the best one that it can.

    One hit finishes a drone, so against drones each weapon takes another.
    """

    rules: Rules
    unit: Unit
    targets: tuple[Contact, ...]  # best first
    target: Contact | None
    spot: Point | None = None  # where the mortars fire instead
    held: frozenset[int] = frozenset()
    lavish: frozenset[int] = frozenset()  # the mounts that take even a long shot

    @classmethod
    def best(cls, rules: Rules, unit: Unit, view: View) -> "FirePlan":
        def worth(contact: Contact) -> tuple[bool, float, int]:
            value = _expected_damage(rules, unit, contact) * softness(
                contact, line_to(unit, contact)
            )
            value *= 1.25 if contact.id == view.team_target else 1
            return not contact.age, value, -distance(unit.at, contact.at)

        offered = [
            contact
            for contact in view.contacts
            if not contact.age or (contact.age <= _FRESH and _expected_damage(rules, unit, contact))
        ]
        targets = tuple(sorted(offered, key=worth, reverse=True))
        target = targets[0] if targets and not targets[0].age else None
        loaded = [i for i, gun in guns(rules, unit).items() if rules.weapons[gun.weapon].rounds]
        lavish = loaded if view.turn == view.resupply_turn else ()
        return cls(rules, unit, targets, target, lavish=frozenset(lavish))

    @cached_property
    def guns(self) -> dict[int, Mount]:
        return guns(self.rules, self.unit)

    @cached_property
    def has_shot(self) -> bool:
        unit, reach = self.unit, self.rules.objectives.strike_range * RANGE
        if unit.item is Item.STRIKE and self.target and distance(unit.at, self.target.at) <= reach:
            return True
        return any(_expected_damage(self.rules, unit, target) for target in self.targets)

    @property
    def may_fire(self) -> bool:
        """Whether its tactic leaves it the fire phase."""
        return self.unit.tactic is None or self.rules.tactics[self.unit.tactic].fires

    @property
    def mortars(self) -> list[int]:
        return [
            index
            for index, mount in enumerate(self.unit.mounts)
            if self.rules.weapons[mount.weapon].delivery is Delivery.INDIRECT
        ]

    def aimed_at(self, target: Contact) -> "FirePlan":
        return replace(self, target=target, spot=None)

    def cycled(self, step: int) -> "FirePlan":
        if not self.targets:
            return self
        index = self.targets.index(self.target) + step if self.target in self.targets else 0
        return self.aimed_at(self.targets[index % len(self.targets)])

    def toggled(self, mounts: Sequence[int]) -> "FirePlan":
        """Holds these mounts, or frees them if all of them are held."""
        chosen = {index for index in mounts if index in self.guns}
        saved = set(filter(self.is_saved, chosen))
        if saved and not any(shot.mount in chosen for shot in self.shots):
            return replace(self, lavish=self.lavish | saved)
        return replace(self, held=self.held - chosen if chosen <= self.held else self.held | chosen)

    def is_saved(self, index: int) -> bool:
        """Whether the mount could fire, and is silent only because the shot is a long one."""
        aim = self.aim_of(index)
        if aim is None or index in self.held or any(shot.mount == index for shot in self.shots):
            return False
        barred = why_not(self.rules, self.unit, self.guns[index], line_to(self.unit, aim))
        return barred is None and self.is_wasted(index, aim)

    def aim_of(self, index: int) -> Contact | Point | None:
        return self.spot if self.spot and index in self.mortars else self.target

    @cached_property
    def shots(self) -> tuple[Shot, ...]:
        unit = self.unit
        preferences: list[tuple[int, list[Contact | Point]]] = []
        for index in self.guns:
            aim = self.aim_of(index)
            if index not in self.held and aim is not None:
                others = [c for c in self.targets if not c.age] if aim is self.target else []
                choices: list[Contact | Point] = [
                    choice for choice in (aim, *others) if not self.is_wasted(index, choice)
                ]
                if isinstance(aim, Contact) and aim.sighting and aim.sighting.design.drone:
                    taken = {shot.target for shot in volley(self.rules, unit, preferences)}
                    choices.sort(key=lambda c: isinstance(c, Contact) and c.id in taken)
                preferences.append((index, choices))
        return volley(self.rules, unit, preferences)

    @cached_property
    def aims(self) -> dict[int, Contact | Point]:
        """What each mount that fires is aimed at."""
        contacts = {contact.id: contact for contact in self.targets}
        return {
            shot.mount: contacts[shot.target] if isinstance(shot.target, str) else shot.target
            for shot in self.shots
        }

    @property
    def chief(self) -> Contact | Point | None:
        """What will really be fired on, which may not be the chosen target."""
        aims = self.aims.values()
        return self.target if self.target in aims else next(iter(aims), self.target)

    @property
    def order(self) -> Order:
        return Order(self.unit.id, shots=self.shots)

    @property
    def next_mobility(self) -> int:
        """What the energy left after this fire will give in the next move."""
        return after_firing(self.rules, self.unit, self.shots).mobility

    def obstacle(self) -> str | None:
        """Why a target that is within the first weapon's reach cannot be fired on."""
        target, unit = self.target, self.unit
        if target is None or not unit.mounts or not self.may_fire:
            return None
        line = line_to(unit, target)
        if line.apart > self.rules.weapons[unit.mounts[0].weapon].max_range * RANGE:
            return None
        reason = why_not(self.rules, unit, unit.mounts[0], line)
        return reason and f"No shot at {target.id}: {reason}"

    def is_wasted(self, index: int, aim: Contact | Point) -> bool:
        """Whether the shot is too long for what it costs."""
        weapon = self.rules.weapons[self.guns[index].weapon]
        if index in self.lavish or not isinstance(aim, Contact):
            return False
        if odds(self.rules, self.unit, weapon, line_to(self.unit, aim)).chance >= LONG_SHOT:
            return False
        return bool(weapon.rounds) or self._slows(self.guns[index].weapon, aim)

    def _slows(self, weapon: str, aim: Contact) -> bool:
        """Whether firing every weapon of this kind would cost a good part of the next move."""
        shots = tuple(Shot(n, aim.id) for n, gun in self.guns.items() if gun.weapon == weapon)
        spared, fired = (after_firing(self.rules, self.unit, s).mobility for s in ((), shots))
        return spared - fired >= _SLOWED


def _expected_damage(rules: Rules, unit: Unit, contact: Contact) -> float:
    return expected_damage(rules, unit, line_to(unit, contact))
