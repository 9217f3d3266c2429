"""Connects a peer that does no I/O of its own to an MQTT broker.

Every use of aiomqtt's and paho's private members is in `Client`, and
tests/protocol/test_aiomqtt.py fails if one of them changes.
"""

import asyncio
import logging
import re
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from brg_protocol.address import Address
from brg_protocol.errors import Forbidden, LinkError, Unwelcome
from brg_protocol.transport.topics import Packet

NO_DELAY = [(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)]  # or each phase takes 40 ms more

_TICK = 0.05  # seconds
_KEEPALIVE = 15
_TIMEOUT = 4
_MAX_QUEUED = 2048
_REFUSED = 0x80  # MQTT's answer to a subscription

logging.getLogger("mqtt").addHandler(logging.NullHandler())  # faults surface as LinkError


class Peer(Protocol):
    def subscriptions(self) -> list[str]: ...

    def receive(self, packet: Packet, now: float) -> None: ...

    def poll(self, now: float) -> list[Packet]:
        """Lets time pass, and hands over what is ready to be sent."""


class Link:
    """`stop` lets the peer's last packets out first, which cancelling does not."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.stopped = asyncio.Event()
        self._wake = asyncio.Event()

    def wake(self) -> None:
        """Polls the peer now, and not at the next tick."""
        self._wake.set()

    def stop(self) -> None:
        self.stopped.set()
        self.wake()

    async def pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopped.wait(), seconds)

    async def run(
        self, peer: Peer, client_id: str, on_connect: Callable[[], None] = lambda: None
    ) -> None:
        """One connection, until `stop`. Raises LinkError when it fails; call again to retry."""
        # A reused aiomqtt client reports a dead link as up, so each attempt gets a new one.
        client = Client(
            self.address.host,
            self.address.port,
            username=self.address.username,
            password=self.address.password,
            identifier=client_id,
            clean_session=True,
            keepalive=_KEEPALIVE,
            timeout=_TIMEOUT,
            max_queued_incoming_messages=_MAX_QUEUED,
            socket_options=NO_DELAY,
        )
        try:
            async with client:
                await self._subscribe(client, peer.subscriptions())
                on_connect()
                await self._pump(client, peer)
        except aiomqtt.MqttError as error:
            if not self.stopped.is_set():
                cause = re.sub(r"^\[\w+[ :]-?\d+\] ", "", str(error)).lower()
                kind = Unwelcome if isinstance(error, MqttConnectError) else LinkError
                raise kind(f"cannot reach {self.address} ({cause})") from None
        finally:
            await client.hang_up()

    async def _subscribe(self, client: aiomqtt.Client, wanted: list[str]) -> None:
        codes = await client.subscribe([(topic, 0) for topic in wanted])
        for topic, code in zip(wanted, codes, strict=False):
            if code == _REFUSED:
                raise Forbidden(
                    f"the broker at {self.address} refuses a subscription to {topic}; check its ACL"
                )

    async def _pump(self, client: aiomqtt.Client, peer: Peer) -> None:
        # One task does all the reading: a timeout around each read would lose messages.
        reader = asyncio.create_task(self._read(client, peer))
        reader.add_done_callback(lambda _: self.wake())
        loop = asyncio.get_running_loop()
        try:
            while not reader.done():
                self._wake.clear()
                last_round = self.stopped.is_set()
                for packet in peer.poll(time.monotonic()):
                    await client.publish(packet.topic, packet.payload)
                if last_round:
                    return
                tick = loop.call_later(_TICK, self.wake)
                await self._wake.wait()
                tick.cancel()
            await reader
        finally:
            reader.cancel()
            await asyncio.gather(reader, return_exceptions=True)

    async def _read(self, client: aiomqtt.Client, peer: Peer) -> None:
        async for message in client.messages:
            peer.receive(Packet(message.topic.value, bytes(message.payload)), time.monotonic())
            self.wake()


class Client(aiomqtt.Client):
    """Good for one connection. However that ends, `hang_up` must be awaited to free its socket."""

    _has_hung_up = False

    async def hang_up(self) -> None:
        """aiomqtt keeps its socket and a task when connecting or disconnecting fails."""
        self._has_hung_up = True
        await asyncio.sleep(0)  # a socket that has just opened is watched first
        self._client._sock_close()
        if self._misc_task:
            await asyncio.wait([self._misc_task])
        if self._disconnected.done() and not self._disconnected.cancelled():
            self._disconnected.exception()  # or asyncio would print it as never retrieved

    def _client_connect(self) -> None:
        """Runs in a thread, which goes on dialing after its caller is cancelled."""
        super()._client_connect()
        if self._has_hung_up:
            self._loop.call_soon_threadsafe(self._client._sock_close)

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt's own may watch a socket that has closed since, which ends a loop on Windows."""

        def watch() -> None:
            if client.socket() is sock:
                self._loop.add_writer(sock.fileno(), client.loop_write)

        self._loop.call_soon_threadsafe(watch)
