"""Finds the server behind an address."""

from brg_protocol.address import Address
from brg_protocol.announcement import Announcement, verify
from brg_protocol.errors import Forbidden, InputRefused, LinkError
from brg_protocol.transport import topics
from brg_protocol.transport.link import Link
from brg_protocol.transport.topics import Packet

_PATIENCE = 3.0  # seconds to wait for any answer
_STRAGGLERS = 0.2  # and for more, after the first
_MOST_SERVERS = 64


async def find_server(address: Address, wanted: str | None = None) -> Announcement:
    """The one server on that broker, or the one whose name or id is `wanted`."""
    link = Link(address)
    roll_call = _RollCall(link, wanted)
    try:
        await link.run(roll_call, topics.new_client_id())
    except Forbidden:
        raise
    except LinkError as error:
        raise LinkError(f"{error}; check the address, and that `brg serve` runs there") from None
    heard = list(roll_call.heard.values())
    if not heard:
        raise LinkError(f"{address} is a broker, but no server answers on it; start `brg serve`")
    chosen = [s for s in heard if s.id == wanted] or [s for s in heard if wanted in (None, s.name)]
    if len(chosen) != 1:
        listing = ", ".join(f"{server.id} ({server.name})" for server in heard)
        problem = "several servers answer" if chosen else f"no server is called {wanted!r}"
        raise InputRefused(f"{problem} at {address}", f"pass --server with one of: {listing}")
    server = chosen[0]
    if topics.VERSION not in server.versions:
        spoken = ", ".join(map(str, server.versions))
        raise LinkError(
            f"{server.name} speaks protocol {spoken} and this client speaks {topics.VERSION}; "
            "upgrade the older one"
        )
    return server


class _RollCall:
    def __init__(self, link: Link, wanted: str | None) -> None:
        self.heard: dict[str, Announcement] = {}
        self._link = link
        self._wanted = wanted
        self._until: float | None = None

    def subscriptions(self) -> list[str]:
        return [topics.ANNOUNCE]

    def receive(self, packet: Packet, now: float) -> None:
        if len(self.heard) < _MOST_SERVERS and (server := verify(packet.payload)):
            if not self.heard:
                self._until = now + _STRAGGLERS
            self.heard[server.id] = server

    def poll(self, now: float) -> list[Packet]:
        if self._until is None:
            self._until = now + _PATIENCE
            return [Packet(topics.WHO, b"?")]
        if now >= self._until or self._wanted in self.heard:
            self._link.stop()
        return []
