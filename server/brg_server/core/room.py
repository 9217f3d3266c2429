"""One table and its match: carries out what its members send, and says when it can be cleared."""

import math
import secrets
from dataclasses import dataclass
from typing import Self

from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_engine.seeds import SEED_BITS, game_seed
from brg_protocol import commands as act
from brg_protocol import messages as wire
from brg_protocol.messages import CHUNK, MAX_REPLAY, Fault, Refused
from brg_server.core import lobby, muster, spectators, talk
from brg_server.core.host import MatchHost
from brg_server.core.nursery import Nursery
from brg_server.core.outputs import MatchBegun, MatchStarted, StoredMatch
from brg_server.core.table import Member, Stored, Table

_LINGER = 60.0  # seconds for which a finished match waits for everyone to collect the result
_LAST_LINGER = 5.0  # the same, when the server is waiting to exit
_LISTED_NAMES = 4


@dataclass
class Seeds:
    """A seed for each match that begins: random, or else the next of a fixed series."""

    fixed: int | None
    used: int = 0

    def peek(self) -> int:
        return (
            secrets.randbits(SEED_BITS) if self.fixed is None else game_seed(self.fixed, self.used)
        )


class Room:
    def __init__(self, table: Table, seeds: Seeds, nursery: Nursery) -> None:
        self.table = table
        self.host: MatchHost | None = None
        self._seeds = seeds
        self._nursery = nursery
        self._is_delayed = False  # full, and waiting for the next generation to be bred

    def resume(self, stored: StoredMatch, now: float) -> Self:
        if stored.begun:
            self.table.begun = True
            self.host = MatchHost.resume(self.table, stored, now)
            if self.host.match.result:
                self.table.out.reports.append(self.host.replay_due())
        else:
            lobby.arrange(self.table)
        return self

    @property
    def is_over(self) -> bool:
        return self.host is not None and self.host.match.result is not None

    def info(self, token: bytes) -> wire.MatchInfo:
        table, players = self.table, self.table.players
        return wire.MatchInfo(
            id=table.id,
            map=table.options.map,
            players=tuple(member.name for member in players[:_LISTED_NAMES]),
            taken=len(players),
            seats=len(players) if self.host else table.options.seats,
            turn=self.host.match.turn if self.host else 0,
            yours=table.member_with(token) is not None,
        )

    def enter(self, hello: wire.Hello, request: wire.Sit, now: float, last: Stored | None) -> None:
        """Gives a newcomer a place. `last` is the table that this follows. Raises InputError."""
        table = self.table
        if request.watch:
            member = spectators.add_spectator(table, hello, request, now)
        else:
            member = lobby.seat(table, hello, request, now)
        if last and not table.begun:
            lobby.carry_over(table, member, last)
        if self.host:
            table.changed()
            self.greet(member, hello.token, now)
        else:
            self._settle_lobby(now)
            if not (member.is_person or self.host) and member.id in table.wires:
                table.tell_roster(member)

    def greet(self, member: Member, token: bytes, now: float) -> None:
        self._hear(member, token, now)
        self.table.tell_roster(member)
        if self.host:
            self.host.brief(member, now)

    def handle(
        self,
        member: Member,
        token: bytes,
        message: wire.Pulse | wire.Submit | wire.Command | wire.Fetch,
        now: float,
    ) -> None:
        table, host = self.table, self.host
        self._hear(member, token, now)
        if isinstance(message, wire.Pulse):
            if message.roster != table.version or not (host and member.admitted):
                table.tell_roster(member)
            if token == member.token:
                table.tell_missed_lines(member, message.line)
            if host and member.admitted:
                host.pulse(member, message, now)
        elif isinstance(message, wire.Command):
            self._command(member, token, message, now)
        elif isinstance(message, wire.Submit) and host:
            host.submit(member, message, now)
        elif isinstance(message, wire.Fetch) and host and self.is_over:
            self._send_chunk(host, member, message.offset, now)
        else:
            table.tell(member, Refused(Fault.DENIED, "the match is not at that stage"))

    def leave(self, member: Member, token: bytes, now: float) -> None:
        if self.host is None:
            self.table.remove(member)
            self._settle_lobby(now)
        elif token == member.token and not member.left:
            member.left = True
            self.table.save()

    def give_up(self, member: Member, now: float) -> None:
        """For someone who has gone to another table: the seat is a bot's from now on."""
        if self.host is None or member.spectator:
            self.leave(member, member.token or b"", now)
        if self.host and member.token:
            member.left = True
            member.token = secrets.token_bytes(len(member.token))
            self.table.save()

    def tick(self, now: float) -> bool:
        """Returns whether the room is still wanted."""
        table, host = self.table, self.host
        if host is None:
            if lobby.drop_silent(table, now) or (self._is_delayed and not self._nursery.breeding):
                self._settle_lobby(now)
            return any(member.token for member in table.stored.members)
        host.tick(now)
        quiet = now - host.quiet_since
        if self.is_over:
            linger = _LAST_LINGER if table.settings.once else _LINGER
            return host.replay is None or not (host.is_everyone_done() or quiet > linger)
        return quiet <= (table.settings.abandon or math.inf)

    def excuse(self, seconds: float) -> None:
        for member in self.table.wires.values():
            member.heard += seconds
        if self.host:
            self.host.excuse(seconds)

    def _hear(self, member: Member, token: bytes, now: float) -> None:
        if self.host:
            self.host.attendance.hear(member, token, now)
        else:
            self.table.wires[member.id].heard = now

    def _settle_lobby(self, now: float) -> None:
        lobby.release_if_unmanned(self.table)
        ready = lobby.is_ready(self.table, now)
        lobby.arrange(self.table)
        self._is_delayed = ready and muster.must_wait(self.table, self._nursery)
        if self._is_delayed or not ready:
            self.table.changed()
            return
        try:
            self._begin(now)
        except InputError as error:
            for member in list(self.table.stored.members):
                self.table.tell(member, Refused(Fault.INVALID, str(error)))
                self.table.remove(member)

    def _begin(self, now: float) -> None:
        table, seed = self.table, self._seeds.peek()
        match = Match(muster.make_setup(table, seed, self._nursery), seed)
        if match.setup.gauntlet:
            muster.seat_the_hive(table, now)
        self._seeds.used += 1
        table.begun = True
        for seat, member in enumerate(table.players):
            member.seat = seat
        self.host = MatchHost(table, match, now)
        if table.options.reveal:
            table.announce("Spectators may see everything in this match")
        for member in table.spectators:
            spectators.settle(table, member)
        table.changed()
        table.out.records.append(MatchBegun(table.id, match.setup, seed))
        table.out.reports.append(MatchStarted(table.id, tuple(m.name for m in table.players)))
        for member in table.stored.members:
            if not member.is_person:
                table.tell_roster(member)
            self.host.brief(member, now)

    def _command(self, member: Member, token: bytes, command: wire.Command, now: float) -> None:
        line = self.table.wires[member.id]
        if line.done is None or line.done.id != command.id:
            try:
                if token != member.token:
                    raise InputError("a stand-in gives only orders")
                self._carry_out(member, command.action, now)
                line.done = wire.Done(command.id)
            except InputError as error:
                line.done = wire.Done(command.id, str(error))
        self.table.send(token, line.done)

    def _carry_out(self, member: Member, action: act.Action, now: float) -> None:
        table = self.table
        match action:
            case act.Say():
                talk.say(table, member, action, in_play=table.begun and not self.is_over)
            case act.Ping():
                talk.ping(table, member, action)
            case act.Answer():
                admitted = spectators.answer(table, member, action.member, allow=action.allow)
                table.changed()
                if admitted and self.host:
                    self.host.brief(admitted, now)
            case _ if table.begun:
                raise InputError("the match has begun")
            case act.Choose():
                lobby.choose(table, member, action)
                self._settle_lobby(now)
            case _ if member.id != table.stored.creator:
                raise InputError("only the match's creator can do that")
            case act.Begin():
                self._begin(now)
            case _:
                self._rearrange(member, action, now)

    def _rearrange(
        self, creator: Member, action: act.Configure | act.AddBot | act.Remove, now: float
    ) -> None:
        """A creator who takes a hand in the lobby also decides when it begins."""
        table = self.table
        if isinstance(action, act.Configure):
            lobby.configure(table, action.options)
        elif isinstance(action, act.AddBot):
            lobby.add_bot(table, lobby.check_level(action.level), action.team, now)
        else:
            others = (m for m in table.stored.members if m is not creator)
            if (other := next((m for m in others if m.id == action.member), None)) is None:
                raise InputError("there is nobody else there to remove")
            lobby.expel(table, other, "the match's creator removed you")
        table.stored.automatic = False
        self._settle_lobby(now)

    def _send_chunk(self, host: MatchHost, member: Member, offset: int, now: float) -> None:
        if host.replay is not None:
            replay = host.replay if len(host.replay) <= MAX_REPLAY else b""
            host.quiet_since = now
            data = replay[offset : offset + CHUNK]
            table = self.table
            table.tell(member, wire.Chunk(table.id, table.stored.name, offset, len(replay), data))
