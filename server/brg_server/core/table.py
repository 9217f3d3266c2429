"""One table, from its lobby to its end: what it holds, and what each member is told of the rest."""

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
from brg_engine.types.gauntlet import Gauntlet
from brg_engine.types.orders import Orders
from brg_engine.types.records import Scene
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.misfits import Misfit
from brg_protocol import messages as wire
from brg_protocol.commands import MAX_CHAT, Options
from brg_protocol.messages import Down, Fault, Presence, Refused, Remark
from brg_server.core.outputs import Batch, MatchRecord, Sealed, TableSaved
from brg_server.core.settings import Settings

MOST_BOT_TRIES = 3  # after which the seat holds, while the tries go on
_LINES_KEPT = 50
_MOST_BARRED = 64
_LISTED_NAMES = 4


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

    @property
    def is_person(self) -> bool:
        return self.bot is None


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
    now: float = 0  # the time of the packet or the tick in hand
    matches_begun: int = 0
    tables: dict[str, "Table"] = field(default_factory=dict)
    set_aside: dict[str, set[bytes | None]] = field(default_factory=dict)  # with their tokens
    unfiled: dict[str, MatchRecord] = field(default_factory=dict)
    recent: dict[str, TableRecord] = field(default_factory=dict)  # kept for rematches


class Table:
    play: Play  # once it has begun

    def __init__(self, match_id: str, record: TableRecord, shared: Shared) -> None:
        self.id = match_id
        self.record, self.members = record, record.members
        self.shared, self.settings, self.out = shared, shared.settings, shared.out
        self.sessions = {member.id: MemberSession(self.now) for member in record.members}
        self.state = State.LOBBY
        self.version = _number()
        self.begun = False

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

    def member_with(self, token: bytes) -> Member | None:
        """The owner of a token, or the member whose seat its holder is standing in for."""
        owners = (m for m in self.members if token in (m.token, self.sessions[m.id].ticket))
        return next(owners, None)

    def add(self, member: Member, team: int | None) -> None:
        member.team, member.chose_team = team, team is not None
        self.record.next_id = member.id + 1
        self.members.append(member)
        self.sessions[member.id] = MemberSession(self.now)

    def remove(self, member: Member) -> None:
        self.members.remove(member)
        del self.sessions[member.id]

    def expel(self, member: Member, reason: str) -> None:
        self.tell(member, Refused(Fault.REMOVED, reason))
        self.remove(member)
        if member.token:
            self.record.barred = [*self.record.barred[1 - _MOST_BARRED :], member.token]

    def hear(self, member: Member, token: bytes | None) -> None:
        """A word from its owner takes a seat straight back from the bot."""
        session = self.sessions[member.id]
        session.bot_tries = 0
        if token != member.token:
            session.bot_heard = self.now
            return
        session.heard, session.is_attending = self.now, True
        if member.left or session.presence is not Presence.HERE:
            self.dismiss_bot(member, "the seat's owner is back")
            session.presence, member.left = Presence.HERE, False
            self.announce(f"{member.name} is back")
            self.changed()

    def dismiss_bot(self, member: Member, reason: str) -> None:
        if self.sessions[member.id].ticket:
            self.tell(member, Refused(Fault.REMOVED, reason))
            self.sessions[member.id].ticket = None

    def set_up(self, match: Match) -> Play:
        self.play, self.begun = Play(match, match.scene(), self.players, self.now), True
        return self.play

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
        record = self.shared.unfiled[self.id] = MatchRecord(
            self.id, self.record.name, match.setup, match.seed, history, match.result, is_abandoned
        )
        self.out.reports.append(record)

    def tell(self, member: Member, message: Down) -> None:
        """Goes to whoever controls the seat: there is only ever one."""
        if token := self.sessions[member.id].ticket or member.token:
            self.shared.send(token, message)

    def changed(self, *, save: bool = True) -> None:
        """A lobby that the server filled by itself is not stored: its guests will ask again."""
        self.version = _number()
        if save and (self.begun or not self.record.automatic):
            self.save()
        for member in self.members:
            if member.is_person:
                self.tell_roster(member)

    def save(self) -> None:
        self.out.records.append(TableSaved(self.id, msgspec.json.encode(self.record)))

    def tell_roster(self, member: Member) -> None:
        rulesets = {} if self.begun or not member.is_person else self.settings.catalog.rulesets
        roster = wire.Roster(
            match=self.id,
            version=self.version,
            you=member.id,
            creator=self.record.creator,
            options=self.record.options,
            maps=() if self.begun else tuple(self.settings.catalog.maps),
            players=tuple(self._describe(other, member) for other in self.players),
            spectators=tuple(self._describe(other, member) for other in self.spectators),
            asking_you=tuple(
                s.id for s in self.spectators if not s.admitted and member in self.deciders(s)
            ),
            automatic=self.record.automatic,
            begun=self.begun,
            rulesets=tuple(rulesets),
            rules=rulesets[self.options.rules].rules if rulesets else None,
        )
        self.tell(member, roster)

    def info(self, token: bytes) -> wire.MatchInfo:
        players = self.players
        return wire.MatchInfo(
            id=self.id,
            map=self.options.map,
            players=tuple(member.name for member in players[:_LISTED_NAMES]),
            taken=len(players),
            seats=len(players) if self.begun else self.options.seats,
            turn=self.play.match.turn if self.begun else 0,
            yours=self.member_with(token) is not None,
            rules=self.options.rules,
        )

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

    def announce(self, text: str) -> None:
        self.post(new_remark(None, text), self.members)

    def tell_missed_lines(self, member: Member, last_heard: int) -> None:
        lines = list(self.sessions[member.id].lines)
        ids = [line.id for line in lines]
        if missed := lines[ids.index(last_heard) + 1 :] if last_heard in ids else lines:
            self.tell(member, wire.Talk(self.id, tuple(missed), last_heard))

    def _describe(self, member: Member, to: Member) -> wire.Player:
        session = self.sessions[member.id]
        misfit = None if member.spectator else session.misfit
        friendly = member is to or (member.team == to.team and not to.spectator)
        return wire.Player(
            id=member.id,
            name=member.name,
            team=member.team,
            bot=not member.is_person,
            presence=session.presence if member.admitted else Presence.ASKING,
            design=member.blueprints[0].name if friendly and member.blueprints else None,
            problem=(misfit.problem if friendly else misfit.flaw) if misfit else None,
            flaw=misfit.flaw if misfit else "",
            squad=tuple(b.name for b in member.blueprints) if member is to else (),
        )


def new_remark(name: str | None, text: str = "", *, team_only: bool = False) -> Remark:
    """Its id is random, since a count would tell of the lines that the other team has had."""
    return Remark(_number(), name, text[:MAX_CHAT], team_only)


def _number() -> int:
    return secrets.randbelow(2**31 - 1) + 1
