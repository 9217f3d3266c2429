"""Legal designs for a search to try: random ones, and small changes to one."""

from random import Random

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError
from brg_engine.rulebook.designs import build, hull_of, loads_for, weapons_for
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.rules import Rules
from brg_engine.types.units import VITALS, Blueprint, HullType, Plating
from brg_maps.outfitting import USUAL_SHARES, filled

BUDGET = 1000


def finished(rules: Rules, blueprint: Blueprint, shares: tuple[int, ...]) -> Blueprint | None:
    """With the rest of the budget spent on armor, if it is legal and armed."""
    try:
        blueprint = filled(blueprint, rules, BUDGET, shares)
        build(blueprint, rules, BUDGET)
    except InputError:
        return None
    return blueprint if blueprint.weapons else None


def random_design(rules: Rules, rng: Random) -> Blueprint:
    """One in five is an Aero. Half have weapons of one kind, since those do best."""
    while True:
        hull = HullType.AERO if rng.random() < 0.2 else HullType.TANK
        kinds = rng.sample(weapons_for(hull, rules), rng.choice((1, 1, 2, 3)))
        front = rng.randint(10, 30)
        draft = Blueprint(
            name="Random",
            hull=hull,
            reactor=rng.randint(20, 100),
            battery=rng.choice((0, 0, 10, 20)),
            weapons=tuple(sorted(rng.choices(kinds, k=rng.randint(1, 6)))),
            systems=tuple(name for name in rules.systems if rng.random() < 0.3),
            hardpoints=tuple(rng.choices(loads_for(hull, rules), k=rng.choice((0, 0, 1, 1, 2)))),
            armor=Plating(),
        )
        if found := finished(rules, draft, (front, front, 10, 10, 10, front)):
            return found


def mutated(rules: Rules, blueprint: Blueprint, rng: Random) -> Blueprint:
    while True:
        draft, shares = replace(blueprint, name="Random"), list(astuple(blueprint.armor))
        for _ in range(rng.choice((1, 1, 2, 3))):
            draft = _changed(rules, draft, shares, rng)
        found = finished(rules, draft, tuple(shares) if any(shares) else USUAL_SHARES)
        if found and found != blueprint:
            return found


def _changed(rules: Rules, old: Blueprint, shares: list[int], rng: Random) -> Blueprint:
    def with_one_changed(held: tuple[str, ...], choices: list[str], most: int) -> tuple[str, ...]:
        parts, roll = list(held), rng.random()
        if parts and roll < 0.6:
            parts.pop(rng.randrange(len(parts)))
        if roll > 0.3:
            parts.append(rng.choice(choices + parts))
        return tuple(sorted(parts[:most]))

    match rng.randrange(9):
        case 0 | 1 | 2:
            choices = weapons_for(old.hull, rules)
            return replace(old, weapons=with_one_changed(old.weapons, choices, MAX_WEAPONS))
        case 3:
            return replace(old, reactor=max(1, old.reactor + rng.randint(-20, 20)))
        case 4:
            return replace(old, battery=max(0, old.battery + rng.randint(-15, 15)))
        case 5:
            return replace(old, systems=tuple({*old.systems} ^ {rng.choice(list(rules.systems))}))
        case 6:
            loads = with_one_changed(old.hardpoints, loads_for(old.hull, rules), MAX_HARDPOINTS)
            return replace(old, hardpoints=loads)
        case 7:
            name = rng.choice(VITALS)
            return replace(
                old, **{name: getattr(hull_of(old.hull, rules), name) + rng.randint(0, 8)}
            )
    factor = rng.choice((0.5, 0.75, 1.3))
    for facing in rng.choice(((3,), (2, 4), (2, 3, 4), (0,))):
        shares[facing] = round(shares[facing] * factor)
    return old


def describe(design: Blueprint) -> str:
    parts = [f"{design.weapons.count(name)} {name}" for name in dict.fromkeys(design.weapons)]
    armor = "/".join(map(str, astuple(design.armor)))
    extras = [*sorted(design.systems), *design.hardpoints]
    if design.name != "Random":
        return design.name
    vitals = [f"{name} {getattr(design, name)}" for name in VITALS if getattr(design, name)]
    extras += [*vitals, *[f"battery {design.battery}"] * bool(design.battery)]
    return f"{design.hull}: {', '.join(parts + extras)}, reactor {design.reactor}, armor {armor}"
