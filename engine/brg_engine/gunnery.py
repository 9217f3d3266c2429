"""Whether a shot can be taken, its chance, and the facing it strikes."""

from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.flight import Run, closest_pass, pose
from brg_engine.geometry import RANGE, Point, advance, bearing, distance, divide, swing
from brg_engine.types.bounds import MOMENTS
from brg_engine.types.rules import Delivery, Rules, Weapon
from brg_engine.types.units import Facing, Mount, Unit
from brg_engine.types.views import Contact

_FACINGS = tuple(Facing)
_FORWARD = (Delivery.DIRECT, Delivery.MISSILE)


class Line(NamedTuple):
    """A line of fire. Where an Aero is concerned, it is the line at the closest pass."""

    origin: Point
    aim: Point
    apart: int
    off_nose: int  # degrees; the least that it was on the way to a closest pass
    facing: Facing | None  # the one struck, if the target's heading is known
    moved: int  # as far as counts toward evasion
    airborne: bool
    in_sight: bool
    dust: int = 0


class Odds(NamedTuple):
    """A hit chance in percent, and its terms: accuracy less the others, within limits."""

    chance: int
    accuracy: int
    falloff: int
    evasion: int
    control: int
    blind: int
    dust: int


def line_to(unit: Unit, target: Contact | Point) -> Line:
    """As far as the view tells. An enemy that is not in sight is taken to stand still."""
    if not isinstance(target, Contact):
        return _line(unit, target, None, 0, (), False)
    if seen := target.sighting:
        return _line(
            unit, target.at, seen.heading, seen.moved, seen.run, unit.id in seen.by, seen.dust
        )
    run = ((*target.at, target.altitude),) if target.altitude else ()
    return _line(unit, target.at, None, 0, run, False)


def line_between(rules: Rules, unit: Unit, target: Unit, *, in_sight: bool) -> Line:
    return _line(
        unit, target.at, target.heading, evasion(rules, target), target.run, in_sight, target.dust
    )


def line_from(rules: Rules, enemy: Contact, unit: Unit) -> Line:
    """The enemy's line of fire after the next move, were it to hold, see this unit and face it."""
    shooter = replace(unit, at=enemy.at, run=held_course(enemy))
    return line_between(rules, shooter, unit, in_sight=True)._replace(off_nose=0)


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
    return min(unit.moved, rules.fire.evasion_ranges * RANGE)


def odds(rules: Rules, unit: Unit, weapon: Weapon, line: Line) -> Odds:
    fire = rules.fire
    falloff = divide(weapon.falloff * abs(line.apart - weapon.best_range * RANGE), RANGE)
    evaded = divide((weapon.air_evasion if line.airborne else weapon.evasion) * line.moved, RANGE)
    control = fire.control_penalty * (unit.design.control - unit.control) // unit.design.control
    blind = 0 if line.in_sight else fire.blind
    dust = fire.dust * line.dust if line.apart > fire.dust_range * RANGE else 0
    chance = weapon.accuracy - falloff - evaded - control - blind - dust
    chance = max(fire.least_chance, min(fire.most_chance, chance))
    return Odds(chance, weapon.accuracy, falloff, evaded, control, blind, dust)


def facing_struck(at: Point, heading: int, attacker: Point) -> Facing:
    """The facing that a unit at `at` shows to an attacker. A boundary goes to the one in front."""
    off_nose = _off_nose(at, heading, attacker)
    side = (abs(off_nose) + 29) // 60
    return _FACINGS[side if off_nose > 0 else -side]


def guns(rules: Rules, unit: Unit) -> dict[int, Mount]:
    """What a `Shot` can name: the weapons, and then the hardpoints that carry one."""
    found = dict(enumerate(unit.mounts))
    for index, point in enumerate(unit.hardpoints, start=len(unit.mounts)):
        if point.load and point.load in rules.weapons:
            found[index] = Mount(point.load, point.points, 1)
    return found


def can_fire(rules: Rules, mount: Mount) -> bool:
    return mount.points > 0 and (mount.rounds > 0 or not rules.weapons[mount.weapon].rounds)


def why_not(rules: Rules, unit: Unit, mount: Mount, line: Line) -> str | None:
    """The reason that this mount cannot fire along the line, or None if it can."""
    weapon = rules.weapons[mount.weapon]
    if not can_fire(rules, mount):
        return "out of ammunition" if mount.points else "destroyed"
    if weapon.energy > unit.energy:
        return "not enough energy"
    if weapon.delivery is Delivery.ANTI_AIR and not line.airborne:
        return "only fires at Aeros"
    if line.apart > weapon.max_range * RANGE:
        return f"too far (reaches {weapon.max_range})"
    if line.apart < weapon.min_range * RANGE:
        return f"too close (needs {weapon.min_range})"
    if not line.in_sight and (line.airborne or weapon.delivery is not Delivery.INDIRECT):
        return "no line of sight"
    if line.off_nose > rules.fire.arc and weapon.delivery in _FORWARD:
        return "outside the firing arc"
    return None


def sees(unit: Unit, contact: Contact) -> bool:
    return contact.sighting is not None and unit.id in contact.sighting.by


def _line(
    unit: Unit, at: Point, heading: int | None, moved: int, run: Run, seen: bool, dust: int = 0
) -> Line:
    if not (run or unit.run):
        origin, aim, apart = unit.at, at, distance(unit.at, at)
        off_nose = abs(_off_nose(origin, unit.heading, at))
    else:
        apart, origin, aim, piece = closest_pass(unit.at, unit.run, at, run)
        off_nose = min(
            abs(_off_nose(*pose(unit.at, unit.heading, unit.run, n), pose(at, 0, run, n)[0]))
            for n in range(piece + 1)
        )
        if not unit.run:  # a ground unit can wait for it to come round
            off_nose = min(off_nose, abs(_off_nose(origin, unit.heading, aim)))
        if heading is not None:
            heading = pose(at, heading, run, piece)[1]
    facing = None if heading is None else facing_struck(aim, heading, origin)
    return Line(origin, aim, apart, off_nose, facing, moved, bool(run), seen, dust)


def _off_nose(at: Point, heading: int, other: Point) -> int:
    return 0 if at == other else swing(heading, bearing(at, other))
