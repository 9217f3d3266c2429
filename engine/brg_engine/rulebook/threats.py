"""What an enemy's fire could do to a unit, from where it stands or from where it could move to.

An enemy here is a whole `Unit`, and so a guess: `brg_engine.guesses.likely_unit` makes one from
a contact. The unit that it threatens has already made its move.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, bearing, between, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.flight import flown, fly
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import damage_of, guns, line_between, odds, volley
from brg_engine.rulebook.sight import in_sight
from brg_engine.rulebook.tactics import Watch, tactics_for, with_tactic
from brg_engine.types.lines import Line
from brg_engine.types.orders import Fly
from brg_engine.types.rules import POINT_DEFENSE, STEALTH, Rules, Tactic
from brg_engine.types.units import Facing, Unit

_DRIVES: Final = (0, 45, -45, 90, -90, 135, -135, 180)  # degrees off its nose
_BANKS: Final = (0, 30, -30, 60, -60, 180, -180)  # an Aero turns as much of each as it can
_STEPS: Final = 8  # places on an enemy's way at which it may run into the unit
_SURE: Final = 1_000_000  # a probability of one


class Threat(NamedTuple):
    """One enemy's volley at a unit."""

    origin: Point
    facing: Facing  # the one struck
    shots: tuple[tuple[int, int], ...]  # each one's chance to land, in percent, and its damage
    expected: int  # the damage to expect, in hundredths
    tactic: Tactic | None  # the enemy's

    @property
    def chance(self) -> int:
        return max([chance for chance, _ in self.shots])


def stances(ground: Ground, enemy: Unit) -> list[Unit]:
    """A sample of the ways in which the enemy could enter the fire phase. The first is to hold."""
    rules = ground.rules
    if enemy.run:
        return [flown(rules, enemy, fly(ground, enemy, Fly(enemy.moved, turn))) for turn in _BANKS]
    enemy = replace(enemy, moved=0)
    found = [enemy, *_drives(ground, enemy)]
    for tactic in tactics_for(rules, enemy):
        if rules.tactics[tactic].fires:
            ready = with_tactic(rules, enemy, tactic)
            found += _drives(ground, ready) if rules.tactics[tactic].mobility else [ready]
    return found


def _drives(ground: Ground, enemy: Unit) -> list[Unit]:
    found = []
    for turn in _DRIVES:
        track = Track(ground, enemy)
        track.turn((enemy.heading + turn) % 360)
        if track.drive(2 * enemy.mobility):
            moved = distance(enemy.at, track.at)
            found.append(replace(enemy, at=track.at, heading=track.heading, moved=moved))
    return found


def threat_from(ground: Ground, enemy: Unit, unit: Unit, *, turning: bool = True) -> Threat | None:
    """Its fire from where it is. With `turning`, a ground unit is taken to face its target."""
    line = line_between(ground.rules, enemy, unit, in_sight=True)
    if turning and not enemy.run:
        line = replace(line, off_nose=0)
    threat = threat_along(ground.rules, enemy, unit, line)
    hidden = STEALTH in unit.design.systems and not unit.fired
    if threat is None or in_sight(ground, enemy.at, enemy.run, unit.at, unit.run, stealthy=hidden):
        return threat
    return threat_along(ground.rules, enemy, unit, replace(line, in_sight=False))


def threat_along(rules: Rules, enemy: Unit, unit: Unit, line: Line) -> Threat | None:
    """Everything that can fire along the line does, while the energy lasts."""
    return _threat(rules, enemy, unit, line, list(volley(rules, enemy, line)))


def threat_on_the_way(ground: Ground, watcher: Unit, moments: Sequence[Unit]) -> Threat | None:
    """A watcher's fire on a move, whose `moments` come from `tactics.under_way`."""
    shot = Watch(ground, watcher).ambush(moments)
    if shot is None:
        return None
    return _threat(ground.rules, watcher, moments[0], shot.line, shot.mounts)


def worst_threats(
    ground: Ground, ways: Sequence[Unit], unit: Unit, moments: Sequence[Unit] = ()
) -> dict[Facing, Threat]:
    """The worst that an enemy with these `stances` could do to each facing that it can strike.

    With the `moments` of the unit's move, that includes overwatch from where the enemy stands.
    """
    enemy, rules = ways[0], ground.rules
    threats = [threat_from(ground, _halted(rules, enemy.at, way, unit), unit) for way in ways]
    for tactic in tactics_for(rules, enemy) if moments else ():
        if rules.tactics[tactic].cone:
            heading = bearing(enemy.at, moments[len(moments) // 2].at)
            watcher = replace(with_tactic(rules, enemy, tactic), heading=heading)
            threats.append(threat_on_the_way(ground, watcher, moments))
    worst: dict[Facing, Threat] = {}
    for threat in threats:
        if threat and (
            threat.facing not in worst or threat.expected > worst[threat.facing].expected
        ):
            worst[threat.facing] = threat
    return worst


def fatal_chance(rules: Rules, unit: Unit, threats: Sequence[Threat]) -> int:
    """About the chance, in percent, that these volleys together destroy the unit.

    What passes the armor is followed exactly. What it does inside is an estimate.
    """
    vitals = (unit.chassis, unit.control, unit.life_support)
    others = (
        *(unit.reactor, unit.battery),
        *[mount.points for mount in unit.mounts],
        *[point.points for point in unit.hardpoints],
        *[-(-mount.rounds // rules.fire.rounds_per_point) for mount in unit.mounts],
    )
    alive = _SURE
    for facing in Facing:
        shots = [shot for threat in threats if threat.facing is facing for shot in threat.shots]
        if sum([damage for _, damage in shots]) > unit.armor[facing]:
            alive = alive * _survival(vitals, others, unit.armor[facing], shots) // _SURE
    return (100 * (_SURE - alive) + _SURE // 2) // _SURE


def deadliest(
    rules: Rules, unit: Unit, options: Sequence[dict[Facing, Threat]]
) -> tuple[int, Facing | None]:
    """The fatal chance if enemies with these `worst_threats` gang up, and where they would aim."""
    worst = [max(each.values(), key=lambda threat: threat.expected) for each in options]
    chances = {
        facing: fatal_chance(
            rules, unit, [each.get(facing) or worst[n] for n, each in enumerate(options)]
        )
        for facing in Facing
        if any(facing in each for each in options)
    }
    fatal = max(chances.values(), default=0)
    return fatal, max(chances, key=chances.__getitem__) if fatal else None


def _survival(
    vitals: tuple[int, ...], others: tuple[int, ...], armor: int, shots: list[tuple[int, int]]
) -> int:
    """Each blow is likelier to find a vital part as the ones before it wear the rest away."""
    inside = sum(vitals) + sum(others)
    alive = {0: _SURE}  # by the damage taken so far
    for chance, damage in shots:
        after: dict[int, int] = {}
        for taken, share in alive.items():
            hit, worn = share * chance // 100, max(0, taken - armor)
            after[taken] = after.get(taken, 0) + share - hit
            blow = max(0, taken + damage - armor) - worn
            if worn + blow < inside:
                risk = min(_SURE, _blow_risk(vitals, others, blow) * inside // (inside - worn))
                after[taken + damage] = after.get(taken + damage, 0) + hit - hit * risk // _SURE
        alive = after
    return sum(alive.values())


@lru_cache(maxsize=1024)
def _blow_risk(vitals: tuple[int, ...], others: tuple[int, ...], blow: int) -> int:
    """A part is struck in proportion to its points, and passes on what it cannot absorb."""
    risks, inside = [0], sum(vitals) + sum(others)
    for left in range(1, blow + 1):
        direct = sum([points * _SURE for points in vitals if points <= left])
        passed = sum([points * risks[left - points] for points in others if 0 < points < left])
        risks.append((direct + passed) // inside)
    return risks[blow]


def _threat(
    rules: Rules, enemy: Unit, unit: Unit, line: Line, mounts: Sequence[int]
) -> Threat | None:
    if not mounts or line.facing is None:
        return None
    shots, carried = [], guns(rules, enemy)
    for index in mounts:
        weapon = rules.weapons[carried[index].weapon]
        chance = odds(rules, enemy, weapon, line).chance
        if weapon.is_missile and POINT_DEFENSE in unit.design.systems:
            chance = chance * (100 - rules.fire.point_defense) // 100
        shots.append((chance, damage_of(rules, enemy, weapon, line)))
    expected = sum([chance * damage for chance, damage in shots])
    return Threat(line.origin, line.facing, tuple(shots), expected, enemy.tactic)


def _halted(rules: Rules, start: Point, way: Unit, unit: Unit) -> Unit:
    """An enemy cannot drive through the unit to get behind it."""
    gap = rules.motion.halt * RANGE
    if way.run or unit.run or distance(start, unit.at) > distance(start, way.at) + gap:
        return way
    for step in range(_STEPS):
        if distance(between(start, way.at, step + 1, _STEPS), unit.at) < gap:
            at = between(start, way.at, step, _STEPS)
            return replace(way, at=at, moved=distance(start, at))
    return way
