"""Connects a peer that does no I/O of its own to an MQTT broker."""

import asyncio
import logging
import re
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

import aiomqtt
from aiomqtt.exceptions import MqttConnectError

from brg_protocol.address import Address
from brg_protocol.errors import Forbidden, LinkError, Unwelcome
from brg_protocol.mqtt import Client
from brg_protocol.topics import Packet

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
