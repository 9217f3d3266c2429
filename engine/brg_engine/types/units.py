"""From a blueprint as its author wrote it, to a priced design, to a unit in the field."""

from enum import IntEnum, StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import (
    MAX_HARDPOINTS,
    MAX_WEAPONS,
    MOMENTS,
    Amount,
    Count,
    Heading,
    Id,
    Length,
    Name,
    Place,
    Positive,
    SeatNumber,
    Spot,
    Team,
)
from brg_engine.types.gauntlet import Origin
from brg_engine.types.rules import Tactic


class Facing(IntEnum):
    """The six sides, clockwise from the nose. Indexes an `Armor` tuple."""

    FRONT = 0
    FRONT_RIGHT = 1
    REAR_RIGHT = 2
    REAR = 3
    REAR_LEFT = 4
    FRONT_LEFT = 5

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


FRONT = (Facing.FRONT, Facing.FRONT_RIGHT, Facing.FRONT_LEFT)
REAR = (Facing.REAR, Facing.REAR_RIGHT, Facing.REAR_LEFT)


class HullType(StrEnum):
    TANK = "tank"
    AERO = "aero"


class Role(StrEnum):
    """Of a design that a mode supplies."""

    TURRET = "turret"  # never moves, and fires by itself
    CARRIER = "carrier"  # crosses water, with others aboard


class Item(StrEnum):
    REPAIR = "repair"
    TURRET = "turret"
    STRIKE = "strike"


Armor = Annotated[tuple[Count, ...], Meta(min_length=6, max_length=6)]
Loads = Annotated[tuple[Name, ...], Meta(max_length=MAX_HARDPOINTS)]
# An Aero's last flight, at even moments. It is empty for a ground unit.
Run = Annotated[tuple[Spot, ...], Meta(max_length=MOMENTS + 1)]

VITALS = ("chassis", "control", "life_support")
CORE = (*VITALS, "reactor", "battery")


class Plating(Struct, frozen=True):
    front: Count = 0
    front_right: Count = 0
    rear_right: Count = 0
    rear: Count = 0
    rear_left: Count = 0
    front_left: Count = 0


class Blueprint(Struct, frozen=True, kw_only=True):
    """A design file's contents. What it leaves out is filled in from a match's ruleset."""

    name: Name
    hull: HullType = HullType.TANK
    reactor: Positive
    battery: Count = 0
    chassis: Positive | None = None
    control: Positive | None = None
    life_support: Positive | None = None
    weapons: Annotated[tuple[Name, ...], Meta(max_length=MAX_WEAPONS)]
    ammunition: dict[Name, Positive] = {}
    systems: Annotated[tuple[Name, ...], Meta(max_length=8)] = ()
    hardpoints: Loads = ()
    armor: Plating


class Design(Struct, frozen=True):
    """A unit as new. Cost and mass are in thousandths."""

    name: Name
    cost: Amount
    empty_mass: Amount  # without ammunition
    armor: Armor
    chassis: Positive
    control: Positive
    life_support: Positive
    reactor: Positive
    battery: Count
    weapons: tuple[Name, ...]
    rounds: tuple[Count, ...]
    systems: tuple[Name, ...]
    hardpoints: Loads
    hull: HullType = HullType.TANK
    drone: Origin | None = None  # how its wave came to be. Any hit destroys a drone
    role: Role | None = None

    @property
    def flies(self) -> bool:
        return self.hull is HullType.AERO


class Mount(Struct, frozen=True, gc=False, cache_hash=True):
    weapon: Name
    points: Count
    rounds: Count


class Hardpoint(Struct, frozen=True, gc=False):
    points: Count
    load: Name | None
    next_load: Name  # fitted at resupply


class Unit(Struct, frozen=True, gc=False):
    """Everything about a unit. Only its own team is shown this record."""

    id: Id  # unique within the team
    team: Team
    seat: SeatNumber
    design: Design
    at: Place
    heading: Heading
    armor: Armor
    chassis: Count
    control: Count
    life_support: Count
    reactor: Count
    battery: Count
    mounts: tuple[Mount, ...]
    hardpoints: tuple[Hardpoint, ...]
    energy: Amount
    repair_stock: Count
    mass: Amount = 0  # thousandths of a tonne
    mobility: Length = 0  # for an Aero, its top speed
    moved: Length = 0  # in the last motion phase, start to finish; for an Aero, its speed
    fired: bool = False  # in the last fire phase
    last_hit: Facing | None = None
    dust: Count = 0  # the enemies past the first that hit it in the last fire phase
    run: Run = ()
    wave: Count = 0  # a drone's, from 1
    entered: Count = 0  # the turn at whose end a drone was launched, or a unit returned
    item: Item | None = None  # from a crate
    rally: Place | None = None  # where its spawn point sent it
    tactic: Tactic | None = None  # from its move until the end of that turn

    @property
    def is_tank(self) -> bool:
        """Aeros, turrets and carriers are not, and hold no ground."""
        return not (self.run or self.design.role)

    @property
    def altitude(self) -> int:
        return self.run[-1][2] if self.run else 0
