"""Personas: each turn a unit scores six actions by its character, and carries out the best."""

from dataclasses import dataclass
from enum import StrEnum
from random import Random

from brg_auto.auto import Auto, Stage
from brg_auto.skills.pilot import without_stalling
from brg_auto.skills.steering import Move, Steering, circles, close_on, run_from
from brg_auto.skills.targeting import firing_at, front_armor, main_weapon, volley, within_reach
from brg_auto.tuning import PersonaTuning
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.gunnery import can_fire, guns, sees
from brg_engine.types.orders import Order
from brg_engine.types.rules import Delivery
from brg_engine.types.units import FRONT, REAR, Design, Unit
from brg_engine.types.views import Briefing, Contact, View

NOISE = 10
WHIM = 40  # one choice in this many gives way to a linked action
_POINT_BLANK = 3  # ranges
_STIRRING = RANGE // 2  # a change of range that counts as coming or going


class Action(StrEnum):
    ATTACK = "attack"
    ADVANCE = "advance"
    RETREAT = "retreat"
    HEAVY = "heavy fire"
    LIGHT = "light fire"
    PAUSE = "pause"


LINKED = {
    Action.ATTACK: (Action.ADVANCE, Action.HEAVY, Action.LIGHT),
    Action.ADVANCE: (Action.ATTACK, Action.HEAVY, Action.LIGHT, Action.PAUSE),
    Action.RETREAT: (Action.HEAVY, Action.LIGHT, Action.PAUSE),
    Action.HEAVY: (Action.LIGHT, Action.ADVANCE, Action.RETREAT),
    Action.LIGHT: (Action.HEAVY, Action.ADVANCE, Action.RETREAT),
    Action.PAUSE: (Action.ADVANCE, Action.RETREAT, Action.LIGHT),
}


@dataclass(frozen=True)
class Situation:
    health: float
    heavy_left: float  # of its ammunition, or for an energy weapon its energy
    light_left: float
    approach: int  # 1 if the target is coming nearer, -1 if it is making off, and else 0
    adjacent: bool  # within one move of point-blank range
    heavy_reaches: bool
    light_reaches: bool


def scores(tuning: PersonaTuning, situation: Situation) -> dict[Action, float]:
    """An action that is out of the question has no score."""
    vigor = 10 if situation.health >= 80 else 2 if situation.health >= 40 else -20
    attack = 0.9 * tuning.bravery + vigor + 0.2 * (tuning.close_skill - 60)
    retreat = (
        0.6 * (100 - tuning.bravery) + 0.55 * (100 - situation.health) + 8 * situation.approach
    )
    advance = 10 + 0.5 * tuning.bravery + 0.15 * situation.health - 10 * situation.approach
    if not (situation.heavy_reaches or situation.light_reaches):
        advance += 35  # nothing else would do the enemy any harm

    def shooting(skill: int, left: float) -> float:
        keep_it_off = 0.1 * (100 - situation.health) + 5 * abs(situation.approach)
        return 0.45 * skill + 0.3 * left + keep_it_off

    found = {Action.ADVANCE: advance, Action.RETREAT: retreat, Action.PAUSE: (attack + retreat) / 2}
    if situation.adjacent:
        found[Action.ATTACK] = attack
    if situation.heavy_reaches:
        lavish = 0.4 * (tuning.wastefulness - 40)
        found[Action.HEAVY] = shooting(tuning.heavy_skill, situation.heavy_left) + lavish
    if situation.light_reaches:
        lavish = 0.1 * tuning.wastefulness
        found[Action.LIGHT] = shooting(tuning.light_skill, situation.light_left) + 5 + lavish
    return found


def choose(scored: dict[Action, float], rng: Random) -> Action:
    noisy = {action: score + rng.uniform(-NOISE, NOISE) for action, score in scored.items()}
    action = max(noisy, key=lambda action: noisy[action])
    if rng.randrange(WHIM) == 0:
        return rng.choice([other for other in LINKED[action] if other in scored])
    return action


class Persona(Auto):
    """Takes its patrol and its driving from Auto. Its target is always the closest enemy."""

    def __init__(self, briefing: Briefing, tuning: PersonaTuning | None = None) -> None:
        super().__init__(briefing, Stage.COMMS)
        self._persona_tuning = tuning or PersonaTuning()
        self.actions: dict[str, Action] = {}  # this turn's, by unit
        self._last_seen: dict[tuple[str, str], Point] = {}

    def plan_motion(self, unit: Unit, view: View) -> Order:
        self.actions.pop(unit.id, None)
        return super().plan_motion(unit, view)

    def _why_unfit(self, unit: Unit) -> str | None:
        """Whether to run from damage is for its character to say."""
        return None if main_weapon(self.rules, unit) else "nothing to fire"

    def _engage(self, unit: Unit, view: View, target: Contact) -> Move:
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
        action = self.actions[unit.id] = choose(scores(self._persona_tuning, situation), self.rng)
        mounts = heavy if action is Action.HEAVY else light
        return self._move(unit, target, action, mounts), f"{action}: {target.id}"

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
        steering = Steering(self._ground, unit, target.at, self._by_stage.angle(self, unit, sides))
        if action is Action.RETREAT:
            return run_from(steering, target.at)
        if action is Action.PAUSE:
            return steering.straight(unit.heading, 0)
        if action is Action.ADVANCE:
            return close_on(steering, target.at, _POINT_BLANK * RANGE)
        weapon = self.rules.weapons[unit.mounts[mounts[0]].weapon]
        attacking = action is Action.ATTACK
        wanted = max(_POINT_BLANK, weapon.min_range + 1) if attacking else weapon.battle_range
        return circles(steering, target.at, wanted * RANGE, 0, self.rng, jump=attacking)[0]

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
    states: tuple[Unit | Design, ...] = unit, unit.design
    left, whole = (
        front_armor(state.armor) + 2 * (state.chassis + state.control + state.life_support)
        for state in states
    )
    return 100 * left / whole
