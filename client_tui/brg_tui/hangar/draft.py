"""A design being edited: each change leaves a blueprint that can be built, at some price."""

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import hull_of, loads_for, weapons_for
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.rules import Rules
from brg_engine.types.units import VITALS, Blueprint, HullType
from brg_maps.outfitting import filled

_MOST = 10_000  # of any one thing


class Draft:
    """A change that would pass a limit on parts raises InputError, and changes nothing."""

    def __init__(self, blueprint: Blueprint, rules: Rules) -> None:
        """A blueprint that these rules can build is taken as it is."""
        self.rules = rules
        self.blueprint = blueprint
        self.refit(blueprint.hull)

    def points(self, internal: str) -> int:
        return getattr(self.blueprint, internal) or self._least(internal)

    def rounds(self, weapon: str) -> int:
        return self.blueprint.ammunition.get(weapon, self.rules.weapons[weapon].rounds)

    def change(self, **fields: object) -> None:
        self.blueprint = replace(self.blueprint, **fields)

    def refit(self, hull: HullType) -> None:
        """Drops what the hull, or the ruleset, has no place for."""
        old, rules = self.blueprint, self.rules
        weapons = tuple(name for name in old.weapons if name in weapons_for(hull, rules))
        self.change(
            hull=hull,
            weapons=weapons,
            ammunition={
                name: rounds
                for name, rounds in old.ammunition.items()
                if name in weapons and rules.weapons[name].rounds
            },
            systems=tuple(name for name in dict.fromkeys(old.systems) if name in rules.systems),
            hardpoints=tuple(name for name in old.hardpoints if name in loads_for(hull, rules)),
        )
        for internal in VITALS:
            if self.points(internal) < self._least(internal):
                self.change(**{internal: None})

    def add_points(self, internal: str, step: int) -> None:
        least = self._least(internal)
        points = max(least, min(_MOST, self.points(internal) + step))
        self.change(**{internal: None if internal in VITALS and points == least else points})

    def add_armor(self, facing: str, step: int) -> None:
        armor = self.blueprint.armor
        points = max(0, min(_MOST, getattr(armor, facing) + step))
        self.change(armor=replace(armor, **{facing: points}))

    def add_weapon(self, name: str, step: int) -> None:
        self.change(weapons=_stepped(self.blueprint.weapons, name, step, MAX_WEAPONS, "weapons"))
        self.refit(self.blueprint.hull)

    def add_load(self, name: str, step: int) -> None:
        loads = self.blueprint.hardpoints
        self.change(hardpoints=_stepped(loads, name, step, MAX_HARDPOINTS, "hardpoints"))

    def add_rounds(self, weapon: str, step: int) -> None:
        rounds = max(1, min(_MOST, self.rounds(weapon) + step))
        self.change(ammunition=self.blueprint.ammunition | {weapon: rounds})

    def toggle_system(self, name: str, step: int = 0) -> None:
        self.change(systems=tuple(sorted(set(self.blueprint.systems) ^ {name})))

    def fill_armor(self, budget: int) -> None:
        self.blueprint = filled(self.blueprint, self.rules, budget)

    def _least(self, internal: str) -> int:
        if internal in VITALS:
            return int(getattr(hull_of(self.blueprint.hull, self.rules), internal))
        return int(internal == "reactor")


def _stepped(held: tuple[str, ...], name: str, step: int, most: int, what: str) -> tuple[str, ...]:
    parts = list(held)
    if step > 0:
        if len(parts) == most:
            raise InputError(f"a unit takes at most {most} {what}")
        parts.insert(parts.index(name) if name in parts else len(parts), name)
    elif name in parts:
        parts.remove(name)
    return tuple(parts)
