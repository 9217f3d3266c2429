"""The tactics that a tank may choose with its move, and the shot that a watching one takes."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, between, distance, squared
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.gunnery import damage_of, line_between, odds, volley
from brg_engine.rulebook.sight import can_see
from brg_engine.types.lines import Line
from brg_engine.types.orders import Jump, Leg, Turn
from brg_engine.types.rules import STEALTH, Rules, Tactic, Weapon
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
        if type(leg) is Turn:
            heading = leg.heading
            continue
        if passed + 1 == len(path):  # it was halted
            break
        start, end, passed = path[passed], path[passed + 1], passed + 1
        steps = 1 if type(leg) is Jump else max(1, -(-distance(start, end) // _GLANCE))
        for step in range(1, steps + 1):
            at = between(start, end, step, steps)
            if (moved := distance(unit.at, at)) >= _NOTICED:
                moments.append(replace(unit, at=at, heading=heading, moved=moved, tactic=None))
    return moments


class Watch:
    """A watcher that has made its own move, for asking about the moves of several enemies."""

    def __init__(self, ground: Ground, watcher: Unit) -> None:
        self._ground = ground
        self._watcher = watcher
        self._cone = cone_of(ground.rules, watcher)
        weapons = [ground.rules.weapons[mount.weapon] for mount in watcher.mounts]
        reach = max([0, *[weapon.max_range for weapon in weapons if weapon.can_watch]])
        self._too_far = (reach * RANGE + 1) ** 2
        self._volleys: dict[tuple[int, int, bool], dict[int, Weapon]] = {}

    def ambush(self, moments: Sequence[Unit]) -> Ambush | None:
        """The best shot that an enemy's move offers. Its `moments` come from `under_way`."""
        ground, watcher, best = self._ground, self._watcher, None
        rules = ground.rules
        for enemy in moments:
            if squared(watcher.at, enemy.at) >= self._too_far:
                continue
            line = line_between(rules, watcher, enemy, in_sight=True)
            if line.off_nose > self._cone or not (weapons := self._volley(line)):
                continue
            worth, each, kind = 0, 0, None
            for weapon in weapons.values():
                if weapon is not kind:
                    chance = odds(rules, watcher, weapon, line).chance
                    kind, each = weapon, damage_of(rules, watcher, weapon, line) * chance
                worth += each
            if best is None or worth > best.worth:
                hidden = STEALTH in enemy.design.systems and not enemy.fired
                if can_see(ground, watcher.at, enemy.at, stealthy=hidden):
                    best = Ambush(line, tuple(weapons), worth)
        return best

    def _volley(self, line: Line) -> dict[int, Weapon]:
        """What can fire depends only on the arc, and the whole ranges that the line is between."""
        rules = self._ground.rules
        kind = line.apart // RANGE, -line.apart // RANGE, line.off_nose > rules.fire.arc
        if kind not in self._volleys:
            ready = volley(rules, replace(self._watcher, tactic=None), line)
            self._volleys[kind] = {n: weapon for n, weapon in ready.items() if weapon.can_watch}
        return self._volleys[kind]
