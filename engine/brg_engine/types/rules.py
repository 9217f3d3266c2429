"""The ruleset: every number that a match is played by. Lengths here are whole ranges."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import Count, Name, Percent, Positive, Thousandths

JUMP_PACK = "jump-pack"
POINT_DEFENSE = "point-defense"
STEALTH = "stealth"

Reach = Annotated[int, Meta(ge=0, le=64)]


class Delivery(StrEnum):
    DIRECT = "direct"  # needs sight, and fires within the arc
    MISSILE = "missile"  # the same, and point defense can stop it
    INDIRECT = "indirect"  # fires all round, at map coordinates


class Weapon(Struct, frozen=True, kw_only=True):
    delivery: Delivery = Delivery.DIRECT
    damage: Positive
    min_range: Reach = 0
    max_range: Reach
    best_range: Reach = 0
    battle_range: Reach
    accuracy: Count
    falloff: Percent = 0  # for each range away from the best
    evasion: Percent  # for each range that the target moved
    energy: Count = 0
    rounds: Count = 0  # included in the cost; 0 for an energy weapon
    round_mass: Thousandths = 0
    round_cost: Thousandths = 0  # for each round past those included
    points: Positive  # the damage that silences it
    mass: Thousandths
    cost: Thousandths


class Price(Struct, frozen=True):
    cost: Thousandths
    mass: Thousandths


class Hull(Struct, frozen=True):
    cost: Thousandths
    mass: Thousandths
    chassis: Positive
    control: Positive
    life_support: Positive


class Parts(Struct, frozen=True):
    """Prices of one point of each internal or of armor, and of one hardpoint."""

    chassis: Price
    control: Price
    life_support: Price
    reactor: Price
    battery: Price
    armor: Price
    hardpoint: Price


class Motion(Struct, frozen=True):
    """Costs are percentages of one mobility."""

    top_mobility: Annotated[int, Meta(ge=1, le=16)]
    power_ratio: Positive  # mobility = power_ratio * energy / tonnes
    open: Positive
    road: Positive
    rough: Positive
    woods: Positive
    climb: Count  # for each level
    turn: Count  # for 60 degrees
    reverse: Positive  # a multiplier
    steepest: Count  # levels between neighboring cells
    jump: Reach
    halt: Reach  # enemies halt before they come this near


class Sight(Struct, frozen=True):
    sensors: Reach
    stealth: Reach
    woods: Reach  # lost for each cell of woods on the line
    woods_height: Count  # levels
    building_height: Count


class Fire(Struct, frozen=True):
    arc: Annotated[int, Meta(ge=1, le=180)]  # degrees either side of the nose
    least_chance: Percent
    most_chance: Percent
    evasion_ranges: Reach
    control_penalty: Percent  # approached as control nears zero
    point_defense: Percent
    blast: Reach  # how far from its aim point a mortar round finds a target
    rounds_per_point: Positive  # lost when ammunition is struck
    hardpoint_points: Positive


class Resupply(Struct, frozen=True):
    every: Positive
    repair: Count
    stock: Count

    def next_on(self, turn: int) -> int:
        """The turn, this one or a later, that ends with a resupply."""
        return turn + -turn % self.every


class Closing(Struct, frozen=True):
    warning: Count  # turns of notice
    start: Positive
    turns: Positive
    radius: Reach  # where it stops
    damage: Count  # to internals, each turn


class Rules(Struct, frozen=True):
    name: Name
    turn_limit: Annotated[int, Meta(ge=1, le=1000)]
    memory: Count  # turns for which a lost contact is remembered
    motion: Motion
    sight: Sight
    fire: Fire
    resupply: Resupply
    closing: Closing
    hull: Hull
    parts: Parts
    systems: Annotated[dict[Name, Price], Meta(max_length=8)]
    weapons: Annotated[dict[Name, Weapon], Meta(max_length=64)]
