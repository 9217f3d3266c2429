"""One table, from its lobby to its end, and all that it holds."""

import math
import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

import msgspec
from msgspec import Struct

from brg_engine.match import Match
from brg_engine.scenes import Onlooker
from brg_engine.types.gauntlet import HIVE, Gauntlet
from brg_engine.types.orders import Orders
from brg_engine.types.records import Scene
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_engine.types.views import Stoppage
from brg_maps.misfits import Misfit
from brg_protocol import messages as wire
from brg_protocol.commands import MAX_CHAT, Control, Options
from brg_protocol.messages import Down, Fault, Hello, Presence, Refused, Remark
from brg_server.core import notices
from brg_server.core.identity import Sanctions, account_of, key_of, unique_name
from brg_server.core.outputs import Batch, Entrant, MatchRecord, Sealed, TableSaved
from brg_server.core.settings import MAX_MATCHES, Settings

MOST_BOT_TRIES = 3  # after which the seat holds, while the tries go on
_LINES_KEPT = 50
_MOST_BARRED = 64
_MOST_SEEN = 256  # people who have had a view of one match; after that no seat is taken over
_EVERYTHING = 0  # in place of a team


class State(Enum):
    LOBBY = auto()
    RUNNING = auto()
    FINISHED = auto()


class Member(Struct):
    id: int
    name: str
    token: bytes | None  # None for a bot that the server runs
    bot: str | None = None  # which one, if the server runs it; empty for a bot that joined
    team: int | None = None
    chose_team: bool = False
    blueprints: tuple[Blueprint, ...] = ()  # none means stock designs, dealt at random
    spectator: bool = False
    admitted: bool = True
    seat: int | None = None
    left: bool = False  # on purpose, in the middle of the match
    knows: tuple[str, ...] = ()  # as its client last said in its hello
    key: str = ""  # see `identity`, for the account too
    account: str = ""
    own_name: str = ""  # as it was given, before a number made it unique
    ready: bool = False
    idle: bool = False
    gave_up: bool = False  # the seat, for good
    pauses: int = 0  # that it has called for

    @classmethod
    def greeted(cls, number: int, hello: Hello) -> "Member":
        member = cls(number, hello.name, hello.token, "" if hello.bot else None, knows=hello.knows)
        member.key, member.account = key_of(hello), account_of(hello)
        return member

    @property
    def is_person(self) -> bool:
        return self.bot is None

    @property
    def marks(self) -> set[bytes]:
        """What a table bars it by. A removed bot does not bar the person who ran it."""
        return {self.token or b"", f"{self.key}/{self.is_person}".encode() * bool(self.key)} - {b""}


class Ballot(Struct):
    control: Control
    caller: int  # like the rest, a member's id
    turn: int  # in which it was called
    yes: set[int] = msgspec.field(default_factory=set)
    no: set[int] = msgspec.field(default_factory=set)
    voters: set[int] = msgspec.field(default_factory=set)  # as last counted
    needed: int = 0


class TableRecord(Struct):
    """The part of a table that outlives a crash."""

    name: str  # of its replay
    options: Options
    members: list[Member] = msgspec.field(default_factory=list)
    next_id: int = 0
    creator: int | None = None
    automatic: bool = True
    barred: list[bytes] = msgspec.field(default_factory=list)
    follows: str | None = None  # the match that this is the rematch of
    reported: bool = False  # its result has been announced
    saved: bool = False  # its replay is on disk
    when_ready: bool = False  # its creator has called a ready check
    paused: bool = False
    ballots: list[Ballot] = msgspec.field(default_factory=list)
    surrendered: list[int] = msgspec.field(default_factory=list)  # teams
    stopped: tuple[Stoppage, int | None] | None = None  # with the winner
    seen: dict[str, set[int]] = msgspec.field(default_factory=dict)  # by key, the teams seen


@dataclass
class MemberSession:
    """The part of a member that does not outlive a crash."""

    heard: float
    presence: Presence = Presence.HERE
    is_attending: bool = False  # its owner has been heard from lately
    has_result: bool = False
    ticket: bytes | None = None  # the token of the bot that is in this seat
    bot_heard: float = 0
    bot_tries: int = 0  # bots called since anyone last answered for this seat
    missed_clocks: int = 0  # in a row
    misfit: Misfit | None = None
    displaced_from: int | None = None  # the team to go back to, if the table has it again
    lines: deque[Remark] = field(default_factory=lambda: deque(maxlen=_LINES_KEPT))
    done: wire.Done | None = None


@dataclass
class Play:
    """What a table holds once its match has begun."""

    match: Match
    opening: Scene
    players: list[Member]  # by seat
    quiet_since: float  # when anyone was last there or, after the result, had work to do
    deadline: float = math.inf
    time_left: float = math.inf  # on the clock, while the match is paused
    resolved_at: float = -math.inf  # when the last phase was
    is_slowed: bool = False  # see `pacing`
    times_added: int = 0  # to this phase's clock
    history: list[dict[int, Orders]] = field(default_factory=list)
    sealed: dict[int, Sealed] = field(default_factory=dict)  # by seat
    last_played: dict[int, Sealed] = field(default_factory=dict)
    onlookers: dict[int | None, Onlooker] = field(default_factory=dict)  # by the team watched
    scene: Scene | None = None  # of this phase, once a spectator has needed it
    replay: bytes | None = None  # once it has been made; empty if it could not be


@dataclass
class Shared:
    """What all of a server's tables have in common."""

    settings: Settings
    out: Batch
    send: Callable[[bytes, Down], None]  # to the holder of a token
    stamp: Callable[[], str]  # the date and time, which a replay's name begins with
    waves: Callable[[int], Gauntlet]  # the drones for a match with this seed
    sanctions: Sanctions
    now: float = 0  # the time of the packet or the tick in hand
    matches_begun: int = 0
    matches_before: int = 0  # finished before this start, so that the rotation goes on from there
    found_full_at: int | None = None  # the limit on seats of which the host has been told
    unslowed: int = MAX_MATCHES  # how many matches of bots may play as fast as they can
    is_draining: bool = False  # no new match begins
    is_closed: bool = False  # the server is stopping
    tables: dict[str, "Table"] = field(default_factory=dict)
    set_aside: dict[str, set[bytes | None]] = field(default_factory=dict)  # with their tokens
    unfiled: dict[str, MatchRecord] = field(default_factory=dict)
    recent: dict[str, TableRecord] = field(default_factory=dict)  # kept for rematches


class Table:
    play: Play  # once it has begun

    def __init__(self, match_id: str, record: TableRecord, shared: Shared) -> None:
        self.id = match_id
        self.record, self.members = record, record.members
        self.shared, self.out, self.opened = shared, shared.out, shared.now
        self.sessions = {member.id: MemberSession(self.now) for member in record.members}
        self.state = State.LOBBY
        self.version = random_number()
        self.begun = False
        self.expected: list[Member] = []  # of the last match, who are still at its result
        self.offer: Table | None = None  # with a bot's seat, for one who waits here alone

    @property
    def settings(self) -> Settings:
        return self.shared.settings

    @property
    def now(self) -> float:
        return self.shared.now

    @property
    def options(self) -> Options:
        return self.record.options

    @property
    def rules(self) -> Rules:
        """A match keeps those that it began under, whatever the server offers after a restart."""
        if self.begun:
            return self.play.match.setup.rules
        return self.settings.catalog.rules_for(self.options)

    @property
    def players(self) -> list[Member]:
        return [member for member in self.members if not member.spectator]

    @property
    def spectators(self) -> list[Member]:
        return [member for member in self.members if member.spectator]

    @property
    def has_room(self) -> bool:
        return not self.begun and len(self.players) < self.options.seats

    def has_room_for(self, token: bytes) -> bool:
        """A rematch keeps seats for the people of the last match."""
        kept = sum(not m.spectator and m.token != token for m in self.expected)
        is_expected = any(member.token == token for member in self.expected)
        return self.has_room and (is_expected or len(self.players) + kept < self.options.seats)

    def bars(self, hello: Hello) -> bool:
        return not Member.greeted(0, hello).marks.isdisjoint(self.record.barred)

    def seats_open_to(self, key: str) -> list[Member]:
        """The bots' seats that a person may take over, given whose view they have seen."""
        seen = self.record.seen
        if not (self.state is State.RUNNING and self.options.takeover) or len(seen) >= _MOST_SEEN:
            return []
        if any(m.key == key and m.is_person and not m.gave_up for m in self.players):
            return []
        return [
            member
            for member in (self.play.players[seat] for seat in self.play.match.active_seats())
            if (member.gave_up or (member.token is None and member.bot != HIVE))
            and seen.get(key, set()) <= {member.team}
            and member.team not in self.record.surrendered
        ]

    def note_view(self, member: Member) -> None:
        if member.key and self.options.takeover and len(self.record.seen) < _MOST_SEEN:
            self.record.seen.setdefault(member.key, set()).add(member.team or _EVERYTHING)

    def member_with(self, token: bytes) -> Member | None:
        """The owner of a token, or the member whose seat its holder is standing in for."""
        owners = (m for m in self.members if token in (m.token, self.sessions[m.id].ticket))
        return next(owners, None)

    def add(self, member: Member, team: int | None) -> None:
        member.team, member.chose_team = team, team is not None
        member.own_name, member.name = member.name, self.free_name(member.name)
        self.record.next_id = member.id + 1
        self.members.append(member)
        self.sessions[member.id] = MemberSession(self.now)
        self.note_arrival(member)

    def free_name(self, name: str) -> str:
        return unique_name(name, [member.name for member in self.members])

    def remove(self, member: Member, how: str = "has left") -> None:
        self.note_departure(member, how)
        self.members.remove(member)
        del self.sessions[member.id]

    def expel(self, member: Member, reason: str) -> None:
        self.tell(member, Refused(Fault.REMOVED, reason))
        self.remove(member, "was removed")
        self.bar(member)

    def bar(self, member: Member) -> None:
        self.record.barred = [*self.record.barred, *member.marks][-2 * _MOST_BARRED :]

    def dismiss_bot(self, member: Member, reason: str) -> None:
        if self.sessions[member.id].ticket:
            self.tell(member, Refused(Fault.REMOVED, reason))
            self.sessions[member.id].ticket = None

    def set_up(self, match: Match) -> Play:
        self.play, self.begun = Play(match, match.scene(), self.players, self.now), True
        return self.play

    def start_clock(self) -> None:
        play = self.play
        play.time_left = (0 if play.match.result else self.options.clock / 1000) or math.inf
        play.deadline, play.times_added = self.now + play.time_left, 0

    def extend_deadlines(self, seconds: float) -> None:
        """Takes a time in which the server heard nothing off every clock."""
        for session in self.sessions.values():
            session.heard += seconds
            session.bot_heard += seconds
        if self.begun:
            self.play.deadline += seconds
            self.play.quiet_since += seconds

    def file_match(self, *, is_abandoned: bool = False) -> None:
        """Hands the shell the match's record, which it answers with `Server.filed`."""
        match, history = self.play.match, tuple(self.play.history)
        played = (match.setup, match.seed, history, match.result)
        entrants = (Entrant(m.name, m.account, m.own_name, not m.is_person) for m in self.players)
        record = MatchRecord(self.id, self.record.name, *played, is_abandoned, tuple(entrants))
        self.shared.unfiled[self.id] = record
        self.out.reports.append(record)

    def tell(self, member: Member, message: Down) -> None:
        """Goes to whoever controls the seat: there is only ever one."""
        if token := self.sessions[member.id].ticket or member.token:
            self.shared.send(token, message)

    def save(self) -> None:
        self.out.records.append(TableSaved(self.id, msgspec.json.encode(self.record)))

    def deciders(self, spectator: Member) -> list[Member]:
        """Who may admit a spectator. A team of bots has nobody who could."""
        return [m for m in self.players if m.is_person and m.team == spectator.team]

    def post(self, remark: Remark, audience: list[Member]) -> None:
        for member in (member for member in audience if member.is_person):
            session = self.sessions[member.id]
            after = session.lines[-1].id if session.lines else 0
            session.lines.append(remark)
            if session.ticket is None:
                self.tell(member, wire.Talk(self.id, (remark,), after))

    def whisper(self, member: Member, text: str) -> None:
        self.post(new_remark(None, text), [member])

    def announce(self, text: str) -> None:
        self.post(new_remark(None, text), self.members)

    def log(self, text: str) -> None:
        """Announces something that the server's operator is told too."""
        self.announce(text)
        self.out.reports.append(notices.Noted(text, self.id))

    def note_arrival(self, member: Member) -> None:
        if self._is_logged(member):
            role = "spectator" if member.spectator else "player" if member.is_person else "bot"
            self.out.reports.append(notices.Joined(self.id, member.name, member.key, role))

    def note_departure(self, member: Member, how: str) -> None:
        if self._is_logged(member):
            self.out.reports.append(notices.Left(self.id, member.name, member.key, how))

    def _is_logged(self, member: Member) -> bool:
        """A match's `result` or `unfinished` is its last event, which scripts rely on."""
        return bool(member.token) and not (self.state is State.FINISHED or self.shared.is_closed)


def new_remark(name: str | None, text: str = "", *, team_only: bool = False) -> Remark:
    """Its id is random, since a count would tell of the lines that the other team has had."""
    return Remark(random_number(), name, text[:MAX_CHAT], team_only)


def random_number() -> int:
    return secrets.randbelow(2**31 - 1) + 1
