"""The messages of the sealed channel. Any of them may be lost or repeated without harm."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_UNITS, Amount, Count, Name, Positive, SeatNumber, Team
from brg_engine.types.orders import Orders
from brg_engine.types.units import Blueprint
from brg_engine.types.views import Briefing, Phase, View

MAX_PASSWORD = 256  # bytes

MatchId = Annotated[str, Meta(pattern=r"^[0-9a-f]{8}$")]
Revision = Annotated[int, Meta(ge=0, lt=2**31)]


class Hello(Struct, frozen=True, tag="hello"):
    """Opens a channel. A seat belongs to the token, which the client makes up and keeps."""

    name: Annotated[str, Meta(max_length=1024)]
    token: Annotated[bytes, Meta(min_length=16, max_length=16)]
    password: Annotated[bytes, Meta(max_length=MAX_PASSWORD)] = b""
    bot: bool = False


class Sit(Struct, frozen=True, tag="sit"):
    """Asks for a seat in the next match, and is repeated as a heartbeat until that starts."""

    team: Team | None = None
    blueprints: Annotated[tuple[Blueprint, ...], Meta(max_length=MAX_UNITS)] = ()
    after: MatchId | None = None  # the finished match that this client is leaving


class Pulse(Struct, frozen=True, tag="pulse"):
    """The heartbeat in a match. It names the view that the client holds."""

    match: MatchId
    turn: Count
    phase: Phase


class Submit(Struct, frozen=True, tag="submit"):
    match: MatchId
    turn: Positive
    phase: Phase
    revision: Revision  # from 1 in each phase; the highest stands
    orders: Orders


class Leave(Struct, frozen=True, tag="leave"):
    pass


Up = Hello | Sit | Pulse | Submit | Leave


class Welcome(Struct, frozen=True, tag="welcome"):
    """Its sealed header carries the channel id."""


class Player(Struct, frozen=True):
    name: Name
    team: Team
    bot: bool


class Lobby(Struct, frozen=True, tag="lobby"):
    map: Name
    seats: Positive
    players: tuple[Player, ...]


class Start(Struct, frozen=True, tag="start"):
    match: MatchId
    briefing: Briefing
    players: tuple[Player, ...]  # by seat number


class Status(Struct, frozen=True, tag="status"):
    match: MatchId
    turn: Positive
    phase: Phase
    revision: Revision  # the seat's order that stands, or 0: this is the acknowledgement
    awaited: tuple[SeatNumber, ...]
    milliseconds: Amount | None  # left on the clock, if there is one


class Update(Struct, frozen=True, tag="update"):
    status: Status
    view: View


class Fault(StrEnum):
    MALFORMED = "malformed"
    THROTTLED = "throttled"
    STALE = "stale"  # an order for another phase
    ILLEGAL = "illegal"  # an order that breaks the rules
    INVALID = "invalid"  # a name, password, team or design that will not do
    FULL = "full"
    GONE = "gone"  # the match or the seat no longer exists


class Refused(Struct, frozen=True, tag="refused"):
    fault: Fault
    reason: Annotated[str, Meta(max_length=1024)]
    order: tuple[Positive, Phase, Revision] | None = None  # the order refused, if it was one


Down = Welcome | Lobby | Start | Status | Update | Refused
