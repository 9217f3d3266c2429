"""The chance that the planned fire destroys an enemy."""

from collections.abc import Iterable, Iterator

from brg_engine.geometry import Point
from brg_engine.rulebook.gunnery import damage_of, line_to, odds
from brg_engine.rulebook.threats import Threat, fatal_chance
from brg_engine.types.rules import POINT_DEFENSE
from brg_engine.types.units import Design
from brg_engine.types.views import Contact
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.fire import FirePlan


def kill_chance(target: Contact | Point | None, plans: Iterable[FirePlan], enemies: Enemies) -> int:
    """In percent, for all the shots of these plans together.

    It is the least that the chance can be, since damage inside an enemy is not seen.
    """
    if not (isinstance(target, Contact) and target.sighting and target.id in enemies.known):
        return 0
    enemy = enemies.known[target.id]
    volleys = [each for plan in plans for each in _volley(plan, target, enemy.unit.design)]
    return fatal_chance(enemy.ground.rules, enemy.unit, volleys)


def _volley(plan: FirePlan, target: Contact, design: Design) -> Iterator[Threat]:
    rules, line, shots = plan.rules, line_to(plan.unit, target), []
    for shot in plan.shots:
        if shot.target == target.id:
            weapon = rules.weapons[plan.guns[shot.mount].weapon]
            chance = odds(rules, plan.unit, weapon, line).chance
            if weapon.is_missile and POINT_DEFENSE in design.systems:
                chance = chance * (100 - rules.fire.point_defense) // 100
            shots.append((chance, damage_of(rules, plan.unit, weapon, line)))
    if shots and line.facing is not None:
        expected = sum(chance * damage for chance, damage in shots)
        yield Threat(line.origin, line.facing, tuple(shots), expected, plan.unit.tactic)
