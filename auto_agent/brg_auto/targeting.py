"""Choosing what to shoot at, and with what."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, distance
from brg_engine.gunnery import Line, can_fire, guns, line_to, odds, why_not
from brg_engine.types.orders import Shot
from brg_engine.types.rules import Rules, Weapon
from brg_engine.types.units import Mount, Unit
from brg_engine.types.views import Contact

_UNSEEN_MOTION = 2 * RANGE  # a guess at how far a relayed contact moved


def nearest_first(unit: Unit, contacts: Iterable[Contact]) -> list[Contact]:
    return sorted(contacts, key=lambda contact: distance(unit.at, contact.at))


def main_weapon(rules: Rules, unit: Unit) -> Weapon | None:
    """The kind of weapon that does the most damage, among those that can still fire."""
    damage: dict[str, int] = {}
    for mount in unit.mounts:
        if can_fire(rules, mount):
            damage[mount.weapon] = damage.get(mount.weapon, 0) + rules.weapons[mount.weapon].damage
    return rules.weapons[max(damage, key=damage.__getitem__)] if damage else None


def hit_chance(rules: Rules, unit: Unit, mount: Mount, line: Line) -> int:
    """The chance in percent, or 0 if the shot cannot be taken."""
    if why_not(rules, unit, mount, line):
        return 0
    if line.facing is None:
        line = line._replace(moved=_UNSEEN_MOTION)
    return odds(rules, unit, rules.weapons[mount.weapon], line).chance


def expected_damage(rules: Rules, unit: Unit, line: Line) -> float:
    """Of everything that can fire along the line."""
    return sum(
        rules.weapons[mount.weapon].damage * hit_chance(rules, unit, mount, line) / 100
        for mount in guns(rules, unit).values()
    )


def volley(
    rules: Rules, unit: Unit, preferences: Iterable[tuple[int, Sequence[Contact | Point]]]
) -> tuple[Shot, ...]:
    """Each listed mount fires at the first of its targets that it can, while the energy lasts."""
    shots, mounts = [], guns(rules, unit)
    lines: dict[str | Point, Line] = {}
    for index, targets in preferences:
        mount = mounts[index]
        for target in targets:
            name = target.id if isinstance(target, Contact) else target
            if name not in lines:
                lines[name] = line_to(unit, target)
            if why_not(rules, unit, mount, lines[name]) is None:
                shots.append(Shot(index, name))
                unit = replace(unit, energy=unit.energy - rules.weapons[mount.weapon].energy)
                break
    return tuple(shots)
