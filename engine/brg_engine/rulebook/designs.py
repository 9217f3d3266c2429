"""Prices a blueprint under a ruleset."""

from collections.abc import Collection

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError, suggest
from brg_engine.geometry import RANGE, Point
from brg_engine.rulebook.power import rated
from brg_engine.text import check_name
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import JUMP_PACK, Delivery, Hull, Price, Rules
from brg_engine.types.units import (
    VITALS,
    Blueprint,
    Design,
    Hardpoint,
    HullType,
    Mount,
    Plating,
    Role,
    Unit,
)


class DesignError(InputError):
    """A blueprint that cannot be built. `word` is the text at fault, for finding it in a file."""

    def __init__(self, message: str, word: str = "") -> None:
        super().__init__(message)
        self.word = word


def build(blueprint: Blueprint, rules: Rules, budget: int) -> Design:
    """The design that a blueprint describes. Raises InputError if it is illegal or too dear."""
    design = price(blueprint, rules)
    if design.cost > budget * THOUSANDTHS:
        raise DesignError(
            f"{blueprint.name} costs {decimal(design.cost)}, over the budget of {budget}; "
            "remove something, or raise --budget"
        )
    return design


def price(blueprint: Blueprint, rules: Rules) -> Design:
    """The design that a blueprint describes, with no budget to meet. Raises InputError."""
    _check_parts(blueprint, rules)
    hull, parts = hull_of(blueprint.hull, rules), rules.parts
    vitals = {name: getattr(blueprint, name) or getattr(hull, name) for name in VITALS}
    armor = astuple(blueprint.armor)
    rounds = {name: rules.weapons[name].rounds for name in blueprint.weapons} | blueprint.ammunition

    bill = [
        (Price(hull.cost, hull.mass), 1),
        (parts.reactor, blueprint.reactor),
        (parts.battery, blueprint.battery),
        (parts.armor, sum(armor)),
        (parts.thick_armor, thick_points(armor, rules)),
        (parts.hardpoint, len(blueprint.hardpoints)),
        (parts.bay, max(0, bays_used(blueprint.weapons, rules) - hull.bays)),
        *((getattr(parts, name), vitals[name] - getattr(hull, name)) for name in VITALS),
        *((rules.systems[name], 1) for name in blueprint.systems),
    ]
    for name in blueprint.weapons:
        weapon = rules.weapons[name]
        bill.append((Price(weapon.cost, weapon.mass), 1))
        bill.append((Price(weapon.round_cost, 0), max(0, rounds[name] - weapon.rounds)))

    return Design(
        name=check_name(blueprint.name),
        hull=blueprint.hull,
        cost=sum(each.cost * count for each, count in bill),
        empty_mass=max(1, sum(each.mass * count for each, count in bill)),
        armor=armor,
        reactor=blueprint.reactor,
        battery=blueprint.battery,
        weapons=blueprint.weapons,
        rounds=tuple(rounds[name] for name in blueprint.weapons),
        systems=blueprint.systems,
        hardpoints=blueprint.hardpoints,
        **vitals,
    )


def check_aeros(rules: Rules, team: Collection[Design]) -> None:
    """Raises InputError if one team has more Aeros than the rules allow."""
    aeros, limit = sum([design.flies for design in team]), rules.aero_limit
    if limit is not None and aeros > limit:
        allowed = aeros_in_words(limit)
        raise InputError(
            f"these rules allow a team {allowed}, and one has {aeros}; choose tanks for the rest"
        )


def aeros_in_words(count: int) -> str:
    return f"{count or 'no'} Aero{'s' * (count != 1)}"


def fixture(rules: Rules, role: Role) -> Design:
    """A design that a mode supplies. It has no budget to meet."""
    numbers = rules.objectives.turret if role is Role.TURRET else rules.objectives.carrier
    blueprint = Blueprint(
        name=role.value.capitalize(),
        reactor=numbers.reactor,
        weapons=numbers.weapons,
        armor=Plating(*[numbers.armor] * 6),
    )
    return replace(price(blueprint, rules), role=role)


def new_unit(
    rules: Rules,
    design: Design,
    name: str = "1",
    team: int = 1,
    seat: int = 0,
    at: Point = (0, 0),
    heading: int = 0,
) -> Unit:
    """The design as it takes the field. An Aero is already in the air."""
    flight = rules.flight
    unit = Unit(
        id=name,
        team=team,
        seat=seat,
        design=design,
        at=at,
        heading=heading,
        armor=design.armor,
        chassis=design.chassis,
        control=design.control,
        life_support=design.life_support,
        reactor=design.reactor,
        battery=design.battery,
        mounts=tuple(
            Mount(weapon, rules.weapons[weapon].points, rounds)
            for weapon, rounds in zip(design.weapons, design.rounds, strict=True)
        ),
        hardpoints=tuple(
            Hardpoint(rules.fire.hardpoint_points, load, load) for load in design.hardpoints
        ),
        energy=design.reactor + design.battery,
        repair_stock=rules.resupply.stock,
        moved=flight.start_speed * RANGE if design.flies else 0,
        run=((*at, flight.start_altitude * RANGE),) if design.flies else (),
    )
    return rated(unit, rules)


def cruising(rules: Rules, design: Design) -> Unit:
    """The design fully loaded, once its battery is spent and it runs on its reactor alone."""
    return rated(replace(new_unit(rules, design), energy=design.reactor), rules)


def hull_of(kind: HullType, rules: Rules) -> Hull:
    return rules.airframe if kind is HullType.AERO else rules.hull


def weapons_for(kind: HullType, rules: Rules) -> list[str]:
    """What a hull can mount. A mortar needs the ground under it."""
    barred = {Delivery.ANTI_AIR, Delivery.INDIRECT if kind is HullType.AERO else None}
    return [name for name, weapon in rules.weapons.items() if weapon.delivery not in barred]


def loads_for(kind: HullType, rules: Rules) -> list[str]:
    """What a hull's hardpoints can carry."""
    packs = [] if kind is HullType.AERO else [JUMP_PACK]
    return packs + [name for name in rules.weapons if rules.is_load(name)]


def bays_used(weapons: tuple[str, ...], rules: Rules) -> int:
    """Bays past the hull's cost extra. Without that, a heap of cheap guns beats everything."""
    return sum(rules.weapons[name].bays for name in weapons)


def thick_points(armor: tuple[int, ...], rules: Rules) -> int:
    """The armor that pays extra. Without that, plating only the front beats every sound design."""
    share = -(-sum(armor) * rules.parts.facing_share // 100)
    return sum(max(0, points - share) for points in armor)


def decimal(thousandths: int) -> str:
    whole, part = divmod(thousandths, THOUSANDTHS)
    return f"{whole}.{part:03}".rstrip("0").rstrip(".")


def _check_parts(blueprint: Blueprint, rules: Rules) -> None:
    _check_known("weapon", (*blueprint.weapons, *blueprint.ammunition), rules.weapons)
    _check_known("system", blueprint.systems, rules.systems)
    _check_known("hardpoint load", blueprint.hardpoints, loads_for(HullType.TANK, rules))
    for name in blueprint.weapons:
        if rules.is_load(name):
            raise DesignError(f"{name} rides on a hardpoint; list it under hardpoints", name)
    fits = {*weapons_for(blueprint.hull, rules), *loads_for(blueprint.hull, rules)}
    for name in (*blueprint.weapons, *blueprint.hardpoints):
        if name not in fits:
            raise DesignError(f"an Aero cannot carry a {name}; remove it", name)
    if len(set(blueprint.systems)) < len(blueprint.systems):
        raise DesignError("a system is listed twice; one of each is the most", "systems")
    for name in blueprint.ammunition:
        if name not in blueprint.weapons or not rules.weapons[name].rounds:
            raise DesignError(f"nothing here fires {name} ammunition; remove it", "ammunition")
    for name in VITALS:
        least = getattr(hull_of(blueprint.hull, rules), name)
        if (getattr(blueprint, name) or least) < least:
            raise DesignError(f"{name} must be at least the hull's {least}", name)


def _check_known(kind: str, names: Collection[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise DesignError(f"unknown {kind} {name!r}; {suggest(name, known)}", name)
