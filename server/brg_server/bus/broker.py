"""The embedded MQTT broker: amqtt, with an access list and a guard on each client's socket.

amqtt has no packet cap, keep-alive expiry or write limit of its own. Every use of its private
members is here, and tests/server/test_amqtt.py fails if one of them changes.
"""

import asyncio
import logging
import secrets
import socket
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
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
_MOST_QUEUED = 64
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}

for _library in ("amqtt", "transitions"):  # they log a warning for every client that drops
    logging.getLogger(_library).addHandler(logging.NullHandler())

MAX_UNSENT = 4 * 2**20  # bytes waiting for a client that does not read

_CONNECT, _PUBLISH = 1, 3
_MOST_UNDELIVERED = 16
_MOST_CONTROL_BYTES = 4096  # of connecting and subscribing, in all
_CONNECT_SECONDS = 10.0
_CHECK_SECONDS = 0.5  # for whether a client that is being held back has gone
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


class _Broker(Broker):
    def __init__(self, config: dict[str, Any]) -> None:
        super().__init__(config)
        self._broadcast_queue = asyncio.Queue(_MOST_QUEUED)
        self._wildcards: set[str] = set()  # only the server may subscribe to one

    async def add_subscription(self, subscription: tuple[str, int], session: Session) -> int:
        granted = await super().add_subscription(subscription, session)
        if subscription[0] in self._subscriptions and {"#", "+"} & set(subscription[0]):
            self._wildcards.add(subscription[0])
        return granted

    async def _run_broadcast(self, running_tasks: deque[asyncio.Task[Any]]) -> None:
        """amqtt's own tries every subscription for every message, and yields as it walks them.

        That is slow with hundreds of clients, and loses the message if one subscribes meanwhile.
        """
        message = await self._broadcast_queue.get()
        topic = message["topic"]
        for wanted in (topic, *(w for w in self._wildcards if self._matches(topic, w))):
            for session, _ in self._subscriptions.get(wanted, ()):
                if session.transitions.state == "connected" and (
                    handler := self._get_handler(session)
                ):
                    sending = handler.mqtt_publish(topic, message["data"], 0, retain=False)
                    running_tasks.append(asyncio.create_task(sending))

    async def _handle_message_delivery(
        self,
        client_session: Session,
        handler: BrokerProtocolHandler,
        wait_deliver: asyncio.Future[Any],
    ) -> bool:
        try:
            return await super()._handle_message_delivery(client_session, handler, wait_deliver)
        finally:
            if isinstance(handler.reader, GuardedReader):
                handler.reader.delivered()

    async def _topic_filtering(self, session: Session, topic: str, action: Action) -> bool:
        """Only the server announces, and a client reaches only its own two topics."""
        if session.username == _SERVER_USER:
            return True
        if action is Action.PUBLISH:
            return topic == topics.WHO or topics.client_of(topic, "up") == session.client_id
        return topic == topics.ANNOUNCE or topics.client_of(topic, "down") == session.client_id

    async def retain_message(self, *_: object, **__: object) -> None:
        """amqtt would send a retained message to every client, whatever its topic."""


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
    """Hands over only whole packets that have passed. Anything else ends the connection."""

    def __init__(self, reader: asyncio.StreamReader, transport: asyncio.WriteTransport) -> None:
        self._reader = reader
        self._transport = transport
        self._buffer = bytearray()
        self._passed = 0  # bytes of the current packet, at the buffer's head
        self._undelivered = 0
        self._has_delivered = asyncio.Event()
        self._control_bytes = 0
        self._silence = _CONNECT_SECONDS
        self._expiry = asyncio.get_running_loop().call_later(self._silence, transport.abort)

    async def read(self, n: int = -1) -> bytes:
        if n and not self._passed:
            await asyncio.sleep(0)  # a flood must not keep the loop to itself
        while n and not self._passed:
            if self._undelivered >= _MOST_UNDELIVERED and not self._transport.is_closing():
                await self._await_delivery()  # the socket fills meanwhile, which slows the sender
                continue
            if self._pass_packet():
                break
            chunk = b""
            with suppress(OSError):
                chunk = b"" if self._transport.is_closing() else await self._reader.read(2**16)
            if not chunk:
                raise asyncio.IncompleteReadError(b"", n)
            self._buffer += chunk
        if not 0 <= n <= self._passed:
            raise self._refuse()
        data = bytes(self._buffer[:n])
        del self._buffer[:n]
        self._passed -= n
        return data

    def delivered(self) -> None:
        """The broker has dealt with one of this client's messages."""
        self._undelivered -= 1
        self._has_delivered.set()

    def feed_eof(self) -> None:
        self._expiry.cancel()

    async def _await_delivery(self) -> None:
        """Hundreds of clients that polled would starve the broker that they were waiting for."""
        self._has_delivered.clear()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CHECK_SECONDS):
                await self._has_delivered.wait()

    def _pass_packet(self) -> bool:
        """Whether a whole packet has arrived. Its size is judged as soon as its header has."""
        buffer, size = self._buffer, 0
        for header, byte in enumerate(buffer[1:6], start=2):
            size |= (byte & 0x7F) << 7 * (header - 2)
            if header + size > MAX_PACKET or header > 5:
                raise self._refuse()
            if byte < 0x80:
                break
        else:
            return False
        if len(buffer) < header + size:
            return False
        if buffer[0] >> 4 == _PUBLISH:
            if buffer[0] & 0x0F:  # retained, or above QoS 0
                raise self._refuse()
            self._undelivered += 1
        elif size:
            self._control_bytes += size
            if self._control_bytes > _MOST_CONTROL_BYTES:
                raise self._refuse()
        if buffer[0] >> 4 == _CONNECT:
            keepalive = int.from_bytes(buffer[header + 8 : header + 10], "big")
            self._silence = 1.5 * min(keepalive or _LONGEST_KEEPALIVE, _LONGEST_KEEPALIVE)
        self._passed = header + size
        self._expiry.cancel()
        self._expiry = asyncio.get_running_loop().call_later(self._silence, self._transport.abort)
        return True

    def _refuse(self) -> Exception:
        self._transport.abort()
        self._buffer.clear()
        self._passed = 0
        return asyncio.IncompleteReadError(b"", None)


class GuardedWriter(WriterAdapter):
    """Never waits for a slow client, and drops one that falls too far behind."""

    def __init__(self, writer: asyncio.StreamWriter) -> None:
        self._transport = writer.transport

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
