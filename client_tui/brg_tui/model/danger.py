"""What the known enemies could do to one of the player's units after its planned move."""

from dataclasses import dataclass
from typing import NamedTuple

from brg_engine.geometry import distance
from brg_engine.rulebook.tactics import cone_of
from brg_engine.rulebook.threats import (
    Threat,
    deadliest,
    threat_from,
    threat_on_the_way,
    worst_threats,
)
from brg_engine.types.units import Facing
from brg_tui.model.enemies import Enemies, Enemy
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan

_JUMPERS = 3  # the enemies whose jumps are worked out, so that a crowd slows no key
_MARGIN = 20  # percent more damage, or points more of fatal chance, that make a jump worth telling


class Risk(NamedTuple):
    """From one enemy."""

    enemy: Enemy
    held: Threat | None  # if it stays where it is, or makes the move that the player supposes
    options: dict[Facing, Threat]  # the worst that it could do to each facing

    @property
    def worst(self) -> Threat:
        return max(self.options.values(), key=lambda threat: threat.expected)

    @property
    def is_worst_on_overwatch(self) -> bool:
        tactic = self.worst.tactic
        return tactic is not None and self.enemy.ground.rules.tactics[tactic].cone > 0


@dataclass(frozen=True)
class Danger:
    """Damage is in hundredths."""

    risks: list[Risk]  # the greatest first
    fatal: int  # the chance in percent, if they all fire on this unit as well as they can
    weak_spot: Facing | None  # where they would then aim

    @property
    def held(self) -> int:
        return sum(risk.held.expected for risk in self.risks if risk.held)

    @property
    def worst(self) -> int:
        return sum(risk.worst.expected for risk in self.risks)

    def is_deadlier_than(self, other: "Danger") -> bool:
        return self.fatal >= other.fatal + _MARGIN


def danger_of(plan: MotionPlan | FlightPlan, enemies: Enemies) -> Danger:
    guesses = enemies.guesses
    near = enemies.threatening(plan.unit.at)
    found = (risk_from(enemy, plan, guesses.get(enemy.contact.id)) for enemy in near)
    risks = sorted((risk for risk in found if risk.options), key=lambda risk: -risk.worst.expected)
    return _combined(plan, risks)


def worst_jump(
    plan: MotionPlan | FlightPlan, danger: Danger, enemies: Enemies
) -> tuple[str, Danger] | None:
    """The enemy whose jump would add most to the danger, and the danger then.

    It is told apart, or it would drown the rest: most tanks carry a pack, and spend it only once.
    """
    found = []
    for enemy in enemies.threatening(plan.unit.at)[:_JUMPERS]:
        if enemy.contact.id in enemies.guesses:
            continue
        others = [risk for risk in danger.risks if risk.enemy is not enemy]
        options: dict[Facing, Threat] = {}
        near = (way for way in enemy.jumps if distance(way.at, plan.moved_unit.at) <= enemy.range)
        threats = filter(None, (threat_from(enemy.ground, way, plan.moved_unit) for way in near))
        for threat in sorted(threats, key=lambda threat: threat.expected):
            options[threat.facing] = threat
        if options:
            found.append((enemy.contact.id, _combined(plan, [*others, Risk(enemy, None, options)])))
    worse = [
        (name, then)
        for name, then in found
        if then.is_deadlier_than(danger) or 100 * then.worst > (100 + _MARGIN) * danger.worst
    ]
    return max(worse, key=lambda each: (each[1].fatal, each[1].worst), default=None)


def _combined(plan: MotionPlan | FlightPlan, risks: list[Risk]) -> Danger:
    options = [risk.options for risk in risks]
    return Danger(risks, *deadliest(plan.ground.rules, plan.moved_unit, options))


def risk_from(enemy: Enemy, plan: MotionPlan | FlightPlan, guess: MotionPlan | None) -> Risk:
    """A lost contact is a risk only by what it could do, since it is not where it was."""
    ground, unit = enemy.ground, plan.moved_unit
    moments = plan.moments if isinstance(plan, MotionPlan) else []
    if guess:
        if cone_of(ground.rules, guess.mover):
            held = threat_on_the_way(ground, guess.moved_unit, moments)
        else:
            held = threat_from(ground, guess.moved_unit, unit, turning=False)
        return Risk(enemy, held, {held.facing: held} if held else {})
    way = [at[:2] for at in unit.run] or [unit.at, *(moment.at for moment in moments)]
    gap = unit.moved // len(way)  # between the places of the way
    if min(distance(enemy.unit.at, at) for at in way) > enemy.range + enemy.longest_move + gap:
        return Risk(enemy, None, {})
    held = None if enemy.contact.age else threat_from(ground, enemy.stances[0], unit)
    return Risk(enemy, held, worst_threats(ground, enemy.stances, unit, moments))
