"""What salvage buys between battles. A purchase that cannot be made raises InputError."""

from enum import StrEnum

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_WEAPONS
from brg_engine.types.rules import POINT_DEFENSE, STEALTH, Rules
from brg_engine.types.setup import Damage
from brg_engine.types.units import Blueprint, HullType, Plating
from brg_lab.campaign.run import Condition, Knack, Member, Run
from brg_lab.campaign.squad import cost_of, knacks_offered, points_in, rank_of, rookie, scaled

POINTS_MENDED = 2  # for one salvage
RECRUIT = 150
REBUILD, REBUILD_A_RANK = 180, 30
REFIT_FEE = 20
MOST_WORTH = 1700  # of one tank

_PLATES = (24, 24, 8, 8, 8, 24)  # clockwise from the front
_REACTOR = 15


class Kit(StrEnum):
    """A refit that takes no work in the hangar."""

    PLATES = "plates"
    GUN = "gun"
    REACTOR = "reactor"
    POINT_DEFENSE = POINT_DEFENSE
    STEALTH = STEALTH


def repair_price(member: Member) -> int:
    return member.is_ready * -(-points_in(member.damage) // POINTS_MENDED)


def repair(run: Run, *slots: int) -> Run:
    """As far as the salvage goes, which is shared by their need."""
    whole = sum(repair_price(run.squad[slot]) for slot in slots)
    funds = min(whole, run.salvage)
    if whole and not funds:
        raise InputError("there is no salvage left")
    for slot in slots:
        if repair_price(member := run.squad[slot]):
            run = _bought(
                run, slot, replace(member, damage=scaled(member.damage, whole - funds, whole))
            )
    return replace(run, salvage=run.salvage - funds)


def rebuild_price(member: Member) -> int:
    return REBUILD + REBUILD_A_RANK * rank_of(member)


def rebuild(run: Run, slot: int) -> Run:
    """A wreck is as new again, and keeps its crew and its refits."""
    member = run.squad[slot]
    if member.condition is not Condition.WRECKED:
        raise InputError(f"there is no wreck of {member.name} to rebuild")
    mended = replace(member, condition=Condition.READY, damage=Damage())
    return _bought(run, slot, mended, rebuild_price(member))


def recruit(run: Run, slot: int, blueprint: Blueprint) -> Run:
    """A rookie in one of the world's stock tanks takes the place of a member who cannot fight."""
    old = run.squad[slot]
    if old.is_ready:
        raise InputError(f"{old.name} can still fight")
    taken = {member.name for member in (*run.squad, *run.fallen)}
    new = rookie(blueprint, run.world.rules, taken, run.dice("recruit", len(run.fallen)))
    return replace(_bought(run, slot, new, RECRUIT), fallen=(*run.fallen, old))


def refit_price(member: Member, blueprint: Blueprint, rules: Rules) -> int:
    """Parts that come off pay for parts that go on."""
    rise = max(0, cost_of(blueprint, rules) - member.worth)
    return (REFIT_FEE + rise) * (blueprint != member.blueprint)


def refit_budget(run: Run, slot: int) -> int:
    """The dearest design that the salvage would pay for."""
    return min(MOST_WORTH, run.squad[slot].worth + max(0, run.salvage - REFIT_FEE))


def refit(run: Run, slot: int, blueprint: Blueprint) -> Run:
    member, rules = run.squad[slot], run.world.rules
    cost = cost_of(blueprint, rules)
    if not member.is_ready:
        raise InputError(f"{member.name} has no tank to refit")
    if blueprint.hull is not HullType.TANK:
        raise InputError("the squad drives tanks, so it cannot take an Aero")
    if not blueprint.weapons:
        raise InputError("a tank needs a weapon")
    if cost > MOST_WORTH:
        raise InputError(f"a tank may cost at most {MOST_WORTH}, and this one would cost {cost}")
    refitted = replace(member, blueprint=blueprint, worth=max(member.worth, cost))
    return _bought(run, slot, refitted, refit_price(member, blueprint, rules))


def with_kit(blueprint: Blueprint, kit: Kit, rules: Rules) -> Blueprint | None:
    """None if it has no room for that. A gun comes with the reactor that fires it."""
    if kit is Kit.PLATES:
        armor = map(sum, zip(astuple(blueprint.armor), _PLATES, strict=True))
        new = replace(blueprint, armor=Plating(*armor))
    elif kit is Kit.REACTOR:
        new = replace(blueprint, reactor=blueprint.reactor + _REACTOR)
    elif kit is Kit.GUN:
        gun = blueprint.weapons[0]
        reactor = blueprint.reactor + rules.weapons[gun].energy
        new = replace(blueprint, weapons=(gun, *blueprint.weapons), reactor=reactor)
    elif kit in blueprint.systems:
        return None
    else:
        new = replace(blueprint, systems=(*blueprint.systems, kit.value))
    return new if len(new.weapons) <= MAX_WEAPONS and cost_of(new, rules) <= MOST_WORTH else None


def promote(run: Run, slot: int, knack: Knack) -> Run:
    member = run.squad[slot]
    if knack not in knacks_offered(run, slot):
        raise InputError(f"{member.name} cannot learn that now")
    return _bought(run, slot, replace(member, knacks=(*member.knacks, knack)))


def rename(run: Run, slot: int, name: str) -> Run:
    return _bought(run, slot, replace(run.squad[slot], name=check_name(name)))


def _bought(run: Run, slot: int, member: Member, price: int = 0) -> Run:
    if run.engagement:
        raise InputError("the squad is in a battle")
    if price > run.salvage:
        raise InputError(f"that takes {price} salvage, and you have {run.salvage}")
    squad = (*run.squad[:slot], member, *run.squad[slot + 1 :])
    return replace(run, squad=squad, salvage=run.salvage - price)
