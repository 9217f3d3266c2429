"""The embedded MQTT broker: amqtt, behind a guard and an access list."""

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

from amqtt.broker import Broker
from amqtt.contexts import Action
from amqtt.mqtt.protocol.broker_handler import BrokerProtocolHandler
from amqtt.plugins.base import BaseAuthPlugin
from amqtt.session import Session

from brg_protocol import topics
from brg_protocol.address import Address
from brg_server.core.settings import MAX_CONNECTIONS
from brg_server.guard import GuardedReader, GuardedWriter
from brg_server.ports import listen

_SERVER_USER = "server"
_MOST_QUEUED = 64
_LOOPBACK = {"0.0.0.0": "127.0.0.1", "::": "::1"}

for _library in ("amqtt", "transitions"):  # they log a warning for every client that drops
    logging.getLogger(_library).addHandler(logging.NullHandler())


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
