"""Choosing what to shoot at, and with what."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, distance
from brg_engine.gunnery import can_fire, odds, why_not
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


def hit_chance(rules: Rules, unit: Unit, mount: Mount, contact: Contact) -> int:
    """The chance in percent, or 0 if the shot cannot be taken."""
    if why_not(rules, unit, mount, contact):
        return 0
    moved = contact.sighting.moved if contact.sighting else _UNSEEN_MOTION
    return odds(rules, unit, rules.weapons[mount.weapon], contact.at, moved).chance


def volley(
    rules: Rules, unit: Unit, preferences: Iterable[tuple[int, Sequence[Contact | Point]]]
) -> tuple[Shot, ...]:
    """Each listed mount fires at the first of its targets that it can, while the energy lasts."""
    shots = []
    for index, targets in preferences:
        mount = unit.mounts[index]
        for target in targets:
            if why_not(rules, unit, mount, target) is None:
                shots.append(Shot(index, target.id if isinstance(target, Contact) else target))
                unit = replace(unit, energy=unit.energy - rules.weapons[mount.weapon].energy)
                break
    return tuple(shots)
