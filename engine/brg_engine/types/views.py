"""What a seat is told: a briefing once, and then a whole view in every phase."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.editions import FIRST
from brg_engine.types.board import Board, Score
from brg_engine.types.bounds import (
    Amount,
    Count,
    Heading,
    Id,
    Length,
    Name,
    Place,
    Positive,
    SeatNumber,
    Team,
)
from brg_engine.types.events import Cause, Event
from brg_engine.types.gauntlet import Gauntlet, Record
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.setup import Mode
from brg_engine.types.units import Armor, Design, Facing, Run, Unit


class Phase(StrEnum):
    MOTION = "motion"
    FIRE = "fire"
    OVER = "over"


class Briefing(Struct, frozen=True):
    rules: Rules
    map: Map
    mode: Mode
    seat: SeatNumber
    team: Team
    bot_seed: Annotated[int, Meta(ge=0, lt=2**53)]
    gauntlet: Gauntlet | None = None
    edition: Positive = FIRST  # of the rules; a server that names none plays by the first
    middle: Place | None = None  # the drivable place nearest to the map's center


class Sighting(Struct, frozen=True, gc=False):
    """What only a seat's own eyes can tell about an enemy."""

    by: tuple[Id, ...]
    team: Team
    design: Design
    heading: Heading
    armor: Armor
    moved: Length  # as far as counts toward evasion
    absorbed: Amount  # all the fire that the team has seen it take
    run: Run = ()
    dust: Count = 0
    tactic: Tactic | None = None


class Contact(Struct, frozen=True, gc=False):
    """An enemy: seen, relayed by a teammate (no sighting), or remembered (an age)."""

    id: Id  # a letter, given in the order in which the team met its enemies
    at: Place
    dealt: Amount  # by the team
    age: Count = 0  # turns since the team lost sight of it, counting this one
    sighting: Sighting | None = None
    altitude: Length = 0  # above 0 for an Aero


class Field(Struct, frozen=True):
    """The closing field. Units outside `radius` at the end of this turn are hurt."""

    center: Place
    radius: Length
    next_radius: Length
    starts_in: Count
    driven: bool = False  # the radius is a driving distance, and not a straight line


class Drop(Struct, frozen=True):
    """A supply drop. A team takes it by ending a turn with the only tanks within `radius`."""

    at: Place
    radius: Length
    lands_in: Count  # turns; at 0 it can be taken at the end of this one


class Fate(Struct, frozen=True, gc=False):
    """How one unit's match went."""

    team: Team
    seat: SeatNumber
    unit: Id
    design: Name
    dealt: Amount
    taken: Amount
    kills: Count
    shots: Amount = 0
    hits: Amount = 0
    lost_on: Positive | None = None
    cause: Cause | None = None
    killer: Name | None = None  # the design that struck the last blow
    facing: Facing | None = None
    tags: tuple[tuple[Team, Id], ...] = ()  # what each enemy team that met it called it
    losses: Count = 0  # more than one, where units return


class Strength(Struct, frozen=True):
    team: Team
    values: tuple[Amount, ...]  # of its units, in whole money, at the start and after each turn


class Stoppage(StrEnum):
    """Why a match ended before the rules would have ended it."""

    SURRENDER = "surrender"
    AGREEMENT = "agreement"  # on a draw
    ABORT = "abort"  # it counts for nothing


class Result(Struct, frozen=True):
    winner: Team | None  # None is a draw
    turns: Positive
    timed_out: bool
    fates: tuple[Fate, ...]
    strength: tuple[Strength, ...] = ()
    scores: tuple[Score, ...] = ()
    waves: tuple[Record, ...] = ()  # the Gauntlet's
    stoppage: Stoppage | None = None


class View(Struct, frozen=True, gc=False):
    turn: Positive
    phase: Phase
    units: tuple[Unit, ...]
    allies: tuple[Unit, ...]
    contacts: tuple[Contact, ...]
    team_target: Id | None
    events: tuple[Event, ...]
    resupply_turn: Positive
    field: Field | None
    result: Result | None
    board: Board | None = None  # in every mode but elimination
    drop: Drop | None = None
