"""The ruleset: every number that a match is played by. Lengths here are whole ranges."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_WEAPONS, Count, Name, Percent, Positive, Thousandths

JUMP_PACK = "jump-pack"
POINT_DEFENSE = "point-defense"
STEALTH = "stealth"

Reach = Annotated[int, Meta(ge=0, le=64)]


class Delivery(StrEnum):
    DIRECT = "direct"  # needs sight, and fires within the arc
    MISSILE = "missile"  # the same, and point defense can stop it
    INDIRECT = "indirect"  # fires all round, at map coordinates; as flak, it needs sight
    ANTI_AIR = "anti-air"  # a hardpoint's load: a missile that fires all round, at Aeros only


MISSILES = (Delivery.MISSILE, Delivery.ANTI_AIR)
_WATCHING = (Delivery.DIRECT, Delivery.MISSILE)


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
    air_evasion: Percent  # in its place, against an Aero
    energy: Count = 0
    rounds: Count = 0  # included in the cost; 0 for an energy weapon
    round_mass: Thousandths = 0
    round_cost: Thousandths = 0  # for each round past those included
    points: Positive  # the damage that silences it
    bays: Count  # the room that it takes
    mass: Thousandths
    cost: Thousandths
    shake: Percent = 0  # off the chance, for each range that the attacker itself moved

    @property
    def is_missile(self) -> bool:
        return self.delivery in MISSILES

    @property
    def can_watch(self) -> bool:
        """Whether it fires on overwatch."""
        return self.delivery in _WATCHING


class Price(Struct, frozen=True):
    cost: Thousandths
    mass: Thousandths


class Hull(Struct, frozen=True):
    cost: Thousandths
    mass: Thousandths
    chassis: Positive
    control: Positive
    life_support: Positive
    bays: Count  # for weapons, before any must be bought


class Parts(Struct, frozen=True):
    """Prices of one point of each internal or of armor, of one hardpoint, and of one more bay."""

    chassis: Price
    control: Price
    life_support: Price
    reactor: Price
    battery: Price
    armor: Price
    thick_armor: Price  # on top of the usual, for each point over a facing's share
    hardpoint: Price
    bay: Price
    facing_share: Percent  # of all its armor, the most that a facing has at the usual price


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


class Flight(Struct, frozen=True):
    """Speeds are in ranges a turn."""

    top_speed: Annotated[int, Meta(ge=1, le=64)]
    power_ratio: Positive  # top speed = power_ratio * energy / tonnes
    acceleration: Annotated[int, Meta(ge=1, le=64)]  # the most that speed changes in a turn
    stall_speed: Reach
    stall_drop: Reach
    turn: Positive  # degrees * speed: the most that it turns is this over its speed
    climb: Reach
    climb_cost: Reach  # off the top speed, for each range climbed
    dive: Reach
    floor: Annotated[int, Meta(ge=1, le=64)]
    ceiling: Annotated[int, Meta(ge=1, le=64)]
    start_speed: Annotated[int, Meta(ge=1, le=64)]
    start_altitude: Annotated[int, Meta(ge=1, le=64)]
    airspace: Reach  # how far it reaches past the map's edge
    speed_per_evasion: Positive  # the speed that counts as one range moved
    ground_evasion: Percent  # the part of a ground unit's evasion that counts against an Aero
    endurance: Positive  # the turn after which a team that never had a ground unit withdraws


class Sight(Struct, frozen=True):
    sensors: Reach
    stealth: Reach
    woods: Reach  # lost for each cell of woods on the line
    canopy: Reach  # lost between an Aero and a unit in woods
    woods_height: Count  # levels
    building_height: Count


class Fire(Struct, frozen=True):
    arc: Annotated[int, Meta(ge=1, le=180)]  # degrees either side of the nose
    least_chance: Percent
    most_chance: Percent
    evasion_ranges: Reach
    control_penalty: Percent  # approached as control nears zero
    blind: Percent  # off the chance of a mortar that does not see its target
    dust: Percent  # off the chance, for each enemy past the first that hit the target last turn
    dust_range: Reach  # within which dust hides nothing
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


class Drops(Struct, frozen=True):
    """Supply drops, which land in the middle of the map in elimination."""

    first: Positive  # the turn at whose end the first can be taken
    every: Positive
    warning: Count  # turns of notice
    radius: Reach  # a team takes it by having the only tanks this near
    repair: Count  # for each of the team's units


class Closing(Struct, frozen=True):
    warning: Count  # turns of notice
    start: Positive
    turns: Positive
    radius: Reach  # where it stops
    damage: Count  # to internals, each turn
    top_speed: Reach = 0  # if above 0, it takes more turns where it would close faster than this


class Tactic(StrEnum):
    """What a tank may choose with its move. It lasts until the end of the turn."""

    BRACE = "brace"
    SPRINT = "sprint"
    OVERWATCH = "overwatch"


class TacticRules(Struct, frozen=True):
    """The engine acts on these numbers, and never on a tactic's name."""

    mobility: Annotated[int, Meta(ge=0, le=300)] = 100  # percent; at 0 it can only turn
    fires: bool = True  # in the fire phase
    aim: Annotated[int, Meta(ge=-100, le=100)] = 0  # added to its own hit chances
    dodge: Percent = 0  # the most that comes off the chance of shots at it in the fire phase
    power: Percent = 0  # added to the damage of its own hits
    shield: Percent = 0  # off the damage of direct fire on its front facing
    side_shield: Percent = 0  # and on the two facings beside that
    cone: Annotated[int, Meta(ge=0, le=180)] = 0  # degrees either side of the nose that it watches


Guns = Annotated[tuple[Name, ...], Meta(max_length=MAX_WEAPONS)]


class Kit(Struct, frozen=True):
    """A Gauntlet pick-up. It refits the unit's own design, so kits never add up."""

    weapons: Guns = ()  # in place of its own
    armor: Positive = 100  # percent
    reactor: Positive = 100


class GauntletRules(Struct, frozen=True):
    lives: Positive  # for each of the players' units
    every: Positive  # turns between waves
    stay: Positive  # turns after which a wave leaves
    drones: Positive  # in an easy wave, for each of the players' units
    reactor: Positive  # a drone's
    weapons: Guns
    kit_every: Positive  # turns
    kits: Annotated[dict[Name, Kit], Meta(max_length=16)]


class Fixture(Struct, frozen=True):
    """A design that a mode supplies, on a tank's hull."""

    reactor: Positive
    weapons: Guns
    armor: Count  # on each facing


class ObjectiveRules(Struct, frozen=True):
    turns: Annotated[int, Meta(ge=1, le=1000)]
    capture: Positive  # turns alone in a circle
    returns: Positive  # turns that a destroyed unit sits out
    hill_points: Positive  # that win, for each zone on the map
    statues: Positive  # that win
    haul: Positive  # percent of a range a turn, with one hauler
    more_haul: Count  # and for each more
    fuel: Positive  # that fills a rocket, for each panel on the map
    crew: Positive
    countdown: Positive
    crate_every: Positive
    strike_damage: Positive
    strike_radius: Reach
    strike_range: Reach
    berths: Positive  # in a carrier
    ping_turns: Count
    turret: Fixture
    carrier: Fixture


class Mechanics(Struct, frozen=True):
    """Which mechanics are on. Each default is as in release 0.1.0, whose rulesets have none."""

    closing_field: bool = True
    dust: bool = True
    driven_field: bool = False  # the field is measured along the ground, and not in a straight line


class Rules(Struct, frozen=True):
    name: Name
    turn_limit: Annotated[int, Meta(ge=1, le=1000)]
    memory: Count  # turns for which a lost contact is remembered
    motion: Motion
    flight: Flight
    sight: Sight
    fire: Fire
    resupply: Resupply
    closing: Closing
    objectives: ObjectiveRules
    gauntlet: GauntletRules
    hull: Hull
    airframe: Hull
    parts: Parts
    systems: Annotated[dict[Name, Price], Meta(max_length=8)]
    weapons: Annotated[dict[Name, Weapon], Meta(max_length=64)]
    mechanics: Mechanics = Mechanics()
    tactics: dict[Tactic, TacticRules] = {}
    drops: Drops | None = None
    aero_limit: Count | None = None  # for each team

    def is_load(self, name: str) -> bool:
        """Whether this is a weapon that rides on a hardpoint."""
        return name in self.weapons and self.weapons[name].delivery is Delivery.ANTI_AIR
