"""What a seat seals for one phase."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import (
    MAX_HARDPOINTS,
    MAX_ID,
    MAX_LEGS,
    MAX_REASON,
    MAX_UNITS,
    MAX_WEAPONS,
    Coordinate,
    Count,
    Heading,
    Id,
    Length,
    Place,
)
from brg_engine.types.features import MAX_FEATURES
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Loads

MAX_FAULT, MAX_REFUSED = 250, 4000  # characters


class Turn(Struct, frozen=True, gc=False, tag="turn"):
    heading: Heading


class Forward(Struct, frozen=True, gc=False, tag="forward"):
    length: Length


class Reverse(Struct, frozen=True, gc=False, tag="reverse"):
    length: Length


class Jump(Struct, frozen=True, tag="jump"):
    """Flies in any direction, and leaves the unit's heading as it was."""

    heading: Heading
    length: Length


class Fly(Struct, frozen=True, tag="fly"):
    """An Aero's one leg. `turn` is degrees clockwise, and a negative `climb` is a dive."""

    speed: Length
    turn: Annotated[int, Meta(ge=-180, le=180)] = 0
    climb: Coordinate = 0


Leg = Turn | Forward | Reverse | Jump | Fly


class Shot(Struct, frozen=True, gc=False, omit_defaults=True):
    """One mount's fire: at a contact's id or, for a mortar, at map coordinates.

    Hardpoints are numbered on from the last weapon.
    """

    mount: Count
    # Not `Id | Place`: msgspec 0.23 crashes on a union of a bounded str and a fixed tuple.
    target: str | Place

    def __post_init__(self) -> None:
        if len(self.target) > MAX_ID:
            raise ValueError(f"an id has at most {MAX_ID} characters")


class Order(Struct, frozen=True, gc=False, omit_defaults=True):
    """One unit's part: legs, loads and a tactic in the motion phase, shots in the fire phase."""

    unit: Id
    legs: Annotated[tuple[Leg, ...], Meta(max_length=MAX_LEGS)] = ()
    shots: Annotated[tuple[Shot, ...], Meta(max_length=MAX_WEAPONS + MAX_HARDPOINTS)] = ()
    loads: Loads | None = None
    reason: Annotated[str, Meta(max_length=MAX_REASON)] = ""
    use: Place | None = None  # its item: a strike there when firing; another, anywhere, when moving
    tactic: Tactic | None = None


class Rally(Struct, frozen=True):
    spawn: Place  # the spawn point's own `at`
    to: Place | None  # None cancels


class FaultKind(StrEnum):
    ERROR = "error"  # it raised, exited, or gave something that is not an order
    ILLEGAL = "illegal"
    TIMEOUT = "timeout"


class BotFault(Struct, frozen=True, omit_defaults=True):
    """Why a user's bot was made to hold."""

    kind: FaultKind
    reason: Annotated[str, Meta(max_length=MAX_FAULT)]
    refused: Annotated[str, Meta(max_length=MAX_REFUSED)] = ""  # its answer, as JSON


class Orders(Struct, frozen=True, gc=False, omit_defaults=True):
    """A unit with no order holds its position, or its fire."""

    units: Annotated[tuple[Order, ...], Meta(max_length=MAX_UNITS)] = ()
    team_target: Id | None = None
    rallies: Annotated[tuple[Rally, ...], Meta(max_length=MAX_FEATURES)] = ()
    ping: Place | None = None
    withdraw: bool = False  # in elimination, the seat's units leave at the end of this fire phase
    fault: BotFault | None = None  # set by whatever runs the bot, and never by the bot


HOLD = Orders()
