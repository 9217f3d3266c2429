"""The messages that concern a whole server and no table: its standings, files and admin."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import Count, Name, Positive, Team
from brg_engine.types.setup import Mode
from brg_engine.types.views import Stoppage
from brg_protocol.commands import MAX_CHAT

PAGE = 1000  # standings in one message
BACKUP = "backup"  # the name under which an admin downloads the backup that they asked for

Total = Annotated[int, Meta(ge=0, lt=2**50)]
FileName = Annotated[str, Meta(pattern=rf"^([0-9a-f-]{{8,40}}|{BACKUP})$")]  # never a path


class Peek(Struct, frozen=True, tag="peek"):
    """The one message that needs no hello, and so no password."""


class Glance(Struct, frozen=True, tag="glance"):
    people: Count
    matches: Count  # in play
    password: bool
    names: tuple[Name, ...] = ()  # of the people, unless there is a password


class AskStandings(Struct, frozen=True, tag="ask_standings"):
    skip: Total = 0


class Standing(Struct, frozen=True):
    name: str
    rating: int
    games: Total
    wins: Total
    bot: bool
    you: bool = False


class PastSeat(Struct, frozen=True):
    name: Name
    team: Team


class PastMatch(Struct, frozen=True):
    ended: Total  # in seconds since 1970
    map: Name
    mode: Mode
    rules: Name
    seats: tuple[PastSeat, ...]
    winner: Team | None
    turns: Positive
    stoppage: Stoppage | None = None
    replay: FileName | None = None  # while the server still has it

    @property
    def outcome(self) -> str:
        teams = sorted({seat.team for seat in self.seats}, key=lambda team: team != self.winner)
        sides = [", ".join(s.name for s in self.seats if s.team == team) for team in teams]
        if self.stoppage is Stoppage.ABORT:
            return f"Aborted: {' v '.join(sides)}"
        if self.winner is None:
            return f"Drawn: {' v '.join(sides)}"
        how = ", by surrender" * (self.stoppage is Stoppage.SURRENDER)
        return f"{sides[0]} beat {', '.join(sides[1:])}{how}"


class Standings(Struct, frozen=True, tag="standings"):
    standings: tuple[Standing, ...]  # best first; a full page means that there may be more
    matches: tuple[PastMatch, ...]  # the latest first
    skip: Total = 0


class Download(Struct, frozen=True, tag="download"):
    name: FileName
    offset: Total


class Piece(Struct, frozen=True, tag="piece"):
    name: FileName
    offset: Total
    size: Total  # of the whole file
    data: bytes


class Act(StrEnum):
    WHO = "who"
    SAY = "say"
    KICK = "kick"
    BAN = "ban"
    UNBAN = "unban"
    MUTE = "mute"
    UNMUTE = "unmute"
    END = "end"
    DRAIN = "drain"
    RELOAD = "reload"
    BACKUP = "backup"


class Admin(Struct, frozen=True, tag="admin"):
    """It is carried out once, however often it is sent."""

    id: Total
    act: Act
    subject: Annotated[str, Meta(max_length=MAX_CHAT)] = ""  # a name or key, a match, or a line


class Named(Struct, frozen=True):
    name: Name
    key: str  # a digest, which cannot be used to pass for the player


class Attendee(Named, frozen=True):
    bot: bool
    match: str | None  # None for one who is looking at the list of matches
    doing: str


class Attendance(Struct, frozen=True):
    players: tuple[Attendee, ...]
    banned: tuple[Named, ...]
    muted: tuple[Named, ...]


class AdminDone(Struct, frozen=True, tag="admin_done"):
    id: Total
    ok: bool | None  # None while the work goes on
    message: str = ""
    attendance: Attendance | None = None


Request = Peek | AskStandings | Download | Admin
Reply = Glance | Standings | Piece | AdminDone
