"""Carries out a persona's chosen action: a move, and then the fire that goes with it."""

from brg_auto import maneuvers
from brg_auto.auto import Auto, Stage
from brg_auto.persona.urges import Action, Situation, choose, scores
from brg_auto.pilot import without_stalling
from brg_auto.steering import Steering
from brg_auto.targeting import firing_at, main_weapon, volley, within_reach
from brg_auto.tuning import Character
from brg_engine.driving import Track
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.gunnery import can_fire, guns, sees
from brg_engine.types.orders import Order
from brg_engine.types.rules import Delivery
from brg_engine.types.units import FRONT, REAR, Unit
from brg_engine.types.views import Briefing, Contact, View

_POINT_BLANK = 3  # ranges
_STIRRING = RANGE // 2  # a change of range that counts as coming or going


class Persona(Auto):
    """Takes its patrol and its driving from Auto. Its target is always the closest enemy."""

    def __init__(self, briefing: Briefing, tuning: Character | None = None) -> None:
        super().__init__(briefing, Stage.COMMS)
        self.character = tuning or Character()
        self.actions: dict[str, Action] = {}  # this turn's, by unit
        self._last_seen: dict[tuple[str, str], Point] = {}

    def plan_motion(self, unit: Unit, view: View) -> Order:
        self.actions.pop(unit.id, None)
        return super().plan_motion(unit, view)

    def _why_unfit(self, unit: Unit) -> str | None:
        """Whether to run from damage is for its character to say."""
        return None if main_weapon(self.rules, unit) else "nothing to fire"

    def _engage(self, unit: Unit, view: View, target: Contact) -> tuple[Track, str]:
        heavy, light = self._arms(unit)
        situation = Situation(
            health=_health(unit),
            heavy_left=self._left(unit, heavy),
            light_left=self._left(unit, light),
            approach=self._approach(unit, target),
            adjacent=distance(unit.at, target.at) <= unit.mobility + 2 * _POINT_BLANK * RANGE,
            heavy_reaches=self._reaches(unit, heavy, target),
            light_reaches=self._reaches(unit, light, target),
        )
        action = self.actions[unit.id] = choose(scores(self.character, situation), self.rng)
        return self._move(
            unit, target, action, heavy if action is Action.HEAVY else light
        ), f"{action}: {target.id}"

    def plan_fire(self, unit: Unit, view: View) -> Order:
        """Only an attack or heavy fire spends the scarce weapon, and a retreat fires nothing."""
        action = self.actions.get(unit.id, Action.ATTACK if unit.run else Action.LIGHT)
        mounts = [] if action is Action.RETREAT else self._arms(unit)[1]
        if action in (Action.ATTACK, Action.HEAVY):
            mounts = list(guns(self.rules, unit))
        targets = within_reach(self.rules, unit, self._known_enemies(unit, view))
        shots = volley(self.rules, unit, [(mount, targets) for mount in mounts])
        shots = without_stalling(self.rules, unit, shots)
        return Order(unit.id, shots=shots, reason=firing_at(shots))

    def _move(self, unit: Unit, target: Contact, action: Action, mounts: list[int]) -> Track:
        sides = REAR if action is Action.RETREAT else FRONT
        steering = Steering(self._ground, unit, target.at, self._best_angle(unit, sides))
        if action is Action.RETREAT:
            return maneuvers.run(steering, target.at)
        if action is Action.PAUSE:
            return steering.straight(unit.heading, 0)
        if action is Action.ADVANCE:
            return maneuvers.close(steering, target.at, _POINT_BLANK * RANGE)
        weapon = self.rules.weapons[unit.mounts[mounts[0]].weapon]
        attacking = action is Action.ATTACK
        wanted = max(_POINT_BLANK, weapon.min_range + 1) if attacking else weapon.battle_range
        return maneuvers.circles(steering, target.at, wanted * RANGE, 0, self.rng, jump=attacking)[
            0
        ]

    def _arms(self, unit: Unit) -> tuple[list[int], list[int]]:
        """The mounts for heavy fire, and for light: half of those, and any lesser weapons."""
        working = [n for n, mount in enumerate(unit.mounts) if can_fire(self.rules, mount)]
        damages = [self.rules.weapons[unit.mounts[n].weapon].damage for n in working]
        heavy = [n for n, damage in zip(working, damages, strict=True) if damage == max(damages)]
        return heavy, heavy[: (len(heavy) + 1) // 2] + [n for n in working if n not in heavy]

    def _left(self, unit: Unit, mounts: list[int]) -> float:
        full = sum([unit.design.rounds[n] for n in mounts])
        if not full:
            return 100 * unit.energy / (unit.design.reactor + unit.design.battery)
        return 100 * sum([unit.mounts[n].rounds for n in mounts]) / full

    def _reaches(self, unit: Unit, mounts: list[int], target: Contact) -> bool:
        weapons = [self.rules.weapons[unit.mounts[n].weapon] for n in mounts]
        return any(
            distance(unit.at, target.at) <= weapon.max_range * RANGE
            and (sees(unit, target) or weapon.delivery is Delivery.INDIRECT)
            for weapon in weapons
        )

    def _approach(self, unit: Unit, target: Contact) -> int:
        before = self._last_seen.get((unit.id, target.id), target.at)
        self._last_seen[unit.id, target.id] = target.at
        nearer = distance(unit.at, before) - distance(unit.at, target.at)
        return (nearer > _STIRRING) - (nearer < -_STIRRING)


def _health(unit: Unit) -> float:
    """Its front armor and its vitals, which are what it will die for want of."""
    new = unit.design
    left = sum([unit.armor[side] for side in FRONT]) + 2 * (
        unit.chassis + unit.control + unit.life_support
    )
    whole = sum([new.armor[side] for side in FRONT]) + 2 * (
        new.chassis + new.control + new.life_support
    )
    return 100 * left / whole
