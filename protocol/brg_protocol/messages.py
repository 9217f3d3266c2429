"""The messages of the sealed channel. Any of them may be lost or repeated without harm."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import Amount, Count, Name, Place, Positive, SeatNumber, Team
from brg_engine.types.maps import Map
from brg_engine.types.orders import Orders
from brg_engine.types.rules import Rules
from brg_engine.types.views import Briefing, Phase, View
from brg_protocol import club
from brg_protocol.commands import MAX_CHAT, Action, Blueprints, Control, MemberId, Options

TOKEN_BYTES = 16
MAX_PASSWORD = 256  # bytes
MAX_REPLAY = 64 * 2**20  # bytes, as compressed
CHUNK = 120 * 1024

MatchId = Annotated[str, Meta(pattern=r"^[0-9a-f]{8}$")]
Number = Annotated[int, Meta(ge=0, lt=2**31)]
Offset = Annotated[int, Meta(ge=0, le=MAX_REPLAY)]
Reason = Annotated[str, Meta(max_length=1024)]

NO_MATCH = "0" * 8  # the id of one that no server hosts: a replay, or a lesson


class Hello(Struct, frozen=True, tag="hello"):
    """Opens a channel. A seat belongs to the token, which the client makes up and keeps."""

    name: Annotated[str, Meta(max_length=1024)]
    token: Annotated[bytes, Meta(min_length=TOKEN_BYTES, max_length=TOKEN_BYTES)]
    password: Annotated[bytes, Meta(max_length=MAX_PASSWORD)] = b""
    bot: bool = False
    instance: Annotated[bytes, Meta(max_length=16)] = b""  # random; one client's on every dial
    returning: bool = False  # it has been served before, and is only dialing again
    knows: Annotated[tuple[Name, ...], Meta(max_length=64)] = ()  # see `abilities`
    key: Annotated[bytes, Meta(max_length=32)] = b""  # who the player is, under whatever name
    guest: bool = False  # the key will not last, so it gets no rating
    admin: Annotated[bytes, Meta(max_length=32)] = b""  # the secret in the server's data folder


class Browse(Struct, frozen=True, tag="browse"):
    """Asks for the list of matches. It is the heartbeat of a client at no table."""


class Sit(Struct, frozen=True, tag="sit"):
    """Asks for a place: the token's own if it has one, else in `match`, else wherever is open."""

    team: Team | None = None
    blueprints: Blueprints = ()
    match: MatchId | None = None
    create: bool = False  # wants a new match, of its own
    watch: bool = False
    after: MatchId | None = None  # a match that this client does not want back
    take_over: bool = False  # wants a bot's seat in `match`, which has begun


class Pulse(Struct, frozen=True, tag="pulse"):
    """The heartbeat at a table. It says what the client holds, and is sent what it lacks."""

    match: MatchId
    turn: Count = 0  # of its view; 0 if it has none
    phase: Phase = Phase.MOTION
    roster: Number = 0
    line: Number = 0  # the last line of talk
    preview: Name | None = None  # the map that it has been shown; None if it wants no picture


class Submit(Struct, frozen=True, tag="submit"):
    match: MatchId
    turn: Positive
    phase: Phase
    revision: Number  # from 1 in each phase; the highest stands
    orders: Orders


class Command(Struct, frozen=True, tag="command"):
    """One at a time: it is repeated until it is `Done`, and a repeat has no effect."""

    match: MatchId
    id: Number
    action: Action


class Fetch(Struct, frozen=True, tag="fetch"):
    match: MatchId
    offset: Offset


class Leave(Struct, frozen=True, tag="leave"):
    pass


Up = Hello | Browse | Sit | Pulse | Submit | Command | Fetch | Leave | club.Request


class Welcome(Struct, frozen=True, tag="welcome"):
    """Its sealed header carries the channel id."""


class MatchInfo(Struct, frozen=True):
    id: MatchId
    map: Name
    players: tuple[Name, ...]
    taken: Count
    seats: Count
    turn: Count  # 0 in the lobby
    yours: bool
    rules: Name = ""
    teams: tuple[Team, ...] = ()  # that a spectator may ask to watch
    is_open: bool = False  # a spectator may see everything, and need not ask
    can_take_over: bool = False  # a bot's seat, which this client may have
    player_teams: tuple[Team, ...] = ()  # the team of each of `players`


class Listing(Struct, frozen=True, tag="listing"):
    matches: tuple[MatchInfo, ...]
    can_create: bool
    greeting: Annotated[str, Meta(max_length=MAX_CHAT)] = ""


class Presence(StrEnum):
    HERE = "here"
    AWAY = "away"
    STAND_IN = "stand-in"  # away, with a bot in the seat
    ASKING = "asking"  # a spectator whose team has not agreed yet


class Player(Struct, frozen=True):
    id: MemberId
    name: Name
    team: Team | None  # None for a spectator who sees everything
    bot: bool
    presence: Presence = Presence.HERE
    design: Name | None = None  # told to teammates only
    problem: Reason | None = None  # why the match cannot begin with this player
    flaw: Name = ""  # the same in two or three words, which everyone is told
    squad: tuple[Name, ...] = ()  # the designs that this player named, told only to them
    ready: bool = False  # in the lobby; a bot always is
    idle: bool = False  # has missed two clocks, and a bot plays until `Back`


class Vote(Struct, frozen=True):
    """A control that has been called for, and is not decided yet."""

    control: Control
    caller: Name
    yes: Count
    needed: Count
    asks_you: bool


class Roster(Struct, frozen=True, tag="roster"):
    match: MatchId
    version: Number
    you: MemberId
    creator: MemberId | None
    options: Options
    maps: tuple[Name, ...]  # that the creator may choose
    players: tuple[Player, ...]  # once the match has begun, by seat number
    spectators: tuple[Player, ...]
    asking_you: tuple[MemberId, ...]
    automatic: bool  # it begins when the seats are filled
    begun: bool
    rulesets: tuple[Name, ...] = ()  # that the creator may choose, the standard one first
    rules: Rules | None = None  # the chosen one, for the people in a lobby
    has_controls: bool = False  # the server knows of what follows, which release 0.1.0 does not
    when_ready: bool = False  # it begins once every person is ready
    expected: tuple[Name, ...] = ()  # still at the last match's result, with their seats kept
    offer: MatchInfo | None = None  # to one who waits alone: a match with a bot's seat to take
    can_take_over: bool = False  # for a spectator of this match
    paused: bool = False
    votes: tuple[Vote, ...] = ()


class Preview(Struct, frozen=True, tag="preview"):
    """The map that a lobby has chosen."""

    match: MatchId
    name: Name
    map: Map | None  # None if it will be generated, or the server no longer has it


class Start(Struct, frozen=True, tag="start"):
    match: MatchId
    briefing: Briefing
    names: tuple[Name, ...]  # by seat number
    spectator: bool = False


class Status(Struct, frozen=True, tag="status"):
    match: MatchId
    turn: Positive
    phase: Phase
    revision: Number  # the seat's order that stands, or 0: this is the acknowledgement
    awaited: tuple[SeatNumber, ...]
    milliseconds: Amount | None  # left on the clock, if there is one


class Update(Struct, frozen=True, tag="update"):
    status: Status
    view: View


class Remark(Struct, frozen=True):
    """A line of chat, a ping, or (with no name) word from the server."""

    id: Number
    name: Name | None
    text: Annotated[str, Meta(max_length=MAX_CHAT)] = ""
    team_only: bool = False
    at: Place | None = None


class Talk(Struct, frozen=True, tag="talk"):
    match: MatchId
    lines: tuple[Remark, ...]
    after: Number = 0  # the line that these follow


class Done(Struct, frozen=True, tag="done"):
    id: Number
    refusal: Reason | None = None


class Chunk(Struct, frozen=True, tag="chunk"):
    match: MatchId
    name: Annotated[str, Meta(pattern=r"^[0-9a-f-]{8,40}$")]  # safe as a file's name
    offset: Offset
    size: Offset  # of the whole replay; 0 if there is none to be had
    data: bytes


class Fault(StrEnum):
    MALFORMED = "malformed"
    THROTTLED = "throttled"
    STALE = "stale"  # an order for another phase
    ILLEGAL = "illegal"  # an order that breaks the rules
    DENIED = "denied"  # a command that was not carried out
    STORAGE = "storage"  # the server cannot write, and has paused
    INVALID = "invalid"  # a name, password, team or design that will not do
    FULL = "full"
    GONE = "gone"  # the match or the seat no longer exists
    REMOVED = "removed"  # by the creator, or by the team that was asked


class Code(StrEnum):
    """What exactly was refused, where a client can do something about it."""

    PASSWORD = "password"  # it is missing or wrong
    BEGUN = "begun"  # the match can only be watched
    UPGRADE = "upgrade"  # the match's rules have a part that the client does not know


# How the reason for each code ends. Clients of release 0.1.0 know a password's refusal by this.
REMEDIES: dict[str, str] = {
    Code.PASSWORD: "pass --password",
    Code.BEGUN: "add --watch to watch it",
    Code.UPGRADE: "upgrade Battle Range to join it",
}


class Refused(Struct, frozen=True, tag="refused"):
    fault: Fault
    reason: Reason
    order: tuple[Positive, Phase, Number] | None = None  # the order refused, if it was one
    ousted: bool = False  # a later client has the token, so this one must stop
    code: str = ""  # a Code, or one that only a later release knows


Down = (
    Welcome
    | Listing
    | Roster
    | Preview
    | Start
    | Status
    | Update
    | Talk
    | Done
    | Chunk
    | Refused
    | club.Reply
)
