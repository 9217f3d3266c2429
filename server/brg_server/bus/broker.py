"""The embedded MQTT broker: amqtt, with an access list and a guard on each client's socket.

amqtt keeps the sessions and the subscriptions. It has no packet cap, keep-alive expiry or write
limit of its own, and it spends several tasks and rounds of the event loop on each message, so the
guard passes messages straight from socket to socket. Every use of amqtt's private members is here,
and tests/server/test_amqtt.py fails if one of them changes.
"""

import asyncio
import logging
import secrets
import socket
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from hmac import compare_digest
from typing import Any

from amqtt.adapters import ReaderAdapter, WriterAdapter
from amqtt.broker import Broker
from amqtt.contexts import Action
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.plugins.base import BaseAuthPlugin
from amqtt.session import Session

from brg_protocol.address import Address
from brg_protocol.transport import topics
from brg_protocol.transport.channel import MAX_PACKET
from brg_server.bus.ports import listen
from brg_server.core.settings import MAX_CONNECTIONS

_SERVER_USER = "server"
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}

for _library in ("amqtt", "transitions"):  # they log a warning for every client that drops
    logging.getLogger(_library).addHandler(logging.NullHandler())

MAX_UNSENT = 4 * 2**20  # bytes waiting for a client that does not read

_CONNECT, _PUBLISH = 1, 3
_BACKLOG = 2**20  # bytes waiting for the server, beyond which its clients are held back
_MOST_CONTROL_BYTES = 4096  # of connecting and subscribing, in all
_CONNECT_SECONDS = 10.0
_REPEAT_SECONDS = 0.9  # just under the time between a server's unprompted announcements
_LONGEST_KEEPALIVE = 60


class Doorkeeper(BaseAuthPlugin):
    """Anyone may connect, but not with a will, and not as the server without its password."""

    @dataclass
    class Config:
        password: str = ""

    async def authenticate(self, *, session: Session) -> bool:
        if session.will_flag or not session.clean_session:
            return False
        expected: str = self._get_config_option("password")
        given = session.password or ""
        return session.username != _SERVER_USER or compare_digest(given.encode(), expected.encode())


class _Subscriptions(dict[str, list[tuple[Session, int]]]):
    def __repr__(self) -> str:
        """amqtt spells all of them out at each new one, for a log that nobody reads."""
        return f"<{len(self)} topics>"


class _Broker(Broker):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._wildcards: set[str] = set()  # only the server may subscribe to one
        self._subscriptions = _Subscriptions()

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        granted = await super().add_subscription(subscription, session)
        if subscription[0] in self._subscriptions and {"#", "+"} & set(subscription[0]):
            self._wildcards.add(subscription[0])
        return granted

    async def _initialize_client_session(
        self, reader: ReaderAdapter, writer: WriterAdapter, remote_address: str, remote_port: int
    ) -> tuple[BrokerProtocolHandler, Session]:
        """amqtt reads nothing more from this client unless the doorkeeper lets it in."""
        assert isinstance(reader, GuardedReader) and isinstance(writer, GuardedWriter)
        handler, session = await super()._initialize_client_session(
            reader, writer, remote_address, remote_port
        )
        reader.relay = partial(self._relay, session, writer)
        return handler, session

    async def _relay(
        self, session: Session, sender: "GuardedWriter", topic: str, packet: bytes
    ) -> None:
        """At QoS 0 a message leaves in the very bytes in which it came."""
        is_client = session.username != _SERVER_USER
        if is_client:
            await asyncio.sleep(0)  # one message a round, so a flood waits in its own socket
        if not await self._topic_filtering(session, topic, Action.PUBLISH):
            return
        if topic == topics.WHO:
            sender.ask_who()
        for writer in self._writers_for(topic):
            if is_client:
                await writer.catch_up()
            if topic == topics.ANNOUNCE:
                writer.announce(packet)
            else:
                writer.write(packet)

    def _writers_for(self, topic: str) -> list["GuardedWriter"]:
        return [
            handler.writer
            for wanted in (topic, *(w for w in self._wildcards if self._matches(topic, w)))
            for session, _ in self._subscriptions.get(wanted, ())
            if (handler := self._get_handler(session)) and isinstance(handler.writer, GuardedWriter)
        ]

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        """Only the server announces, and a client reaches only its own two topics."""
        if session.username == _SERVER_USER:
            return True
        if action is Action.PUBLISH:
            return topic == topics.WHO or topics.client_of(topic, "up") == session.client_id
        return topic == topics.ANNOUNCE or topics.client_of(topic, "down") == session.client_id

    async def retain_message(self, *_: object, **__: object) -> None:
        """amqtt would send a retained message to every client, whatever its topic."""

    async def _publish_retained_messages_for_subscription(self, *_: object) -> None:
        """There are none, and amqtt would look for them under every topic at each connection."""


@asynccontextmanager
async def embedded_broker(bind: str, port: int) -> AsyncIterator[Address]:
    """Runs a broker, and gives the address and credentials that the server uses to reach it."""
    password = secrets.token_hex(16)
    broker = _Broker(
        {
            "listeners": {"default": {"type": "external"}},
            "session_expiry_interval": 1,
            "plugins": {f"{__name__}.Doorkeeper": {"password": password}},
        }
    )
    clients: dict[asyncio.StreamWriter, asyncio.Task[object] | None] = {}

    async def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        guarded = GuardedReader(reader, writer.transport)
        clients[writer] = asyncio.current_task()
        writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            # amqtt raises all manner of errors on bytes that are not MQTT; each ends one client.
            with suppress(Exception):
                if len(clients) <= MAX_CONNECTIONS + 1:
                    await broker.external_connected(guarded, GuardedWriter(writer), "default")
        finally:
            del clients[writer]
            guarded.feed_eof()
            writer.transport.abort()

    sock = listen(bind, port)
    host, port = sock.getsockname()[:2]
    await broker.start()
    listener = await asyncio.start_server(accept, sock=sock, backlog=MAX_CONNECTIONS)
    try:
        yield Address(_LOOPBACK.get(host, host), port, _SERVER_USER, password)
    finally:
        listener.close()
        await asyncio.sleep(0.05)  # lets the server's last words through
        for writer in clients:
            writer.transport.abort()
        if tasks := [task for task in clients.values() if task]:
            await asyncio.wait(tasks, timeout=1)
        await broker.shutdown()


class GuardedReader(ReaderAdapter):
    """Relays messages, and hands amqtt the other packets, whole. A bad one ends the connection."""

    def __init__(self, reader: asyncio.StreamReader, transport: asyncio.WriteTransport) -> None:
        self.relay: Callable[[str, bytes], Awaitable[None]] | None = None  # once it has connected
        self._reader = reader
        self._transport = transport
        self._buffer = bytearray()
        self._passed = 0  # bytes of the current packet, at the buffer's head
        self._control_bytes = 0
        self._silence = _CONNECT_SECONDS
        self._expiry = asyncio.get_running_loop().call_later(self._silence, transport.abort)

    async def read(self, n: int = -1) -> bytes:
        if n and not self._passed:
            await asyncio.sleep(0)  # a flood must not keep the loop to itself
        while n and not self._passed:
            header, end = await self._next_packet()
            if self._buffer[0] >> 4 == _PUBLISH:
                await self._relay_message(header, end)
            else:
                self._pass_control(header, end)
            self._expiry.cancel()
            loop = asyncio.get_running_loop()
            self._expiry = loop.call_later(self._silence, self._transport.abort)
        if not 0 <= n <= self._passed:
            raise self._refuse()
        data = bytes(self._buffer[:n])
        del self._buffer[:n]
        self._passed -= n
        return data

    def feed_eof(self) -> None:
        self._expiry.cancel()

    async def _next_packet(self) -> tuple[int, int]:
        """Where the body of the packet at the buffer's head begins and ends, once all is there."""
        while not (bounds := self._measure()):
            chunk = b""
            with suppress(OSError):
                chunk = b"" if self._transport.is_closing() else await self._reader.read(2**16)
            if not chunk:
                raise asyncio.IncompleteReadError(b"", None)
            self._buffer += chunk
        return bounds

    def _measure(self) -> tuple[int, int] | None:
        """A packet's size is judged as soon as its header has arrived."""
        size = 0
        for header, byte in enumerate(self._buffer[1:6], start=2):
            size |= (byte & 0x7F) << 7 * (header - 2)
            if header + size > MAX_PACKET or header > 5:
                raise self._refuse()
            if byte < 0x80:
                return (header, header + size) if len(self._buffer) >= header + size else None
        return None

    async def _relay_message(self, header: int, end: int) -> None:
        packet = bytes(self._buffer[:end])
        topic_end = header + 2 + int.from_bytes(packet[header : header + 2], "big")
        topic = packet[header + 2 : topic_end]
        is_plain = not packet[0] & 0x0F  # neither retained nor above QoS 0
        if not (self.relay and is_plain and topic_end <= end and topic.isascii()):
            raise self._refuse()
        await self.relay(topic.decode(), packet)
        del self._buffer[:end]  # only now, since amqtt cancels a read that takes long

    def _pass_control(self, header: int, end: int) -> None:
        self._control_bytes += end - header
        if self._control_bytes > _MOST_CONTROL_BYTES:
            raise self._refuse()
        if self._buffer[0] >> 4 == _CONNECT:
            keepalive = int.from_bytes(self._buffer[header + 8 : header + 10], "big")
            self._silence = 1.5 * min(keepalive or _LONGEST_KEEPALIVE, _LONGEST_KEEPALIVE)
        self._passed = end

    def _refuse(self) -> Exception:
        self._transport.abort()
        self._buffer.clear()
        self._passed = 0
        return asyncio.IncompleteReadError(b"", None)


class GuardedWriter(WriterAdapter):
    """Never waits for a slow client, and drops one that falls too far behind."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._writer = writer
        self._transport = writer.transport
        self._announcement = b""
        self._announced = 0.0

    def ask_who(self) -> None:
        self._announcement = b""

    def announce(self, packet: bytes) -> None:
        """The answer to one newcomer's question is not repeated to everyone who is playing."""
        now = time.monotonic()
        if packet != self._announcement or now - self._announced > _REPEAT_SECONDS:
            self._announcement, self._announced = packet, now
            self.write(packet)

    async def catch_up(self) -> None:
        """Only for the server's socket, which its clients must not be able to overfill."""
        with suppress(OSError):
            while self._transport.get_write_buffer_size() > _BACKLOG:
                await self._writer.drain()

    def write(self, data: bytes) -> None:
        if self._transport.is_closing():
            return
        if self._transport.get_write_buffer_size() > MAX_UNSENT:
            self._transport.abort()
        else:
            self._transport.write(data)

    async def drain(self) -> None:
        pass

    def get_peer_info(self) -> tuple[str, int] | None:
        peer = self._transport.get_extra_info("peername")
        return (peer[0], peer[1]) if peer else None

    def get_ssl_info(self) -> None:
        return None

    async def close(self) -> None:
        self._transport.close()
