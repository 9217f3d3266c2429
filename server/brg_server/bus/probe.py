"""Dials the server as a player would, since a broker drops what its ACL forbids without a word."""

import math
import secrets
from contextlib import suppress
from typing import NamedTuple

from brg_protocol.address import Address
from brg_protocol.client.dialer import Dialer
from brg_protocol.errors import Forbidden, LinkError, Unwelcome
from brg_protocol.messages import TOKEN_BYTES, Hello
from brg_protocol.transport import topics
from brg_protocol.transport.link import Link
from brg_protocol.transport.topics import Packet
from brg_server.core.server import Server

_KNOCK_EVERY = 0.25  # seconds
_KNOCKS = 16  # counted and not timed, so that a stalled machine is not taken for a deaf broker


class Obstacle(NamedTuple):
    message: str
    is_certain: bool


async def find_obstacle(server: Server, broker: Address) -> Obstacle | None:
    """What keeps players from the server, if anything does.

    Where they need accounts only the server's own can be tried, and theirs may have other rights.
    """
    try:
        with suppress(Unwelcome):
            problem = await _dial(server, Address(broker.host, broker.port))
            return Obstacle(problem, is_certain=True) if problem else None
        problem = await _dial(server, broker)
    except LinkError as error:
        problem = f"a trial of joining this server failed: {error}"
    return Obstacle(problem, is_certain=False) if problem else None


async def _dial(server: Server, address: Address) -> str | None:
    link = Link(address)
    dialer = Dialer(
        server.id, Hello("Probe", secrets.token_bytes(TOKEN_BYTES), server.settings.password)
    )
    probe = _Probe(link, dialer)
    try:
        await link.run(probe, dialer.client_id)
    except Forbidden as error:
        return f"nobody can hear this server: {error}"
    if probe.is_answered:
        return None
    if dialer.stage == 0:
        problem, topic = "nobody can hear this server", topics.ANNOUNCE
    elif server.gate.has_greeted(dialer.client_id):
        problem, topic = "nobody can hear this server", topics.down(server.id, "+")
    else:
        problem, topic = "this server can hear nobody", topics.up(server.id, "+")
    return f"{problem}: the broker at {address} drops what is sent on {topic}; check its ACL"


class _Probe:
    def __init__(self, link: Link, dialer: Dialer) -> None:
        self.is_answered = False
        self._link = link
        self._dialer = dialer
        self._knocks = 0
        self._due = -math.inf

    def subscriptions(self) -> list[str]:
        return self._dialer.subscriptions()

    def receive(self, packet: Packet, now: float) -> None:
        stage = self._dialer.stage
        self.is_answered |= self._dialer.open(packet) is not None
        if self._dialer.stage != stage:
            self._knocks, self._due = 0, now

    def poll(self, now: float) -> list[Packet]:
        if self.is_answered or self._knocks > _KNOCKS:
            self._link.stop()
        elif now >= self._due:
            self._knocks, self._due = self._knocks + 1, now + _KNOCK_EVERY
            return [self._dialer.knock()]
        return []
