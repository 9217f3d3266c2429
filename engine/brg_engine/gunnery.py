"""Whether a shot can be taken, its chance, and the facing it strikes."""

from typing import NamedTuple

from brg_engine.geometry import RANGE, Point, bearing, distance, divide, swing
from brg_engine.types.rules import Delivery, Rules, Weapon
from brg_engine.types.units import Facing, Mount, Unit
from brg_engine.types.views import Contact


class Odds(NamedTuple):
    """A hit chance in percent, and its terms: accuracy less the other three, within limits."""

    chance: int
    accuracy: int
    falloff: int
    evasion: int
    control: int


def odds(rules: Rules, unit: Unit, weapon: Weapon, aim: Point, target_moved: int) -> Odds:
    fire = rules.fire
    off_best = abs(distance(unit.at, aim) - weapon.best_range * RANGE)
    falloff = divide(weapon.falloff * off_best, RANGE)
    evasion = divide(weapon.evasion * min(target_moved, fire.evasion_ranges * RANGE), RANGE)
    control = fire.control_penalty * (unit.design.control - unit.control) // unit.design.control
    chance = weapon.accuracy - falloff - evasion - control
    chance = max(fire.least_chance, min(fire.most_chance, chance))
    return Odds(chance, weapon.accuracy, falloff, evasion, control)


def facing_struck(at: Point, heading: int, attacker: Point) -> Facing:
    """The facing that a unit at `at` shows to an attacker. A boundary goes to the one in front."""
    off_nose = _off_nose(at, heading, attacker)
    side = (abs(off_nose) + 29) // 60
    return Facing(side if off_nose > 0 else -side % 6)


def can_fire(rules: Rules, mount: Mount) -> bool:
    return mount.points > 0 and (mount.rounds > 0 or not rules.weapons[mount.weapon].rounds)


def why_not(rules: Rules, unit: Unit, mount: Mount, target: Contact | Point) -> str | None:
    """The reason that this mount cannot fire at the target, or None if it can."""
    if isinstance(target, Contact):
        return why_not_from(rules, unit, mount, target.at, in_sight=sees(unit, target))
    return why_not_from(rules, unit, mount, target, in_sight=False)


def why_not_from(
    rules: Rules, unit: Unit, mount: Mount, aim: Point, *, in_sight: bool
) -> str | None:
    """The same for a place that the unit has not reached yet, where no view says what it sees."""
    weapon = rules.weapons[mount.weapon]
    if not can_fire(rules, mount):
        return "out of ammunition" if mount.points else "destroyed"
    if weapon.energy > unit.energy:
        return "not enough energy"
    apart = distance(unit.at, aim)
    if apart > weapon.max_range * RANGE:
        return f"too far (reaches {weapon.max_range})"
    if apart < weapon.min_range * RANGE:
        return f"too close (needs {weapon.min_range})"
    if weapon.delivery is Delivery.INDIRECT:
        return None
    if not in_sight:
        return "no line of sight"
    if abs(_off_nose(unit.at, unit.heading, aim)) > rules.fire.arc:
        return "outside the firing arc"
    return None


def sees(unit: Unit, contact: Contact) -> bool:
    return contact.sighting is not None and unit.id in contact.sighting.by


def _off_nose(at: Point, heading: int, other: Point) -> int:
    return 0 if at == other else swing(heading, bearing(at, other))
