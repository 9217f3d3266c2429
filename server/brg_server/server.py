"""The whole server, without I/O: routes each client's messages to the lobby or to its match."""

import math
import secrets
from collections.abc import Callable

from nacl.signing import SigningKey

from brg_engine.errors import InputError
from brg_engine.referee.match import Match
from brg_engine.seeds import SEED_BITS, game_seed
from brg_engine.types.views import Phase
from brg_protocol import topics
from brg_protocol.announcement import Announcement, server_id, sign
from brg_protocol.messages import Fault, Hello, Leave, Pulse, Refused, Sit, Submit
from brg_protocol.topics import Packet
from brg_server.gate import Gate
from brg_server.host import MatchHost, Report
from brg_server.lobby import WaitingRoom
from brg_server.settings import MAX_MATCHES, Settings

_ANNOUNCE_EVERY = 1.0  # seconds
_ANNOUNCE_AT_MOST_EVERY = 0.05
_TICK_EVERY = 0.02
_LINGER = 60.0  # how long a finished match waits for every seat to learn the result
_LAST_LINGER = 3.0  # the same, when the server is waiting to exit


class Server:
    """`report` is called before any packet that follows from what it reports is handed over."""

    def __init__(
        self, settings: Settings, key: SigningKey, report: Callable[[Report], None]
    ) -> None:
        self.settings = settings
        self.id = server_id(bytes(key.verify_key))
        self.hosts: dict[str, MatchHost] = {}
        self._report = report
        self._gate = Gate(self.id, settings.password)
        self._room = WaitingRoom(settings)
        self._seats: dict[bytes, tuple[MatchHost, int]] = {}
        self._started = 0
        keys = bytes(key.verify_key), bytes(self._gate.key.public_key)
        self._announcement = sign(Announcement(settings.name, (topics.VERSION,), *keys), key)
        self._announced = self._ticked = -math.inf
        self._asked = False

    @property
    def is_done(self) -> bool:
        return self.settings.once and self._started > 0 and not self.hosts

    def subscriptions(self) -> list[str]:
        return [topics.WHO, topics.up(self.id, "+")]

    def receive(self, packet: Packet, now: float) -> None:
        if packet.topic == topics.WHO:
            self._asked = True
        elif admitted := self._gate.admit(packet, now):
            hello, message = admitted
            match message:
                case Sit():
                    self._sit(hello, message, now)
                case Pulse() | Submit():
                    self._play(hello.token, message, now)
                case Leave():
                    self._leave(hello.token)

    def poll(self, now: float) -> list[Packet]:
        if now - self._ticked >= _TICK_EVERY:
            self._ticked = now
            self._tick(now)
        packets, self._gate.outbox = self._gate.outbox, []
        if now - self._announced >= (_ANNOUNCE_AT_MOST_EVERY if self._asked else _ANNOUNCE_EVERY):
            self._announced, self._asked = now, False
            packets.append(Packet(topics.ANNOUNCE, self._announcement))
        return packets

    def close(self, now: float) -> None:
        """Ends every match where it stands, so that each leaves a replay."""
        waiting = list(self._room.guests.values())
        for host in self.hosts.values():
            host.end(now)
            waiting += host.guests if host.match.result is None else []
        for guest in waiting:
            self._gate.send(guest.token, Refused(Fault.GONE, "the server was shut down"))

    def _tick(self, now: float) -> None:
        self._gate.expire(now)
        self._room.expire(now)
        linger = _LAST_LINGER if self.settings.once else _LINGER
        for host in list(self.hosts.values()):
            host.tick(now)
            if host.ended is not None and (
                host.match.result is None or host.all_know_result() or now - host.ended > linger
            ):
                del self.hosts[host.id]
                self._seats = {t: seat for t, seat in self._seats.items() if seat[0] is not host}

    def _sit(self, hello: Hello, request: Sit, now: float) -> None:
        if hello.token in self._seats:
            host, seat = self._seats[hello.token]
            if host.id != request.after:
                host.brief(seat, now)
                return
            self._leave(hello.token)
        if refusal := self._why_full():
            self._gate.send(hello.token, Refused(Fault.FULL, refusal))
            return
        try:
            newcomer = self._room.sit(hello, request, now)
        except InputError as error:
            self._gate.send(hello.token, Refused(Fault.INVALID, str(error)))
            return
        if self._room.is_ready(now):
            self._start(now)
        else:
            for token in self._room.guests if newcomer else [hello.token]:
                self._gate.send(token, self._room.listing())

    def _why_full(self) -> str | None:
        if self.settings.once and self._started:
            return "this server hosts one match, and it has begun"
        if len(self.hosts) >= MAX_MATCHES:
            return f"the server is at its limit of {MAX_MATCHES} matches; try again later"
        return None

    def _start(self, now: float) -> None:
        fixed = self.settings.seed
        seed = secrets.randbits(SEED_BITS) if fixed is None else game_seed(fixed, self._started)
        setup, guests = self._room.empty(seed)
        try:
            match = Match(setup, seed)
        except InputError as error:
            for guest in guests:
                self._gate.send(guest.token, Refused(Fault.INVALID, str(error)))
            return
        self._started += 1
        match_id = secrets.token_hex(4)
        host = MatchHost(match_id, match, guests, self.settings, self._gate.send, self._report)
        self.hosts[match_id] = host
        self._seats |= {guest.token: (host, seat) for seat, guest in enumerate(guests)}
        host.open(now)

    def _play(self, token: bytes, message: Pulse | Submit, now: float) -> None:
        host, seat = self._seats.get(token, (None, 0))
        if host is None or host.id != message.match:
            if message.phase is Phase.OVER:  # it has its result, and may stay for a rematch
                self._gate.send(token, self._room.listing())
            else:
                self._gate.send(token, Refused(Fault.GONE, "the server no longer has this match"))
        elif isinstance(message, Pulse):
            host.pulse(seat, message, now)
        else:
            host.submit(seat, message, now)

    def _leave(self, token: bytes) -> None:
        self._room.guests.pop(token, None)
        if token in self._seats:
            host, seat = self._seats.pop(token)
            host.leave(seat)
