"""Connects a peer that does no I/O of its own to an MQTT broker.

Every use of aiomqtt's and paho's private members is in `Client`, and
tests/protocol/test_aiomqtt.py fails if one of them changes.
"""

import asyncio
import logging
import re
import socket
import time
from collections import deque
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
_FULL_SOCKET = 0.005  # between looks at whether it has room again
_KEEPALIVE = 15
_TIMEOUT = 4
_MAX_QUEUED = 2048
_MOST_AT_ONCE = 1024  # packets read between two polls; more than a server has clients
_LOST = "the connection was lost"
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
        self.worked = 0.0  # seconds, in all, of handling packets and polling the peer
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
            self.wake,
            username=self.address.username,
            password=self.address.password,
            identifier=client_id,
            clean_session=True,
            keepalive=_KEEPALIVE,
            timeout=_TIMEOUT,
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

    async def _pump(self, client: "Client", peer: Peer) -> None:
        loop = asyncio.get_running_loop()
        while True:
            began, arrived = time.monotonic(), client.take()
            self._wake.clear()
            for packet in arrived:
                peer.receive(packet, time.monotonic())
            last_round = self.stopped.is_set()
            client.check_connection()
            await client.send(peer.poll(time.monotonic()))
            self.worked += time.monotonic() - began
            if last_round:
                return
            tick = loop.call_later(_TICK, self.wake)
            await self._wake.wait()
            tick.cancel()


class Client(aiomqtt.Client):
    """Good for one connection. However that ends, `hang_up` must be awaited to free its socket.

    It moves packets in batches. aiomqtt's own `messages` and `publish` take several rounds of the
    event loop for each packet, so the busier the loop, the fewer packets would get through.
    """

    def __init__(self, host: str, port: int, wake: Callable[[], None], **options: Any) -> None:
        """`wake` is called when there is something to `take`, or the connection has ended."""
        super().__init__(host, port, **options)
        self._inbox: deque[Packet] = deque(maxlen=_MAX_QUEUED)
        self._wake = wake
        self._has_hung_up = False
        self._client.on_publish = None  # paho builds two costly records for each call of it
        self._disconnected.add_done_callback(lambda _: wake())

    def take(self) -> list[Packet]:
        """What has arrived, with whatever waits behind it in the socket."""
        count = 0
        while count < len(self._inbox) < _MOST_AT_ONCE:
            count = len(self._inbox)
            try:
                self._client.loop_read()
            except Exception as error:  # paho raises all manner of errors on what is not MQTT
                raise aiomqtt.MqttError(_LOST) from error
        packets = list(self._inbox)
        self._inbox.clear()
        return packets

    def check_connection(self) -> None:
        if self._disconnected.done():
            raise aiomqtt.MqttError(_LOST)

    async def send(self, packets: list[Packet]) -> None:
        """Waits only if the socket is full."""
        for packet in packets:
            self._client.publish(*packet)
            self._client.loop_write()
            deadline = time.monotonic() + _TIMEOUT
            while self._client.want_write():
                self.check_connection()
                if time.monotonic() > deadline:
                    raise aiomqtt.MqttError("Operation timed out")
                await asyncio.sleep(_FULL_SOCKET)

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

    def _on_message(self, client: Any, userdata: Any, message: Any) -> None:
        self._inbox.append(Packet(message.topic, bytes(message.payload)))
        self._wake()

    def _on_socket_register_write(self, client: Any, userdata: Any, sock: Any) -> None:
        """aiomqtt's own may watch a socket that has closed since, which ends a loop on Windows."""

        def watch() -> None:
            if client.socket() is sock and client.want_write():
                self._loop.add_writer(sock.fileno(), client.loop_write)

        self._loop.call_soon_threadsafe(watch)
