"""The damage to expect from a set of weapons, as a table: Veteran asks for it very often."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE
from brg_engine.gunnery import can_fire, odds
from brg_engine.types.lines import Line
from brg_engine.types.rules import Delivery, Rules
from brg_engine.types.units import Unit

_FARTHEST = 65  # ranges; no weapon reaches this


class Firepower:
    """Of a unit with its control intact, at a ground target."""

    def __init__(self, rules: Rules, unit: Unit, weapons: tuple[str, ...]) -> None:
        unit = replace(unit, control=unit.design.control)
        self._most_moved = most = rules.fire.evasion_ranges
        self._direct = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self._lobbed = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self.reach = 0
        self.lobs = False
        for name in dict.fromkeys(weapons):
            weapon = rules.weapons[name]
            lobs = weapon.delivery is Delivery.INDIRECT
            self.reach, self.lobs = max(self.reach, weapon.max_range), self.lobs or lobs
            for apart in range(weapon.min_range, weapon.max_range):
                for moved in range(most + 2):
                    length, evaded = apart * RANGE + RANGE // 2, min(moved, most) * RANGE
                    line = Line((0, 0), (0, 0), length, 0, None, evaded, False, True)
                    damage = (
                        weapon.damage * weapons.count(name) * odds(rules, unit, weapon, line).chance
                    )
                    (self._lobbed if lobs else self._direct)[apart][moved] += damage / 100
        self.peak = max(self.at(apart, 1.5, True) for apart in range(_FARTHEST))

    def at(self, apart: float, moved: float, in_sight: bool) -> float:
        """Both are in ranges. Out of sight, only mortars count."""
        if apart >= self.reach:
            return 0.0
        moved = min(moved, float(self._most_moved))
        row, whole = int(apart), int(moved)
        part, damage = moved - whole, 0.0
        if in_sight:
            damage = self._direct[row][whole] * (1 - part) + self._direct[row][whole + 1] * part
        if self.lobs:
            damage += self._lobbed[row][whole] * (1 - part) + self._lobbed[row][whole + 1] * part
        return damage


class Armory:
    """Keeps the tables that one match needs."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._tables: dict[tuple[str, ...], Firepower] = {}

    def of(self, unit: Unit) -> Firepower:
        """Counting only what can still fire."""
        weapons = tuple([m.weapon for m in unit.mounts if can_fire(self._rules, m)])
        if weapons not in self._tables:
            self._tables[weapons] = Firepower(self._rules, unit, weapons)
        return self._tables[weapons]
