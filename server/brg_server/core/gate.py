"""The server's end of every connection: the handshake, the sealing and the rate limit."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from hmac import compare_digest
from itertools import count

from msgspec.structs import replace
from nacl.public import PrivateKey

from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_protocol.club import Glance, Peek
from brg_protocol.errors import Malformed
from brg_protocol.messages import (
    REMEDIES,
    Browse,
    Code,
    Down,
    Fault,
    Hello,
    Refused,
    Sit,
    Up,
    Update,
    Welcome,
)
from brg_protocol.transport import topics
from brg_protocol.transport.channel import KEY_BYTES, NO_CHANNEL, Channel, Direction, Forged
from brg_protocol.transport.topics import Packet
from brg_server.core import notices
from brg_server.core.identity import Sanctions, key_of
from brg_server.core.outputs import Batch
from brg_server.core.passwords import Guesses
from brg_server.core.settings import MAX_CONNECTIONS

RATE = 50  # messages a second
BURST = 100
_HANDSHAKE_SECONDS = 5
_IDLE_SECONDS = 30
_BEAT_SECONDS = 1.5  # in which a live client is heard at least once
_OUSTED = Refused(
    Fault.REMOVED,
    "another client with the same name and a copy of this home folder has taken over; "
    "to play beside it, use another name",
    ousted=True,
)
BANNED = "the server's admin has banned you"
_SLOWED = "the server has been given many wrong passwords, so it is slow to check yours"


@dataclass
class _Connection:
    client_id: str
    channel: Channel
    heard: float
    opened: float
    number: int  # in the order in which they said hello
    hello: Hello | None = None
    allowance: float = BURST
    warned: bool = False
    phase: tuple[str, int, str] | None = None
    farewell: Refused | None = None  # the answer to all that it says from now on
    has_rival: bool = False  # it took the token from a client that may still be running


class Gate:
    def __init__(
        self,
        server_id: str,
        password: bytes,
        out: Batch,
        glance: Callable[[], Glance],
        is_seated: Callable[[bytes], bool],
    ) -> None:
        self.key = PrivateKey.generate()
        self.password = password
        self.admin_secret = secrets.token_bytes(32)  # until the shell gives the stored one
        self.sanctions = Sanctions()
        self.guesses = Guesses()
        self._glance = glance
        self._is_seated = is_seated
        self._out = out
        self._server_id = server_id
        self._connections: dict[str, _Connection] = {}
        self._by_token: dict[bytes, _Connection] = {}
        self._numbers = count()

    @property
    def has_clients(self) -> bool:
        return bool(self._by_token)

    @property
    def hellos(self) -> list[Hello]:
        """Of everyone who is connected."""
        return [connection.hello for connection in self._by_token.values() if connection.hello]

    def has_greeted(self, client_id: str) -> bool:
        return client_id in self._connections

    def admit(self, packet: Packet, now: float) -> tuple[Hello, Up] | None:
        """Who sent this packet and what it says, if it is a message for the server to act on."""
        client_id = topics.client_of(packet.topic, "up")
        if client_id is None:
            return None
        key, sealed = packet.payload[:KEY_BYTES], packet.payload[KEY_BYTES:]
        try:
            connection = self._connections.get(client_id) or _Connection(
                client_id, Channel(self.key, key, Direction.DOWN), now, now, next(self._numbers)
            )
            channel_id, message = connection.channel.open(sealed, Up)
        except Forged:
            return None
        except Malformed as error:
            if self._within_rate(connection, now):
                fault = Fault.MALFORMED if connection.hello else Fault.INVALID
                self._reply(connection, Refused(fault, f"malformed message: {error}"))
            return None
        if not self._within_rate(connection, now):
            return None
        if connection.hello is None:
            connection.channel.count_on_from_peer()
        if isinstance(message, Hello):
            self._greet(connection, message, now)
            return None
        if isinstance(message, Peek):
            self._reply(connection, self._glance())
            return None
        if connection.hello is None or channel_id == NO_CHANNEL:
            return None
        # Only now does the seat move here: whoever replays a hello never learns the channel id.
        if connection.farewell:
            self._reply(connection, connection.farewell)
            return None
        holder = self._by_token.setdefault(connection.hello.token, connection)
        if holder is connection or self._take_over(holder, connection, message, now):
            return connection.hello, message
        return None

    def send(self, token: bytes, message: Down) -> None:
        if connection := self._by_token.get(token):
            if isinstance(message, Update):
                phase = (message.status.match, message.view.turn, message.view.phase)
                if phase != connection.phase:  # one answer to each new phase is free
                    connection.phase = phase
                    connection.allowance += 1
            self._reply(connection, message)

    def show_out(self, token: bytes, reason: str) -> None:
        """Stops the client that has this token."""
        if connection := self._by_token.pop(token, None):
            self._oust(connection, Refused(Fault.REMOVED, reason, ousted=True))

    def expire(self, now: float) -> None:
        for connection in list(self._connections.values()):
            assert connection.hello is not None
            bound = self._by_token.get(connection.hello.token) is connection
            if now - connection.heard > (_IDLE_SECONDS if bound else _HANDSHAKE_SECONDS):
                self._drop(connection)

    def _take_over(self, holder: _Connection, other: _Connection, first: Up, now: float) -> bool:
        """Of two clients with one token the later keeps it, however often the earlier dials."""
        assert holder.hello and other.hello
        hello, is_same = other.hello, other.hello.instance == holder.hello.instance
        # A client that names no instance shows by its first message that it was at a table.
        returning = hello.returning if hello.instance else not isinstance(first, Sit | Browse)
        if returning and is_same and not hello.instance and holder.has_rival:
            # It is either of the two. If the holder goes on talking, it is not the holder.
            is_same = holder.heard < other.opened + _BEAT_SECONDS
            if is_same and now < holder.heard + 2 * _BEAT_SECONDS:
                return False
        if other.number < holder.number or (returning and not is_same):
            self._oust(other)
            return False
        if is_same and hello.instance:
            del self._connections[holder.client_id]
        else:
            self._oust(holder)
        other.has_rival = holder.has_rival or not returning
        self._by_token[hello.token] = other
        return True

    def _oust(self, connection: _Connection, farewell: Refused = _OUSTED) -> None:
        """The connection is kept while it talks, so that it can be told again."""
        connection.farewell = farewell
        self._reply(connection, farewell)

    def _greet(self, connection: _Connection, hello: Hello, now: float) -> None:
        if connection.hello is None:
            try:
                hello = replace(hello, name=check_name(hello.name))
            except InputError as error:
                self._reply(connection, Refused(Fault.INVALID, str(error)))
                return
            if refusal := self._check_credentials(connection.client_id, hello, now):
                self._reply(connection, refusal)
                return
            if not (hello.admin or self._find_room(hello.token, now)):
                reason = f"the server is full, at its limit of {MAX_CONNECTIONS} connections"
                self._reply(connection, Refused(Fault.FULL, reason))
                return
            connection.hello = replace(hello, password=b"")
            connection.channel.id = secrets.token_bytes(len(NO_CHANNEL))
            self._connections[connection.client_id] = connection
        self._reply(connection, Welcome())

    def _find_room(self, token: bytes, now: float) -> bool:
        """Those who were turned away, and have gone, must not keep others out until they expire."""
        if len(self._connections) < MAX_CONNECTIONS:
            return True
        for connection in list(self._connections.values()):
            assert connection.hello is not None
            has_gone = now - connection.heard > 2 * _BEAT_SECONDS
            if has_gone and not self._is_seated(connection.hello.token):
                self._drop(connection)
        # Someone who is dialing again may still hold their old connection, and keeps their place.
        has_place = token in self._by_token or self._is_seated(token)
        return len(self._connections) < MAX_CONNECTIONS * (2 if has_place else 1)

    def _drop(self, connection: _Connection) -> None:
        assert connection.hello is not None
        del self._connections[connection.client_id]
        if self._by_token.get(connection.hello.token) is connection:
            del self._by_token[connection.hello.token]

    def _check_credentials(self, client_id: str, hello: Hello, now: float) -> Refused | None:
        """A hello that passes with anything in `admin` is the admin's."""
        key = key_of(hello)
        if hello.admin and compare_digest(hello.admin, self.admin_secret):
            return None  # it is too long to be guessed, so the admin never waits
        if self.sanctions.bans(hello):
            return Refused(Fault.INVALID, BANNED)
        if not (self.password or hello.admin):
            return None
        guess = hello.admin or hello.password
        if guess and not self.guesses.is_repeat(client_id, guess):
            if self.guesses.must_wait(key, now):
                return Refused(Fault.THROTTLED, _SLOWED)
            if not hello.admin and compare_digest(guess, self.password):
                self.guesses.trust(key)
                return None
            self.guesses.count(key, client_id, guess, now)
            self._out.reports.append(notices.WrongPassword(hello.name, key, bool(hello.admin)))
        if hello.admin:
            return Refused(Fault.INVALID, "that is not this server's admin secret; check --data")
        problem = "the password is wrong" if guess else "it needs a password"
        reason = f"the server refused: {problem}; {REMEDIES[Code.PASSWORD]}"
        return Refused(Fault.INVALID, reason, code=Code.PASSWORD)

    def _within_rate(self, connection: _Connection, now: float) -> bool:
        connection.allowance = min(BURST, connection.allowance + (now - connection.heard) * RATE)
        connection.heard = now
        if connection.allowance >= 1:
            connection.allowance -= 1
            connection.warned &= connection.allowance < BURST / 2
            return True
        if not connection.warned:
            connection.warned = True
            reason = f"over the limit of {RATE} messages a second; the rest are dropped"
            self._reply(connection, Refused(Fault.THROTTLED, reason))
        return False

    def _reply(self, connection: _Connection, message: Down) -> None:
        topic = topics.down(self._server_id, connection.client_id)
        self._out.packets.append(Packet(topic, connection.channel.seal(message)))
