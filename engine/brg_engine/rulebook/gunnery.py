"""Whether a shot can be taken, its chance, and the facing it strikes."""

from math import isqrt
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, advance, bearing, distance, swing
from brg_engine.rulebook.flight import Run, closest_pass, pose
from brg_engine.types.bounds import MOMENTS
from brg_engine.types.lines import Line, Odds
from brg_engine.types.rules import Delivery, Rules, Tactic, TacticRules, Weapon
from brg_engine.types.units import Facing, Mount, Unit
from brg_engine.types.views import Contact

# By degrees clockwise from the nose.
_FACING_AT: Final = tuple(
    Facing((degrees + 29) // 60 if degrees <= 180 else -((389 - degrees) // 60) % 6)
    for degrees in range(360)
)
_HALF: Final = RANGE // 2
# An enum's members are slow to look up.
_INDIRECT: Final = Delivery.INDIRECT
_ANTI_AIR: Final = Delivery.ANTI_AIR


def line_to(unit: Unit, target: Contact | Point) -> Line:
    """As far as the view tells. An enemy that is not in sight is taken to stand still."""
    if not isinstance(target, Contact):
        return _line(unit, target, None, 0, (), False)
    if seen := target.sighting:
        visible = unit.id in seen.by
        return _line(
            unit, target.at, seen.heading, seen.moved, seen.run, visible, seen.dust, seen.tactic
        )
    run = ((*target.at, target.altitude),) if target.altitude else ()
    return _line(unit, target.at, None, 0, run, False)


def line_between(rules: Rules, unit: Unit, target: Unit, *, in_sight: bool) -> Line:
    moved = evasion(rules, target)
    return _line(
        unit, target.at, target.heading, moved, target.run, in_sight, target.dust, target.tactic
    )


def line_from(rules: Rules, enemy: Contact, unit: Unit) -> Line:
    """The enemy's line of fire after the next move, were it to hold, see this unit and face it."""
    shooter = replace(unit, at=enemy.at, run=held_course(enemy), tactic=None)
    return replace(line_between(rules, shooter, unit, in_sight=True), off_nose=0)


def held_course(contact: Contact) -> Run:
    """The next run of an Aero that flies straight on, as far as its last one is known."""
    seen, altitude = contact.sighting, contact.altitude
    if seen is None or len(seen.run) <= MOMENTS:
        return ((*contact.at, altitude),) if altitude else ()
    stride = distance(seen.run[0][:2], seen.run[1][:2])
    return tuple(
        (*advance(contact.at, seen.heading, stride * moment), altitude)
        for moment in range(MOMENTS + 1)
    )


def evasion(rules: Rules, unit: Unit) -> int:
    """The length that the unit's last move counts for when it is fired on."""
    if unit.run:
        return unit.moved // rules.flight.speed_per_evasion
    most = rules.fire.evasion_ranges * RANGE
    return unit.moved if unit.moved < most else most


def odds(rules: Rules, unit: Unit, weapon: Weapon, line: Line) -> Odds:
    fire, apart, whole = rules.fire, line.apart, unit.design.control
    falloff = (weapon.falloff * abs(apart - weapon.best_range * RANGE) + _HALF) // RANGE
    per_range = weapon.air_evasion if line.airborne else weapon.evasion
    evaded = (per_range * line.moved + _HALF) // RANGE
    if unit.run and not line.airborne:
        evaded = evaded * rules.flight.ground_evasion // 100
    control = 0 if unit.control == whole else fire.control_penalty * (whole - unit.control) // whole
    blind = 0 if line.in_sight else fire.blind
    dust = fire.dust * line.dust if line.dust and apart > fire.dust_range * RANGE else 0
    aim = 0 if unit.tactic is None else rules.tactics[unit.tactic].aim
    dodge = 0 if line.tactic is None else dodge_of(rules, line.tactic, line.moved)
    shake = 0
    if weapon.shake:
        shake = weapon.shake * min(evasion(rules, unit), fire.evasion_ranges * RANGE) // RANGE
    chance = weapon.accuracy + aim - falloff - evaded - control - blind - dust - dodge - shake
    chance = fire.most_chance if chance > fire.most_chance else chance
    chance = fire.least_chance if chance < fire.least_chance else chance
    return Odds(chance, weapon.accuracy, falloff, evaded, control, blind, dust, aim, dodge, shake)


def dodge_of(rules: Rules, tactic: Tactic, moved: int) -> int:
    """A dodge is earned by moving. All of it takes as long a move as counts toward evasion."""
    most = max(1, rules.fire.evasion_ranges * RANGE)
    return rules.tactics[tactic].dodge * min(moved, most) // most


def damage_of(rules: Rules, unit: Unit, weapon: Weapon, line: Line) -> int:
    """What one hit does. A mortar round comes down from above, so no shield stops any of it."""
    damage = weapon.damage
    if unit.tactic is not None:
        damage = (damage * (100 + rules.tactics[unit.tactic].power) + 50) // 100
    if line.tactic is None or line.facing is None or weapon.delivery is _INDIRECT:
        return damage
    return max(1, (damage * (100 - shields(rules.tactics[line.tactic])[line.facing]) + 50) // 100)


def shields(tactic: TacticRules) -> tuple[int, ...]:
    """The percentage of direct fire that the tactic stops on each facing."""
    return tactic.shield, tactic.side_shield, 0, 0, 0, tactic.side_shield


def volley(rules: Rules, unit: Unit, line: Line) -> dict[int, Weapon]:
    """By mount, everything that can fire along the line while the energy lasts."""
    found, energy = {}, unit.energy
    for index, mount in guns(rules, unit).items():
        weapon = rules.weapons[mount.weapon]
        if weapon.energy <= energy and why_not(rules, unit, mount, line) is None:
            found[index] = weapon
            energy -= weapon.energy
    return found


def facing_struck(at: Point, heading: int, attacker: Point) -> Facing:
    """The facing that a unit at `at` shows to an attacker. A boundary goes to the one in front."""
    return _FACING_AT[0 if at == attacker else (bearing(at, attacker) - heading) % 360]


def facing_toward(heading: int, compass: int) -> Facing:
    """The facing that looks along this compass bearing."""
    return _FACING_AT[(compass - heading) % 360]


def guns(rules: Rules, unit: Unit) -> dict[int, Mount]:
    """What a `Shot` can name: the weapons, and then the hardpoints that carry one."""
    found = dict(enumerate(unit.mounts))
    if unit.hardpoints:
        for index, point in enumerate(unit.hardpoints, len(found)):
            if point.load is not None and point.load in rules.weapons:
                found[index] = Mount(point.load, point.points, 1)
    return found


def weapon_on(unit: Unit, mount: int) -> str:
    """The name of the weapon at one of the unit's `guns`."""
    mounts = unit.mounts
    if mount < len(mounts):
        return mounts[mount].weapon
    return unit.hardpoints[mount - len(mounts)].load or ""


def can_fire(rules: Rules, mount: Mount) -> bool:
    return mount.points > 0 and (mount.rounds > 0 or not rules.weapons[mount.weapon].rounds)


def why_not(rules: Rules, unit: Unit, mount: Mount, line: Line) -> str | None:
    """The reason that this mount cannot fire along the line, or None if it can."""
    weapon = rules.weapons[mount.weapon]
    if not mount.points:
        return "destroyed"
    if unit.tactic is not None and not rules.tactics[unit.tactic].fires:
        return f"it chose {unit.tactic} this turn"
    if weapon.rounds and not mount.rounds:
        return "out of ammunition"
    if weapon.energy > unit.energy:
        return "not enough energy"
    delivery = weapon.delivery
    if delivery is _ANTI_AIR and not line.airborne:
        return "only fires at Aeros"
    if line.apart > weapon.max_range * RANGE:
        return f"too far (reaches {weapon.max_range})"
    if line.apart < weapon.min_range * RANGE:
        return f"too close (needs {weapon.min_range})"
    if not line.in_sight and (line.airborne or delivery is not _INDIRECT):
        return "no line of sight"
    if line.off_nose > rules.fire.arc and delivery is not _INDIRECT and delivery is not _ANTI_AIR:
        return "outside the firing arc"
    return None


def sees(unit: Unit, contact: Contact) -> bool:
    return contact.sighting is not None and unit.id in contact.sighting.by


def _line(
    unit: Unit,
    at: Point,
    heading: int | None,
    moved: int,
    run: Run,
    seen: bool,
    dust: int = 0,
    tactic: Tactic | None = None,
) -> Line:
    origin = unit.at
    if not (run or unit.run):
        dx, dy = at[0] - origin[0], at[1] - origin[1]
        if not (dx or dy):
            front = None if heading is None else _FACING_AT[0]
            return Line(at, at, 0, 0, front, moved, False, seen, dust, tactic)
        toward = bearing(origin, at)
        off_nose = (toward - unit.heading) % 360
        off_nose = off_nose if off_nose < 180 else 360 - off_nose
        facing = None if heading is None else _FACING_AT[(toward + 180 - heading) % 360]
        return Line(
            origin, at, isqrt(dx * dx + dy * dy), off_nose, facing, moved, False, seen, dust, tactic
        )

    apart, origin, aim, piece = closest_pass(unit.at, unit.run, at, run)
    off_nose = min(
        abs(_off_nose(*pose(unit.at, unit.heading, unit.run, n), pose(at, 0, run, n)[0]))
        for n in range(piece + 1)
    )
    if not unit.run:  # a ground unit can wait for it to come round
        off_nose = min(off_nose, abs(_off_nose(origin, unit.heading, aim)))
    facing = (
        None if heading is None else facing_struck(aim, pose(at, heading, run, piece)[1], origin)
    )
    return Line(origin, aim, apart, off_nose, facing, moved, bool(run), seen, dust, tactic)


def _off_nose(at: Point, heading: int, other: Point) -> int:
    return 0 if at == other else swing(heading, bearing(at, other))
