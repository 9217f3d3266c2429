"""Where a server listens, and where its players are told to connect."""

import asyncio
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import NamedTuple

from brg_protocol.address import Address

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


class Endpoint(NamedTuple):
    bind: str
    port: int
    broker: Address | None = None  # None for an embedded one
    advertise: Address | None = None
    contained: bool = False  # so no address that the server can see is one that players reach

    def open(self) -> AbstractAsyncContextManager[Address]:
        """Gives the address by which the server reaches its broker."""
        if self.broker:
            return nullcontext(self.broker)
        from brg_server.bus.broker import embedded_broker

        return embedded_broker(self.bind, self.port)

    def public(self, port: int) -> Address:
        """Where players connect. The host is the bound one, unless the broker is elsewhere."""
        host = self.broker.host if self.broker and self.broker.host not in _LOOPBACK else self.bind
        return self.advertise or Address(host, port)

    async def be_found(self, name: str, server: str, port: int) -> None:
        """Announces the server on the LAN until it is cancelled. Raises OSError."""
        if self.bind not in _LOOPBACK and not self.contained:  # a solo game is spared the import
            from brg_protocol.discovery import LanGame, advertised

            async with advertised(LanGame(name, server, self.public(port)), self.bind):
                await asyncio.Future()
