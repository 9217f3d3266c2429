"""A battle as someone sets it up. With a seed, it gives the `Setup` of one match."""

from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS, Count, Heading, Name, Team
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules, Tactic
from brg_engine.types.setup import Mode, Placement, fits
from brg_engine.types.units import Design, Facing


class Piece(Placement, frozen=True, omit_defaults=True):
    design: Design | None = None  # None is one that is dealt from the pool


class Side(Struct, frozen=True):
    """One seat. Several may share a team."""

    name: Name
    team: Team
    units: Annotated[tuple[Piece, ...], Meta(max_length=MAX_UNITS)]
    bot: str | None = None  # None is a person


class Drill(Struct, frozen=True, omit_defaults=True):
    """What a sparring partner does until a goal is met. By default it does nothing."""

    posts: tuple[tuple[Count, Count], ...] = ()  # it drives to one and stays, or between several
    tactic: Tactic | None = None  # with one post, only once it is there, unless it is a sprint
    chases: bool = False
    turns: bool = False  # to face the first side
    fires: bool = False


class Goal(Struct, frozen=True, omit_defaults=True):
    """Something for the first side to do. It is met in a phase in which all that it names holds."""

    text: str
    flag: tuple[Count, Count] | None = None  # a cell to point out, if not the one to reach
    reach: tuple[Count, Count] | None = None  # a unit is beside this cell
    face: Heading | None = None  # the first unit heads about this way
    dive_to: Count | None = None  # or flies no higher than this
    show: tuple[Facing, ...] = ()  # or has moved so as to show an enemy one of these
    move: bool = False  # or has moved at all
    spot: bool = False  # the team has an enemy in sight
    fire_from: tuple[Count, Count] | None = None  # it has fired from between these ranges
    hit: tuple[Facing, ...] | None = None  # it has done damage, to one of these if any are named
    win: bool = False
    tactic: Tactic | None = None  # a unit has chosen it this turn
    against: Tactic | None = None  # an enemy in sight has
    under_fire: bool = False  # a unit has been fired on
    hide: bool = False  # the team has no enemy in sight
    dust: bool = False  # an enemy in sight is in dust
    targets: Count = 0  # the team has fired at this many enemies, at least
    supplied: bool = False  # it has taken a supply drop
    drill: Drill = Drill()


class Scenario(Struct, frozen=True):
    rules: Rules
    map: Map | None  # None is one that the seed generates
    sides: Annotated[tuple[Side, ...], Meta(min_length=1, max_length=MAX_SEATS)]
    mode: Mode = Mode.ELIMINATION
    pool: tuple[Design, ...] = ()
    difficulty: Difficulty = Difficulty.EASY  # of the mode's waves
    goals: tuple[Goal, ...] = ()  # in order
    format: int = 1

    def __post_init__(self) -> None:
        named = [piece.design for side in self.sides for piece in side.units if piece.design]
        if not all(fits(design, self.rules) for design in (*named, *self.pool)):
            raise ValueError("a design does not fit the ruleset")


def squad(designs: tuple[Design, ...], units: int) -> tuple[Piece, ...]:
    """These designs over and over, until there is one for each unit. With none, all are dealt."""
    return tuple(Piece(design=designs[n % len(designs)] if designs else None) for n in range(units))
