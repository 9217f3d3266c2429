"""Prices a blueprint under a ruleset."""

from collections.abc import Collection

from msgspec.structs import astuple

from brg_engine.errors import InputError, suggest
from brg_engine.text import check_name
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import JUMP_PACK, Price, Rules
from brg_engine.types.units import VITALS, Blueprint, Design

LOADS = (JUMP_PACK,)


class DesignError(InputError):
    """A blueprint that cannot be built. `word` is the text at fault, for finding it in a file."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


def build(blueprint: Blueprint, rules: Rules, budget: int) -> Design:
    """The design that a blueprint describes. Raises InputError if it is illegal or too dear."""
    _check_parts(blueprint, rules)
    hull, parts = rules.hull, rules.parts
    vitals = {name: getattr(blueprint, name) or getattr(hull, name) for name in VITALS}
    armor = astuple(blueprint.armor)
    rounds = {name: rules.weapons[name].rounds for name in blueprint.weapons} | blueprint.ammunition

    bill = [
        (Price(hull.cost, hull.mass), 1),
        (parts.reactor, blueprint.reactor),
        (parts.battery, blueprint.battery),
        (parts.armor, sum(armor)),
        (parts.hardpoint, len(blueprint.hardpoints)),
        *((getattr(parts, name), vitals[name] - getattr(hull, name)) for name in VITALS),
        *((rules.systems[name], 1) for name in blueprint.systems),
    ]
    for name in blueprint.weapons:
        weapon = rules.weapons[name]
        bill.append((Price(weapon.cost, weapon.mass), 1))
        bill.append((Price(weapon.round_cost, 0), max(0, rounds[name] - weapon.rounds)))

    cost = sum(price.cost * count for price, count in bill)
    if cost > budget * THOUSANDTHS:
        raise DesignError(
            f"{blueprint.name} costs {decimal(cost)}, over the budget of {budget}; "
            "remove something, or raise --budget"
        )
    return Design(
        name=check_name(blueprint.name),
        cost=cost,
        empty_mass=max(1, sum(price.mass * count for price, count in bill)),
        armor=armor,
        reactor=blueprint.reactor,
        battery=blueprint.battery,
        weapons=blueprint.weapons,
        rounds=tuple(rounds[name] for name in blueprint.weapons),
        systems=blueprint.systems,
        hardpoints=blueprint.hardpoints,
        **vitals,
    )


def decimal(thousandths: int) -> str:
    whole, part = divmod(thousandths, THOUSANDTHS)
    return f"{whole}.{part:03}".rstrip("0").rstrip(".")


def _check_parts(blueprint: Blueprint, rules: Rules) -> None:
    _check_known("weapon", (*blueprint.weapons, *blueprint.ammunition), rules.weapons)
    _check_known("system", blueprint.systems, rules.systems)
    _check_known("hardpoint load", blueprint.hardpoints, LOADS)
    if len(set(blueprint.systems)) < len(blueprint.systems):
        raise DesignError("a system is listed twice; one of each is the most", "systems")
    for name in blueprint.ammunition:
        if name not in blueprint.weapons or not rules.weapons[name].rounds:
            raise DesignError(f"nothing here fires {name} ammunition; remove it", "ammunition")
    for name in VITALS:
        least = getattr(rules.hull, name)
        if (getattr(blueprint, name) or least) < least:
            raise DesignError(f"{name} must be at least the hull's {least}", name)


def _check_known(kind: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise DesignError(f"unknown {kind} {name!r}; {suggest(name, known)}", name)
