"""Which matches a server has, and where each newcomer goes."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import msgspec

from brg_engine.errors import InputError
from brg_engine.types.gauntlet import HIVE
from brg_protocol.messages import REMEDIES, Code, Down, Fault, Hello, Listing, Refused, Sit
from brg_server.core import lobby
from brg_server.core.nursery import Nursery
from brg_server.core.outputs import Batch, MatchFailed, StoredMatch, TableCleared
from brg_server.core.room import Room, Seeds
from brg_server.core.settings import MAX_MATCHES, Settings
from brg_server.core.table import Member, Stored, Table, new_remark


class TurnedAway(Exception):
    def __init__(self, fault: Fault, reason: str, code: str = "") -> None:
        self.refusal = Refused(fault, reason, code=code)


class Directory:
    """`stamp` gives the date and time, which a replay's name begins with."""

    def __init__(
        self,
        settings: Settings,
        out: Batch,
        send: Callable[[bytes, Down], None],
        stamp: Callable[[], str],
    ) -> None:
        self.settings = settings
        self.rooms: dict[str, Room] = {}
        self._out = out
        self._send = send
        self._stamp = stamp
        self._seeds = Seeds(settings.seed)
        self.nursery = Nursery()
        self._recent: dict[str, Stored] = {}  # kept for rematches
        self._set_aside: dict[str, set[bytes | None]] = {}  # with their members' tokens
        self._abandoned: set[str] = set()  # stored until their replays are

    @property
    def is_done(self) -> bool:
        return self.settings.once and self._seeds.used > 0 and not self.rooms

    @property
    def has_set_aside(self) -> bool:
        return bool(self._set_aside)

    def resume(self, stored: StoredMatch, now: float) -> None:
        """Raises InputError if the match cannot be taken up again."""
        try:
            room = self._room(stored.match, msgspec.json.decode(stored.table, type=Stored), now)
        except msgspec.MsgspecError as error:
            raise InputError(f"its records are damaged ({error})") from None
        self.rooms[stored.match] = room.resume(stored, now)
        self._seeds.used += room.table.begun and not room.table.stored.reported

    @contextmanager
    def guarding(self, room: Room) -> Iterator[None]:
        """A fault inside sets this room's match aside, and spares the others."""
        try:
            yield
        except TurnedAway:
            raise
        except Exception as error:
            table = room.table
            self.rooms.pop(table.id, None)
            self.set_aside(table.id, error)
            for member in table.stored.members:
                for token in filter(None, (member.token, table.wires[member.id].ticket)):
                    self._send(token, Refused(Fault.REMOVED, _set_aside_reason(table.id)))

    def set_aside(self, match: str, error: Exception) -> None:
        """It stays in the journal. A server for one match hosts no other."""
        self.shelve(match)
        self._seeds.used += self.settings.once
        self._out.reports.append(MatchFailed(match, error))

    def shelve(self, match: str) -> None:
        """Whoever asks for this match from now on is told that it is set aside."""
        stored = self._recent.get(match)
        self._set_aside[match] = {member.token for member in stored.members} if stored else set()
        if len(self._set_aside) > 2 * MAX_MATCHES:
            del self._set_aside[next(iter(self._set_aside))]

    def find(self, match: str, token: bytes) -> tuple[Room, Member]:
        self._check_not_set_aside(match)
        room = self.rooms.get(match)
        if room is None or (member := room.table.member_with(token)) is None:
            _check_not_barred(room, token)
            raise TurnedAway(Fault.GONE, "the match has ended, or the seat is not yours")
        return room, member

    def clear(self, room: Room) -> None:
        table = room.table
        del self.rooms[table.id]
        if room.host and not room.is_over:
            self._out.reports.append(room.host.replay_due())
            for member in table.players:
                room.host.attendance.dismiss(member, "the match was abandoned")
            self._abandoned.add(table.id)
            return
        if room.is_over and not table.stored.saved:
            return  # it stays in the journal, and the next start tries again
        if table.begun or not table.stored.automatic:
            self._out.records.append(TableCleared(table.id))

    def clear_if_abandoned(self, match: str, *, saved: bool) -> None:
        """Without its replay it stays in the journal, and the next start takes it up again."""
        if match in self._abandoned and saved:
            self._out.records.append(TableCleared(match))
        self._abandoned.discard(match)

    def listing(self, token: bytes) -> Listing:
        matches = tuple(room.info(token) for room in self.rooms.values() if not room.is_over)
        return Listing(matches, can_create=not self.settings.fixed)

    def stand_up(self, token: bytes, now: float) -> None:
        for room in list(self.rooms.values()):
            if member := room.table.member_with(token):
                with self.guarding(room):
                    room.leave(member, token, now)

    def sit(self, hello: Hello, request: Sit, now: float) -> None:
        token = hello.token
        held = [(r, m) for r in self.rooms.values() if (m := r.table.member_with(token))]
        for room, member in held:
            done_with = room.is_over and (member.left or room.table.wires[member.id].has_result)
            if (
                request.match in (None, room.table.id)
                and request.after != room.table.id
                and not done_with
            ):
                with self.guarding(room):
                    room.greet(member, token, now)
                return
        room = self._find_room(hello, request, now)
        with self.guarding(room):
            self._enter(room, hello, request, now)
        for old, member in held:
            with self.guarding(old):
                if old.is_over:
                    old.table.announce(f"{member.name} is waiting for a rematch")
                old.give_up(member, now)

    def _enter(self, room: Room, hello: Hello, request: Sit, now: float) -> None:
        try:
            room.enter(hello, request, now, self._recent.get(room.table.stored.follows or ""))
        except InputError as error:
            raise TurnedAway(Fault.INVALID, str(error)) from None
        self.rooms[room.table.id] = room
        for match, tokens in self._set_aside.items():
            if hello.token in tokens and (member := room.table.member_with(hello.token)):
                tokens.remove(hello.token)
                room.table.post(new_remark(None, f"Earlier, {_set_aside_reason(match)}"), [member])

    def _check_not_set_aside(self, match: str | None) -> None:
        if match in self._set_aside:
            raise TurnedAway(Fault.REMOVED, _set_aside_reason(match))

    def _find_room(self, hello: Hello, request: Sit, now: float) -> Room:
        self._check_not_set_aside(request.match)
        if room := self.rooms.get(request.match or ""):
            _check_not_barred(room, hello.token)
            if room.is_over or room.table.member_with(hello.token):
                raise TurnedAway(Fault.GONE, "that match is over")
            if room.host and not request.watch:
                reason = f"that match has begun; {REMEDIES[Code.BEGUN]}"
                raise TurnedAway(Fault.FULL, reason, Code.BEGUN)
            if not (request.watch or lobby.has_room(room.table)):
                raise TurnedAway(Fault.FULL, "that match is full")
            return room
        if request.match:
            raise TurnedAway(Fault.GONE, f"there is no match {request.match} here")
        if request.create and self.settings.fixed:
            raise TurnedAway(Fault.FULL, "this server does not let players create matches")
        open_rooms = [
            room
            for room in self.rooms.values()
            if (not room.is_over if request.watch else lobby.has_room(room.table))
            and hello.token not in room.table.stored.barred
            and not room.table.member_with(hello.token)
        ]
        rematches = [
            r for r in open_rooms if request.after and r.table.stored.follows == request.after
        ]
        if not request.create and (rematches or (open_rooms and not self._previous(request))):
            # A spectator wants a match in play, and a player one that somebody has set up.
            return min(
                rematches or open_rooms, key=lambda r: (not r.host, r.table.stored.automatic)
            )
        return self._new_room(hello.token, request, now)

    def _previous(self, request: Sit) -> Stored | None:
        """The table that a rematch should be like, if somebody set it up."""
        stored = self._recent.get(request.after or "")
        return stored if stored and not (stored.automatic or request.create) else None

    def _new_room(self, token: bytes, request: Sit, now: float) -> Room:
        settings = self.settings
        if settings.once and (
            self._seeds.used or any(not room.is_over for room in self.rooms.values())
        ):
            for match, tokens in self._set_aside.items():
                if token in tokens:
                    self._check_not_set_aside(match)
            raise TurnedAway(Fault.FULL, "this server hosts one match, and it has begun")
        if len(self.rooms) >= MAX_MATCHES:
            raise TurnedAway(Fault.FULL, f"the server is at its limit of {MAX_MATCHES} matches")
        match_id, previous = secrets.token_hex(4), self._previous(request)
        stored = Stored(f"{self._stamp()}-{match_id}", settings.options, follows=request.after)
        stored.automatic = not (request.create or previous)
        bots: list[tuple[int | None, str]] = [*settings.bots]
        if previous:
            stored.options = previous.options
            house = (m for m in previous.members if m.token is None and m.bot != HIVE)
            bots = [(member.team, member.bot) for member in house if member.bot]
        room = self._room(match_id, stored, now)
        for team, bot in bots:
            lobby.add_bot(room.table, bot, team, now)
        return room

    def _room(self, match_id: str, stored: Stored, now: float) -> Room:
        self._recent[match_id] = stored
        if len(self._recent) > 2 * MAX_MATCHES:
            del self._recent[next(iter(self._recent))]
        table = Table(match_id, stored, self.settings, self._out, self._send, now)
        return Room(table, self._seeds, self.nursery)


def _set_aside_reason(match: str) -> str:
    return f"the server met a fault in match {match} and set it aside until its next start"


def _check_not_barred(room: Room | None, token: bytes) -> None:
    if room and token in room.table.stored.barred:
        raise TurnedAway(Fault.REMOVED, "you were removed from that match")
