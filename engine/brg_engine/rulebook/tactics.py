"""The tactics that a tank may choose with its move, and the shot that a watching one takes."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, between, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import damage_of, line_between, odds, volley
from brg_engine.rulebook.sight import can_see
from brg_engine.types.lines import Line
from brg_engine.types.orders import Jump, Leg, Turn
from brg_engine.types.rules import STEALTH, Rules, Tactic
from brg_engine.types.units import Unit

_GLANCE: Final = RANGE // 2  # a watcher looks at a moving enemy this often
_NOTICED: Final = RANGE  # and only once it is this far from where it stood


class Ambush(NamedTuple):
    """A watcher's shot at an enemy on the move."""

    line: Line
    mounts: tuple[int, ...]
    worth: int  # the damage to expect, in hundredths


def tactics_for(rules: Rules, unit: Unit) -> tuple[Tactic, ...]:
    """Aeros, turrets, carriers and drones have none."""
    return tuple(rules.tactics) if unit.is_tank and not unit.design.drone else ()


def why_not_tactic(rules: Rules, unit: Unit, name: str) -> str | None:
    """The reason that the unit cannot choose the tactic of this name, or None if it can."""
    open_to_it = tactics_for(rules, unit)
    if name not in open_to_it:
        names = ", ".join(open_to_it) or "none"
        return f"unit {unit.id} cannot choose {name}; its tactics are: {names}"
    return None


def with_tactic(rules: Rules, unit: Unit, tactic: Tactic | None) -> Unit:
    """The unit as it begins its move. One that must stand keeps its mobility, for turning."""
    if tactic is None:
        return unit
    percent = rules.tactics[tactic].mobility or 100
    return replace(unit, tactic=tactic, mobility=unit.mobility * percent // 100)


def cone_of(rules: Rules, unit: Unit) -> int:
    """The degrees either side of its nose that it is watching; 0 if it is not."""
    return 0 if unit.tactic is None else rules.tactics[unit.tactic].cone


def under_way(unit: Unit, legs: Sequence[Leg], path: Sequence[Point]) -> list[Unit]:
    """The unit at each moment of a move at which a watcher could fire on it.

    `unit` has yet to move, and the legs are a Track's. Only the way that it has come so far counts
    toward its evasion, and its tactic counts for nothing. A jump is over too soon to be fired on.
    """
    moments, heading, passed = [], unit.heading, 0
    for leg in legs:
        if isinstance(leg, Turn):
            heading = leg.heading
            continue
        if passed + 1 == len(path):  # it was halted
            break
        start, end, passed = path[passed], path[passed + 1], passed + 1
        steps = 1 if isinstance(leg, Jump) else max(1, -(-distance(start, end) // _GLANCE))
        for step in range(1, steps + 1):
            at = between(start, end, step, steps)
            if (moved := distance(unit.at, at)) >= _NOTICED:
                moments.append(replace(unit, at=at, heading=heading, moved=moved, tactic=None))
    return moments


def ambush(ground: Ground, watcher: Unit, moments: Sequence[Unit]) -> Ambush | None:
    """The best shot that an enemy's move offers to a watcher, which has made its own move."""
    rules, best = ground.rules, None
    cone, ready = cone_of(rules, watcher), replace(watcher, tactic=None)
    for enemy in moments:
        line = line_between(rules, watcher, enemy, in_sight=True)
        hidden = STEALTH in enemy.design.systems and not enemy.fired
        if line.off_nose > cone or not can_see(ground, watcher.at, enemy.at, stealthy=hidden):
            continue
        weapons = {
            n: weapon for n, weapon in volley(rules, ready, line).items() if weapon.can_watch
        }
        worth = sum(
            [
                damage_of(rules, watcher, weapon, line) * odds(rules, watcher, weapon, line).chance
                for weapon in weapons.values()
            ]
        )
        if weapons and (best is None or worth > best.worth):
            best = Ambush(line, tuple(weapons), worth)
    return best
