"""One member of the squad: its name, its rank and knacks, and the tank that it takes to battle."""

from bisect import bisect_right
from collections.abc import Collection
from random import Random

from msgspec.structs import astuple, replace

from brg_engine.rulebook.designs import price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Damage
from brg_engine.types.units import CORE, VITALS, Blueprint, Design, Plating, Unit
from brg_lab.campaign.run import Knack, Member, Run

RANKS = ("Rookie", "Regular", "Expert", "Ace")
PROMOTIONS = (3, 8, 14)  # the experience that each rank after the first takes
SCROUNGED = 25  # salvage for each kill
KNACKS = {
    Knack.ANGLER: "15% more armor, at no weight",
    Knack.DRIVER: "a quarter less weight",
    Knack.DIEHARD: "twice the chassis, control and life support",
    Knack.MECHANIC: "mends half of the tank's damage after each battle",
    Knack.SCROUNGER: f"{SCROUNGED} more salvage for each tank that it destroys",
}

_NAMES = (
    *("Anvil", "Badger", "Biscuit", "Bramble", "Cinder", "Clover", "Dagger", "Duchess", "Ember"),
    *("Fable", "Flint", "Gecko", "Grumble", "Hazel", "Jinx", "Juniper", "Kettle", "Lucky"),
    *("Magpie", "Maple", "Nettle", "Otter", "Pepper", "Pickle", "Quill", "Rook", "Rusty"),
    *("Sparrow", "Tango", "Thistle", "Tinker", "Walnut", "Wasp", "Whistler", "Wren", "Zephyr"),
)


def rookie(blueprint: Blueprint, rules: Rules, taken: Collection[str], dice: Random) -> Member:
    name = dice.choice([name for name in _NAMES if name not in taken])
    return Member(name, blueprint, cost_of(blueprint, rules))


def cost_of(blueprint: Blueprint, rules: Rules) -> int:
    """In whole money, rounded up."""
    return -(-price(blueprint, rules).cost // THOUSANDTHS)


def rank_of(member: Member) -> int:
    return bisect_right(PROMOTIONS, member.experience)


def knacks_offered(run: Run, slot: int) -> list[Knack]:
    """Two to choose between, or none if no promotion is waiting."""
    member = run.squad[slot]
    if not member.is_ready or len(member.knacks) >= rank_of(member):
        return []
    unknown = [knack for knack in Knack if knack not in member.knacks]
    return run.dice("knack", slot, len(member.knacks)).sample(unknown, 2)


def design_of(member: Member, rules: Rules) -> Design:
    """As new, with its knacks, and under the member's own name."""
    design = replace(price(member.blueprint, rules), name=member.name)
    if Knack.ANGLER in member.knacks:
        design = armored(design, 115)
    if Knack.DRIVER in member.knacks:
        design = replace(design, empty_mass=design.empty_mass * 3 // 4)
    if Knack.DIEHARD in member.knacks:
        design = replace(design, **{name: 2 * getattr(design, name) for name in VITALS})
    return design


def armored(design: Design, percent: int) -> Design:
    """Its weight stays as it was."""
    return replace(design, armor=tuple(points * percent // 100 for points in design.armor))


def damage_to(unit: Unit) -> Damage:
    """Weapons and ammunition are made good for nothing, so they are left out."""
    design = unit.design
    armor = Plating(*(full - left for full, left in zip(design.armor, unit.armor, strict=True)))
    return Damage(armor, *(getattr(design, name) - getattr(unit, name) for name in CORE))


def wounds_of(member: Member, rules: Rules) -> Damage:
    """Its damage, as far as its present design can bear it and still drive."""
    design, damage = design_of(member, rules), member.damage
    armor = Plating(*map(min, astuple(damage.armor), design.armor))
    return Damage(armor, *(min(getattr(damage, n), getattr(design, n) // 2) for n in CORE))


def scaled(damage: Damage, part: int, whole: int) -> Damage:
    armor = Plating(*(points * part // whole for points in astuple(damage.armor)))
    return Damage(armor, *(getattr(damage, name) * part // whole for name in CORE))


def points_in(damage: Damage) -> int:
    return sum(astuple(damage.armor)) + sum(getattr(damage, name) for name in CORE)


def health_of(member: Member, rules: Rules) -> int:
    """The percent of its armor and internals that is left."""
    design = design_of(member, rules)
    whole: int = sum(design.armor) + sum(getattr(design, name) for name in CORE)
    return member.is_ready * 100 * (whole - points_in(wounds_of(member, rules))) // whole
