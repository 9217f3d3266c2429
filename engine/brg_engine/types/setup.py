"""Everything that decides a match, apart from the orders."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine import editions
from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS, Count, Heading, Name, Positive, Team
from brg_engine.types.gauntlet import Gauntlet
from brg_engine.types.maps import Map
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.units import Design, Plating


class Mode(StrEnum):
    ELIMINATION = "elimination"
    DOMINATION = "domination"
    HILL = "hill"
    STATUE = "statue"
    ASSAULT = "assault"
    ROCKET = "rocket"
    GAUNTLET = "gauntlet"


class Damage(Struct, frozen=True, omit_defaults=True):
    """The points that a unit has lost before the match begins."""

    armor: Plating = Plating()
    chassis: Count = 0
    control: Count = 0
    life_support: Count = 0
    reactor: Count = 0
    battery: Count = 0


class Placement(Struct, frozen=True, omit_defaults=True):
    at: tuple[Count, Count] | None = None  # a cell; by default, one around the team's start
    heading: Heading | None = None
    damage: Damage | None = None


class Seat(Struct, frozen=True):
    name: Name
    team: Team
    designs: Annotated[tuple[Design, ...], Meta(max_length=MAX_UNITS)]  # the drones' seat has none
    cells: tuple[tuple[Count, Count], ...] = ()  # placements, as release 0.1.0 stored them
    placements: tuple[Placement, ...] = ()  # one for each design, or none


class Setup(Struct, frozen=True):
    rules: Rules
    map: Map
    seats: Annotated[tuple[Seat, ...], Meta(min_length=2, max_length=MAX_SEATS)]
    mode: Mode = Mode.ELIMINATION
    gauntlet: Gauntlet | None = None
    edition: Positive = editions.LATEST

    def __post_init__(self) -> None:
        for design in (design for seat in self.seats for design in seat.designs):
            if not fits(design, self.rules):
                raise ValueError("a design does not fit the ruleset")


class StoredSetup(Setup, frozen=True):
    """A setup as it is read back. One that names no edition is of the first."""

    edition: Positive = editions.FIRST


def fits(design: Design, rules: Rules) -> bool:
    known = set(design.weapons) <= rules.weapons.keys()
    known &= all(name == JUMP_PACK or rules.is_load(name) for name in design.hardpoints)
    return known and len(design.rounds) == len(design.weapons) and design.empty_mass > 0
