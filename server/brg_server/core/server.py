"""The whole server, without I/O: opens each packet, passes it to its table, and keeps time."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec
from nacl.signing import SigningKey

from brg_engine.errors import InputError
from brg_engine.types.gauntlet import Gauntlet
from brg_protocol.announcement import Announcement, server_id, sign
from brg_protocol.club import Admin, AskStandings, Download, Glance, Peek
from brg_protocol.messages import (
    Browse,
    Command,
    Fault,
    Hello,
    Leave,
    Listing,
    Pulse,
    Refused,
    Sit,
    Up,
)
from brg_protocol.transport import topics
from brg_protocol.transport.topics import Packet
from brg_server.core import roster, seating, views
from brg_server.core.gate import Gate
from brg_server.core.identity import key_of
from brg_server.core.outputs import (
    Asked,
    Batch,
    MatchFailed,
    MatchRecord,
    StoredMatch,
    TableCleared,
)
from brg_server.core.play import presence
from brg_server.core.seating import TurnedAway, set_aside_reason
from brg_server.core.settings import Settings
from brg_server.core.states import finished, lobby, machine
from brg_server.core.table import Member, Shared, State, Table, TableRecord

_ANNOUNCE_EVERY = 1.0  # seconds
_ANNOUNCE_AT_MOST_EVERY = 0.05
_TICK_EVERY = 0.04
_DEAF = 2.0  # a longer gap between ticks means that the server, not its clients, was away
_BROWSING = 3.0  # seconds for which one who has asked for the list of matches counts as there
_GLANCED_NAMES = 16


class Server:
    def __init__(
        self,
        settings: Settings,
        key: SigningKey,
        stamp: Callable[[], str],
        waves: Callable[[int], Gauntlet],
    ) -> None:
        self.id = server_id(bytes(key.verify_key))
        self.paused: str | None = None  # why, while records cannot be stored
        self._out = Batch()
        self.gate = Gate(self.id, settings.password, self._out, self._glance, self._is_seated)
        self.shared = Shared(settings, self._out, self.gate.send, stamp, waves, self.gate.sanctions)
        self.tables, self.set_aside = self.shared.tables, self.shared.set_aside
        keys = bytes(key.verify_key), bytes(self.gate.key.public_key)
        self._announcement = sign(Announcement(settings.name, (topics.VERSION,), *keys), key)
        self._announced = -math.inf
        self._ticked: float | None = None
        self._asked = False
        self._browsed: dict[bytes, float] = {}  # when each token last did

    @property
    def settings(self) -> Settings:
        return self.shared.settings

    @property
    def is_done(self) -> bool:
        has_had_its_match = self.settings.once and self.shared.matches_begun > 0
        return (has_had_its_match or self.shared.is_draining) and not self.tables

    def is_browsing(self, token: bytes) -> bool:
        return token in self._browsed

    def reconfigure(self, settings: Settings) -> None:
        """A table that is open keeps its options, and whoever is connected stays."""
        self.shared.settings, self.gate.password = settings, settings.password
        for table in list(self.tables.values()):
            if table.state is State.LOBBY:
                with self.guarding(table):
                    lobby.resume(table)
                    roster.changed(table)

    def subscriptions(self) -> list[str]:
        return [topics.WHO, topics.up(self.id, "+")]

    def receive(self, packet: Packet, now: float) -> None:
        if packet.topic == topics.WHO:
            self._asked = True
        elif admitted := self.gate.admit(packet, now):
            hello, message = admitted
            try:
                if self.paused:
                    raise TurnedAway(Fault.STORAGE, self.paused)
                self._set_time(now)
                self._route(hello, message)
            except TurnedAway as turned:
                self.gate.send(hello.token, turned.refusal)

    def poll(self, now: float) -> Batch:
        """Lets time pass, and hands over everything since the last call."""
        if not self.paused and (self._ticked is None or now - self._ticked >= _TICK_EVERY):
            self._set_time(now)
            self._ticked = now
            for table in list(self.tables.values()):
                with self.guarding(table):
                    if not machine.tick(table):
                        self._clear(table)
        if now - self._announced >= (_ANNOUNCE_AT_MOST_EVERY if self._asked else _ANNOUNCE_EVERY):
            self._announced, self._asked = now, False
            self._out.packets.append(Packet(topics.ANNOUNCE, self._announcement))
            self.gate.expire(now)
            self._browsed = {t: at for t, at in self._browsed.items() if now - at < _BROWSING}
        return self._out.take()

    def resume(self, stored: StoredMatch, now: float) -> None:
        """Raises InputError if the match cannot be taken up again."""
        self.shared.now = now
        try:
            record = msgspec.json.decode(stored.table, type=TableRecord)
        except msgspec.MsgspecError as error:
            raise InputError(f"its records are damaged ({error})") from None
        table = seating.lay_table(self.shared, stored.match, record)
        machine.resume(table, stored)
        self.tables[table.id] = table
        for member in table.members:
            self.gate.guesses.trust(member.key)
        self.shared.matches_begun += table.begun and not table.record.reported

    def filed(self, record: MatchRecord, replay: bytes, *, saved: bool) -> bool:
        """Takes the outcome of filing a match. False if its result was reported before.

        `replay` is empty if it could not be made. A match that is not `saved` stays in the journal.
        """
        self.shared.unfiled.pop(record.match, None)
        if record.is_abandoned and saved:
            self._out.records.append(TableCleared(record.match))
        if (table := self.tables.get(record.match)) and table.state is State.FINISHED:
            return finished.filed(table, replay, saved=saved)
        return True

    def fail(self, match: str, error: Exception) -> None:
        """The match stays in the journal. A server for one match hosts no other."""
        self.shelve(match)
        self.shared.matches_begun += self.settings.once
        self._out.reports.append(MatchFailed(match, error))

    def shelve(self, match: str) -> None:
        """Whoever asks for this match from now on is told that it is set aside."""
        record = self.shared.recent.get(match)
        tokens = {member.token for member in record.members} if record else set()
        seating.remember(self.set_aside, match, tokens)

    def close(self) -> None:
        """Matches in play stay stored for the next start. Each leaves its replay so far."""
        self.shared.is_closed = True
        for table in self.tables.values():
            if table.state is State.RUNNING:
                table.file_match()
                table.announce("The server is stopping. The match goes on when it is back")
            elif table.state is State.LOBBY and table.record.automatic:
                for member in table.members:
                    table.tell(member, Refused(Fault.REMOVED, "the server was shut down"))

    def _set_time(self, now: float) -> None:
        self.shared.now = now
        if self._ticked is not None and now - self._ticked > _DEAF:
            for table in self.tables.values():
                table.extend_deadlines(now - self._ticked)
            self._ticked = now

    def _route(self, hello: Hello, message: Up) -> None:
        token = hello.token
        if isinstance(message, Sit):
            self._sit(hello, message)
        elif isinstance(message, Browse | Leave):
            for table, member in self._places_of(token):
                if token == member.token:
                    with self.guarding(table):
                        machine.handle(table, member, Leave())
            if isinstance(message, Browse):
                self._list_matches(hello)
        elif isinstance(message, Admin) and not hello.admin:
            raise TurnedAway(Fault.DENIED, "only the server's admin can do that")
        elif isinstance(message, AskStandings | Download | Admin):
            self._out.reports.append(Asked(token, key_of(hello), message))
        elif not isinstance(message, Hello | Peek):
            table, member = seating.find_place(self.shared, message.match, hello)
            with self.guarding(table):
                _hear(table, member, hello, message)
                if isinstance(message, Command):
                    machine.obey(table, member, token, message)
                elif not (member.idle and token == member.token):
                    machine.handle(table, member, message)
                elif isinstance(message, Pulse):
                    views.catch_up_idle(table, member, token, message)

    def _list_matches(self, hello: Hello) -> None:
        self._browsed[hello.token] = self.shared.now
        listed = (t for t in self.tables.values() if t.state is not State.FINISHED)
        matches = tuple(roster.info(table, hello) for table in listed)
        can_create = not (self.settings.fixed or self.shared.is_draining)
        self.gate.send(hello.token, Listing(matches, can_create, self.settings.greeting))

    def _glance(self) -> Glance:
        members = (m for table in self.tables.values() for m in table.members if not m.left)
        there = {*self._browsed, *(member.token for member in members)}
        names = [hello.name for hello in self.gate.hellos if hello.token in there and not hello.bot]
        running = sum(table.state is State.RUNNING for table in self.tables.values())
        shown = () if self.settings.password else tuple(names[:_GLANCED_NAMES])
        return Glance(len(names), running, bool(self.settings.password), shown)

    def _is_seated(self, token: bytes) -> bool:
        return bool(self._places_of(token))

    def _places_of(self, token: bytes) -> list[tuple[Table, Member]]:
        return [(t, member) for t in self.tables.values() if (member := t.member_with(token))]

    def _sit(self, hello: Hello, request: Sit) -> None:
        held = self._places_of(hello.token)
        self._browsed.pop(hello.token, None)
        for table, member in held:
            has_seen_all = member.left or table.sessions[member.id].has_result
            is_wanted = request.match in (None, table.id) and request.after != table.id
            if is_wanted and not (table.state is State.FINISHED and has_seen_all):
                with self.guarding(table):
                    _hear(table, member, hello, request)
                    if request.take_over and member.spectator and table.state is State.RUNNING:
                        self._enter(table, member, request)
                    else:
                        views.greet(table, member)
                return
        table = seating.find_table(self.shared, hello, request)
        with self.guarding(table):
            self._enter(table, Member.greeted(table.record.next_id, hello), request)
            self._welcome(table, hello, request)
        for table, member in held:
            with self.guarding(table):
                if table.state is State.FINISHED:
                    table.announce(f"{member.name} is waiting for a rematch")
                if table.state is State.LOBBY:
                    machine.handle(table, member, Leave())
                elif member.token:
                    presence.give_up_seat(table, member)

    def _enter(self, table: Table, member: Member, request: Sit) -> None:
        try:
            machine.handle(table, member, request)
        except InputError as error:
            raise TurnedAway(Fault.INVALID, str(error)) from None
        self.tables[table.id] = table

    def _welcome(self, table: Table, hello: Hello, request: Sit) -> None:
        if (member := table.member_with(hello.token)) is None:
            return
        if self.settings.greeting and not request.after:
            table.whisper(member, self.settings.greeting)
        if member.name != hello.name:
            table.whisper(member, f"Somebody here has your name, so you are {member.name}")
        for match, tokens in self.set_aside.items():
            if hello.token in tokens:
                tokens.remove(hello.token)
                table.whisper(member, f"Earlier, {set_aside_reason(match)}")

    def _clear(self, table: Table) -> None:
        """A match that has not been filed stays in the journal, and the next start takes it up."""
        del self.tables[table.id]
        if table.state is State.RUNNING:
            table.file_match(is_abandoned=True)
            for member in table.players:
                table.dismiss_bot(member, "the match was abandoned")
        elif table.record.saved if table.begun else not table.record.automatic:
            self._out.records.append(TableCleared(table.id))

    @contextmanager
    def guarding(self, table: Table) -> Iterator[None]:
        """A fault inside sets this table's match aside, and spares the others."""
        try:
            yield
        except TurnedAway:
            raise
        except Exception as error:
            self.tables.pop(table.id, None)
            self.fail(table.id, error)
            for member in table.members:
                for token in filter(None, (member.token, table.sessions[member.id].ticket)):
                    self.gate.send(token, Refused(Fault.REMOVED, set_aside_reason(table.id)))


def _hear(table: Table, member: Member, hello: Hello, message: Up) -> None:
    """A seat's owner may come back with another release than the one that sat down."""
    seating.check_can_play(table, hello)
    if hello.token == member.token:
        member.knows, member.key = hello.knows, member.key or key_of(hello)
    presence.hear(table, member, hello.token, message)
