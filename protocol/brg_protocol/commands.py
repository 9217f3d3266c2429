"""What someone at a table can ask for, apart from orders."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.modes import MODES
from brg_engine.types.bounds import (
    MAX_BUDGET,
    MAX_SEATS,
    MAX_TEAMS,
    MAX_UNITS,
    Count,
    Name,
    Place,
    Team,
)
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint

MAX_CHAT = 300  # characters
MAX_CLOCK = 86_400_000  # milliseconds

MemberId = Annotated[int, Meta(ge=0, lt=2**31)]
Blueprints = Annotated[tuple[Blueprint, ...], Meta(max_length=MAX_UNITS)]


class Options(Struct, frozen=True):
    map: Name
    seats: Annotated[int, Meta(ge=1, le=MAX_SEATS)]  # apart from the drones'
    teams: Annotated[int, Meta(ge=2, le=MAX_TEAMS)]
    units: Annotated[int, Meta(ge=1, le=MAX_UNITS)]  # for each seat
    budget: Annotated[int, Meta(ge=1, le=MAX_BUDGET)]
    clock: Annotated[int, Meta(ge=0, le=MAX_CLOCK)]  # milliseconds a phase; 0 is no clock
    reveal: bool  # spectators may see everything
    mode: Mode = Mode.ELIMINATION
    difficulty: Difficulty = Difficulty.EASY  # the Gauntlet's
    rules: Name = ""  # one of the roster's `rulesets`; release 0.1.0 names none
    aero_limit: Count | None = None  # for each team; None leaves it to the rules
    takeover: bool = False  # a latecomer may take a bot's seat

    @property
    def open_teams(self) -> int:
        """Those that a player can join."""
        return MODES[self.mode].open_teams(self.teams)


class Choose(Struct, frozen=True, tag="choose"):
    """Changes one's own team, designs or role. What is left out stays as it is."""

    team: Team | None = None
    blueprints: Blueprints | None = None
    watch: bool | None = None


class Configure(Struct, frozen=True, tag="configure"):
    options: Options


class AddBot(Struct, frozen=True, tag="add_bot"):
    level: Name
    team: Team | None = None


class Remove(Struct, frozen=True, tag="remove"):
    member: MemberId


class Begin(Struct, frozen=True, tag="begin"):
    when_ready: bool = False  # it waits until every person has said that they are


class Ready(Struct, frozen=True, tag="ready"):
    ready: bool = True


class Shuffle(Struct, frozen=True, tag="shuffle"):
    """Deals the players to even teams at random."""


class Control(StrEnum):
    """What can be done to a match in play, by its creator or by vote."""

    PAUSE = "pause"
    RESUME = "resume"
    TIME = "time"  # adds to this phase's clock
    SURRENDER = "surrender"
    DRAW = "draw"
    ABORT = "abort"


class Call(Struct, frozen=True, tag="call"):
    """Calls for a control, or votes on it if somebody already has."""

    control: Control
    agree: bool = True


class Back(Struct, frozen=True, tag="back"):
    """Takes an idle player's seat back from the bot."""


class Say(Struct, frozen=True, tag="say"):
    text: Annotated[str, Meta(max_length=MAX_CHAT)]
    team_only: bool = False


class Ping(Struct, frozen=True, tag="ping"):
    at: Place


class Answer(Struct, frozen=True, tag="answer"):
    """A team's yes or no to a spectator."""

    member: MemberId
    allow: bool


Action = (
    Choose
    | Configure
    | AddBot
    | Remove
    | Begin
    | Ready
    | Shuffle
    | Say
    | Ping
    | Answer
    | Call
    | Back
)
