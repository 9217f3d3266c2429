"""Everything that decides a match, apart from the orders."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS, Count, Name, Team
from brg_engine.types.maps import Map
from brg_engine.types.rules import JUMP_PACK, Rules
from brg_engine.types.units import Design


class Mode(StrEnum):
    ELIMINATION = "elimination"


class Seat(Struct, frozen=True):
    name: Name
    team: Team
    designs: Annotated[tuple[Design, ...], Meta(min_length=1, max_length=MAX_UNITS)]
    cells: tuple[tuple[Count, Count], ...] = ()  # where they stand; by default, around the start


class Setup(Struct, frozen=True):
    rules: Rules
    map: Map
    seats: Annotated[tuple[Seat, ...], Meta(min_length=2, max_length=MAX_SEATS)]
    mode: Mode = Mode.ELIMINATION

    def __post_init__(self) -> None:
        for design in (design for seat in self.seats for design in seat.designs):
            known = set(design.weapons) <= self.rules.weapons.keys()
            known &= all(n == JUMP_PACK or self.rules.is_load(n) for n in design.hardpoints)
            if not known or len(design.rounds) != len(design.weapons) or not design.empty_mass:
                raise ValueError("a design does not fit the ruleset")
