"""Choosing what to shoot at, and with what."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, direction, squared
from brg_engine.rulebook.gunnery import can_fire, damage_of, guns, line_to, odds, why_not
from brg_engine.types.lines import Line
from brg_engine.types.orders import Shot
from brg_engine.types.rules import Delivery, Rules, Weapon
from brg_engine.types.units import FRONT, Mount, Unit
from brg_engine.types.views import Contact, View

_UNSEEN_MOTION: Final = 2 * RANGE  # a guess at how far a relayed contact moved
_INDIRECT: Final = Delivery.INDIRECT
_ANTI_AIR: Final = Delivery.ANTI_AIR
_CONTACT: Final = itemgetter(-1)
_WELL_BEHIND: Final = 2048  # in the units of `direction`: about two degrees


class Armament:
    """What a bot asks of a unit's weapons again and again."""

    def __init__(self, rules: Rules, mounts: tuple[Mount, ...]) -> None:
        self.main: Weapon | None = None  # the kind that does most damage, of those that can fire
        self.ready: list[tuple[int, Mount, int]] = []  # those, by number, with the energy for each
        self.reach = self.points = self.whole_points = most = 0
        self.lobs = False
        damage: dict[str, int] = {}
        for index, mount in enumerate(mounts):
            weapon = rules.weapons[mount.weapon]
            if weapon.max_range > self.reach:
                self.reach = weapon.max_range
            if weapon.delivery is _INDIRECT:
                self.lobs = True
            self.points += mount.points
            self.whole_points += weapon.points
            if can_fire(rules, mount):
                self.ready.append((index, mount, weapon.energy))
                total = damage[mount.weapon] = damage.get(mount.weapon, 0) + weapon.damage
                if total > most:
                    self.main, most = weapon, total


def seen_by(unit: Unit, contacts: list[Contact]) -> list[Contact]:
    name = unit.id
    return [contact for contact in contacts if contact.sighting and name in contact.sighting.by]


def sightings(contacts: list[Contact]) -> dict[str, list[Contact]]:
    """What `seen_by` gives for every unit that sees any, by its id."""
    seen: dict[str, list[Contact]] = {}
    for contact in contacts:
        if contact.sighting:
            for name in contact.sighting.by:
                if name in seen:
                    seen[name].append(contact)
                else:
                    seen[name] = [contact]
    return seen


def nearest(unit: Unit, contacts: list[Contact]) -> Contact | None:
    (x, y), found, least = unit.at, None, 0
    for contact in contacts:  # asked of every pair of enemies, so `squared` is written out
        dx, dy = contact.at
        dx, dy = dx - x, dy - y
        square = dx * dx + dy * dy
        if square < least or found is None:
            found, least = contact, square
    return found


def nearest_first(unit: Unit, contacts: Iterable[Contact]) -> list[Contact]:
    return sorted(contacts, key=lambda contact: squared(unit.at, contact.at))


def main_weapon(rules: Rules, unit: Unit) -> Weapon | None:
    """The kind of weapon that does the most damage, among those that can still fire."""
    damage: dict[str, int] = {}
    best, most = None, 0
    for mount in unit.mounts:
        weapon = rules.weapons[mount.weapon]
        if mount.points and (mount.rounds or not weapon.rounds):
            total = damage[mount.weapon] = damage.get(mount.weapon, 0) + weapon.damage
            if total > most:
                best, most = weapon, total
    return best


def within_reach(rules: Rules, unit: Unit, contacts: list[Contact]) -> list[Contact]:
    """Those that might be fired on, nearest first. It spares working out lines to the rest."""
    arms = Armament(rules, unit.mounts)
    return nearer_than(unit, contacts if arms.lobs else seen_by(unit, contacts), arms.reach)


def nearer_than(unit: Unit, contacts: list[Contact], ranges: int) -> list[Contact]:
    """Nearest first. An Aero may pass anywhere, so it is never left out, and leaves none out."""
    (x, y), most, flies = unit.at, (ranges * RANGE + 1) * (ranges * RANGE + 1), bool(unit.run)
    ranks: list[tuple[int, int, Contact]] = []
    for contact in contacts:
        dx, dy = contact.at
        dx, dy = dx - x, dy - y
        square = dx * dx + dy * dy
        if square < most or contact.altitude or flies:
            ranks.append((square, len(ranks), contact))
    ranks.sort()
    return list(map(_CONTACT, ranks))


def first_in_line(
    rules: Rules, unit: Unit, mount: Mount, contacts: list[Contact]
) -> Contact | None:
    """The first that the mount can fire at. No line is worked out to one that it plainly cannot."""
    weapon, (x, y), flies = rules.weapons[mount.weapon], unit.at, bool(unit.run)
    too_far = (weapon.max_range * RANGE + 1) * (weapon.max_range * RANGE + 1)
    all_round = rules.fire.arc > 90 or weapon.delivery is _INDIRECT or weapon.delivery is _ANTI_AIR
    ahead_x, ahead_y = (0, 0) if all_round else direction(unit.heading)
    for contact in contacts:
        if not (flies or contact.altitude):
            dx, dy = contact.at
            dx, dy = dx - x, dy - y
            if dx * dx + dy * dy >= too_far:
                continue
            behind = -dx * ahead_x - dy * ahead_y
            if behind > 0 and behind > (abs(dx) + abs(dy)) * _WELL_BEHIND:
                continue
        if why_not(rules, unit, mount, line_to(unit, contact)) is None:
            return contact
    return None


def hit_chance(rules: Rules, unit: Unit, mount: Mount, line: Line) -> int:
    """The chance in percent, or 0 if the shot cannot be taken."""
    if why_not(rules, unit, mount, line):
        return 0
    if line.facing is None:
        line = replace(line, moved=_UNSEEN_MOTION)
    return odds(rules, unit, rules.weapons[mount.weapon], line).chance


def expected_damage(rules: Rules, unit: Unit, line: Line) -> float:
    """Of everything that can fire along the line."""
    return sum(
        damage_of(rules, unit, rules.weapons[mount.weapon], line)
        * hit_chance(rules, unit, mount, line)
        / 100
        for mount in guns(rules, unit).values()
    )


def volley(
    rules: Rules,
    unit: Unit,
    preferences: Iterable[tuple[int, Sequence[Contact | Point]]],
    line_of: Callable[[Unit, Contact | Point], Line] = line_to,
) -> tuple[Shot, ...]:
    """Each listed mount fires at the first of its targets that it can, while the energy lasts."""
    shots, mounts, energy = [], guns(rules, unit), unit.energy
    lines: dict[int, Line] = {}  # by the `id` of a target, since hashing a contact is slow
    for index, targets in list(preferences):  # which keeps each target, and so its `id`, alive
        mount = mounts[index]
        needs = rules.weapons[mount.weapon].energy
        for target in targets if needs <= energy else ():
            line = lines[id(target)] = lines.get(id(target)) or line_of(unit, target)
            if why_not(rules, unit, mount, line) is None:
                shots.append(Shot(index, target.id if isinstance(target, Contact) else target))
                energy -= needs
                break
    return tuple(shots)


def firing_at(shots: Sequence[Shot]) -> str:
    """A reason for the replay."""
    if not shots:
        return ""
    first = shots[0].target
    for shot in shots:
        if shot.target != first:
            return f"firing at {', '.join(sorted({str(each.target) for each in shots}))}"
    return f"firing at {first}"


def loads_after_sighting(
    rules: Rules, unit: Unit, view: View, saw_aero_on: int
) -> tuple[str, ...] | None:
    """Anti-aircraft missiles if an Aero was seen since the last resupply, and else its own."""
    if not saw_aero_on or view.turn != view.resupply_turn:
        return None
    missiles = [name for name in rules.weapons if rules.is_load(name)]
    if missiles and saw_aero_on > view.turn - rules.resupply.every:
        return (missiles[0],) * len(unit.hardpoints)
    return unit.design.hardpoints


def front_armor(armor: tuple[int, ...]) -> int:
    return sum([armor[side] for side in FRONT])


def softness(contact: Contact, line: Line) -> float:
    """What damage along this line counts for: from 1 against thick armor to 2 against none."""
    if contact.sighting is None or line.facing is None:
        return 1.0
    return 1 + 20 / (20 + contact.sighting.armor[line.facing])
