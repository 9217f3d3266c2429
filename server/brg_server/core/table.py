"""The people around one match, from its lobby to its end, and what each is told about the rest."""

import secrets
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct

from brg_engine.types.units import Blueprint
from brg_protocol.commands import Options
from brg_protocol.messages import Done, Down, Player, Presence, Remark, Roster, Talk
from brg_server.core.outputs import Batch, TableSaved
from brg_server.core.settings import Settings

_LINES_KEPT = 50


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

    @property
    def is_person(self) -> bool:
        return self.bot is None


class Stored(Struct):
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
class Wire:
    """The part of a member that does not."""

    heard: float
    presence: Presence = Presence.HERE
    has_result: bool = False
    ticket: bytes | None = None  # the token of the bot that is in this seat
    problem: str | None = None
    displaced_from: int | None = None  # the team to go back to, if the table has it again
    lines: deque[Remark] = field(default_factory=lambda: deque(maxlen=_LINES_KEPT))
    done: Done | None = None


class Table:
    def __init__(
        self,
        match_id: str,
        stored: Stored,
        settings: Settings,
        out: Batch,
        send: Callable[[bytes, Down], None],
        now: float,
    ) -> None:
        self.id = match_id
        self.stored = stored
        self.settings = settings
        self.out = out
        self.send = send
        self.wires = {member.id: Wire(now) for member in stored.members}
        self.version = _number()
        self.begun = False

    @property
    def options(self) -> Options:
        return self.stored.options

    @property
    def players(self) -> list[Member]:
        return [member for member in self.stored.members if not member.spectator]

    @property
    def spectators(self) -> list[Member]:
        return [member for member in self.stored.members if member.spectator]

    def member_with(self, token: bytes) -> Member | None:
        """The owner of a token, or the member whose seat its holder is standing in for."""
        members = self.stored.members
        return next((m for m in members if token in (m.token, self.wires[m.id].ticket)), None)

    def add(self, name: str, token: bytes | None, bot: str | None, now: float) -> Member:
        member = Member(self.stored.next_id, name, token, bot)
        self.stored.next_id += 1
        self.stored.members.append(member)
        self.wires[member.id] = Wire(now)
        return member

    def remove(self, member: Member) -> None:
        self.stored.members.remove(member)
        del self.wires[member.id]

    def tell(self, member: Member, message: Down) -> None:
        """Goes to whoever controls the seat: there is only ever one."""
        if token := self.wires[member.id].ticket or member.token:
            self.send(token, message)

    def changed(self, *, save: bool = True) -> None:
        """A lobby that the server filled by itself is not stored: its guests will ask again."""
        self.version = _number()
        if save and (self.begun or not self.stored.automatic):
            self.save()
        for member in self.stored.members:
            if member.is_person:
                self.tell_roster(member)

    def save(self) -> None:
        self.out.records.append(TableSaved(self.id, msgspec.json.encode(self.stored)))

    def tell_roster(self, member: Member) -> None:
        stored = self.stored
        roster = Roster(
            match=self.id,
            version=self.version,
            you=member.id,
            creator=stored.creator,
            options=stored.options,
            maps=() if self.begun else tuple(self.settings.maps),
            players=tuple(self._describe(other, member) for other in self.players),
            spectators=tuple(self._describe(other, member) for other in self.spectators),
            asking_you=tuple(
                s.id for s in self.spectators if not s.admitted and member in self.deciders(s)
            ),
            automatic=stored.automatic,
            begun=self.begun,
        )
        self.tell(member, roster)

    def deciders(self, spectator: Member) -> list[Member]:
        """Who may admit a spectator. A team of bots has nobody who could."""
        return [m for m in self.players if m.is_person and m.team == spectator.team]

    def post(self, remark: Remark, audience: list[Member]) -> None:
        for member in (member for member in audience if member.is_person):
            wire = self.wires[member.id]
            after = wire.lines[-1].id if wire.lines else 0
            wire.lines.append(remark)
            if wire.ticket is None:
                self.tell(member, Talk(self.id, (remark,), after))

    def announce(self, text: str) -> None:
        self.post(new_remark(None, text), self.stored.members)

    def tell_missed_lines(self, member: Member, last_heard: int) -> None:
        lines = list(self.wires[member.id].lines)
        ids = [line.id for line in lines]
        if missed := lines[ids.index(last_heard) + 1 :] if last_heard in ids else lines:
            self.tell(member, Talk(self.id, tuple(missed), last_heard))

    def _describe(self, member: Member, to: Member) -> Player:
        wire = self.wires[member.id]
        friendly = member is to or (member.team == to.team and not to.spectator)
        return Player(
            id=member.id,
            name=member.name,
            team=member.team,
            bot=not member.is_person,
            presence=wire.presence if member.admitted else Presence.ASKING,
            design=member.blueprints[0].name if friendly and member.blueprints else None,
            problem=wire.problem
            and (wire.problem if friendly else "the design is over the budget"),
        )


def new_remark(name: str | None, text: str = "", *, team_only: bool = False) -> Remark:
    """Its id is random, since a count would tell of the lines that the other team has had."""
    return Remark(_number(), name, text, team_only)


def _number() -> int:
    return secrets.randbelow(2**31 - 1) + 1
