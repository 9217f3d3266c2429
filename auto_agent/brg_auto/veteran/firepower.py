"""The damage that a unit can expect to do, as a table that is quick to look up."""

from msgspec.structs import replace

from brg_engine.geometry import RANGE
from brg_engine.rulebook.gunnery import odds
from brg_engine.types.lines import Line
from brg_engine.types.rules import Delivery, Rules, Tactic
from brg_engine.types.units import Unit

_FARTHEST = 65  # ranges; no weapon reaches this

_Variant = tuple[Tactic | None, Tactic | None, int, int]


class Firepower:
    """Of a unit with its control intact, at a ground target."""

    def __init__(
        self,
        rules: Rules,
        unit: Unit,
        weapons: tuple[str, ...],
        own: Tactic | None = None,
        targets: Tactic | None = None,
        dust: int = 0,
        driven: int = 0,
    ) -> None:
        unit = replace(unit, control=unit.design.control, tactic=own, moved=driven * RANGE)
        self._made_of = rules, unit, weapons
        self._variants: dict[_Variant, Firepower] = {(None, None, 0, 0): self}
        self._shakes = any(rules.weapons[name].shake for name in weapons)
        watches = own is not None and rules.tactics[own].cone > 0
        power = 1.0 if own is None else 1 + rules.tactics[own].power / 100
        self._most_moved = most = rules.fire.evasion_ranges
        self._direct = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self._lobbed = [[0.0] * (most + 2) for _ in range(_FARTHEST + 1)]
        self.reach = 0
        self.lobs = False
        self.can_watch = any(rules.weapons[name].can_watch for name in weapons)
        for name in dict.fromkeys(weapons):
            weapon = rules.weapons[name]
            lobs, salvo = weapon.delivery is Delivery.INDIRECT, weapon.damage * weapons.count(name)
            if watches and not weapon.can_watch:
                continue
            self.reach, self.lobs = max(self.reach, weapon.max_range), self.lobs or lobs
            for apart in range(weapon.min_range, weapon.max_range):
                for moved in range(most + 2):
                    length, evaded = apart * RANGE + RANGE // 2, min(moved, most) * RANGE
                    line = Line((0, 0), (0, 0), length, 0, None, evaded, False, True, dust, targets)
                    damage = power * salvo * odds(rules, unit, weapon, line).chance
                    (self._lobbed if lobs else self._direct)[apart][moved] += damage / 100
        self.peak = max(self.at(apart, 1.5, True) for apart in range(_FARTHEST))

    def under(
        self, own: Tactic | None, targets: Tactic | None, dust: int, driven: float
    ) -> "Firepower":
        """Its firepower after driving that far, with these tactics and dust, but no shields."""
        key = (own, targets, dust, min(round(driven), self._most_moved) if self._shakes else 0)
        found = self._variants.get(key)
        if found is None:
            rules, unit, weapons = self._made_of
            found = self._variants[key] = Firepower(rules, unit, weapons, *key)
        return found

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
