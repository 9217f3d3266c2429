"""Short visits to a server that take no seat: a glance, the standings, a file, an admin's act."""

import asyncio
import math
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar

from msgspec.structs import replace

from brg_protocol import club
from brg_protocol.address import Address
from brg_protocol.client.dialer import Dialer
from brg_protocol.client.seat import RESEND, SILENCE
from brg_protocol.client.session import as_error
from brg_protocol.errors import LinkError, Malformed
from brg_protocol.messages import TOKEN_BYTES, Down, Fault, Hello, Refused
from brg_protocol.transport.link import Link
from brg_protocol.transport.topics import Packet

R = TypeVar("R", bound=club.Reply)

_PACE = 0.021  # seconds between requests, which keeps a download within the server's rate limit
_TOO_OLD = "that server's release is too old for this; its host can upgrade it"


class Errand:
    """One connection, with one request on its way at a time. Each method raises LinkError."""

    def __init__(self, server: str, hello: Hello, wake: Callable[[], None]) -> None:
        self.dialer, self._wake = Dialer(server, hello), wake
        self._request: club.Request | None = None
        self._replies: asyncio.Queue[Down | Exception] = asyncio.Queue()
        self._due = -math.inf

    async def glance(self) -> club.Glance:
        return await self._ask(club.Peek(), club.Glance, lambda _: True)

    async def standings(self) -> club.Standings:
        whole = page = await self._page(0)
        while len(page.standings) == club.PAGE:
            page = await self._page(len(whole.standings))
            whole = replace(whole, standings=whole.standings + page.standings)
        return whole

    async def download(self, name: str, write: Callable[[bytes], object]) -> None:
        offset, size = 0, 1
        while offset < size:
            began, piece = time.monotonic(), await self._piece(name, offset)
            if not piece.data:
                raise LinkError("the server's file was cut short")
            write(piece.data)
            offset, size = offset + len(piece.data), piece.size
            await asyncio.sleep(began + _PACE - time.monotonic())

    async def admin(self, act: club.Act, subject: str = "") -> club.AdminDone:
        request = club.Admin(secrets.randbits(48), act, subject)
        return await self._ask(
            request, club.AdminDone, lambda done: done.id == request.id and done.ok is not None
        )

    def subscriptions(self) -> list[str]:
        return self.dialer.subscriptions()

    def receive(self, packet: Packet, now: float) -> None:
        stage = self.dialer.stage
        try:
            if message := self.dialer.open(packet):
                self._replies.put_nowait(message)
        except Malformed as error:
            self.fail(LinkError(f"the server sent an unreadable message: {error}"))
        if self.dialer.stage != stage:
            self._due = -math.inf

    def poll(self, now: float) -> list[Packet]:
        if self._request is None or now < self._due:
            return []
        self._due = now + RESEND
        can_send = self.dialer.stage >= (1 if isinstance(self._request, club.Peek) else 2)
        return [self.dialer.seal(self._request) if can_send else self.dialer.knock()]

    def fail(self, error: Exception) -> None:
        self._replies.put_nowait(error)

    async def _page(self, skip: int) -> club.Standings:
        return await self._ask(club.AskStandings(skip), club.Standings, lambda s: s.skip == skip)

    async def _piece(self, name: str, offset: int) -> club.Piece:
        request = club.Download(name, offset)
        return await self._ask(request, club.Piece, lambda p: (p.name, p.offset) == (name, offset))

    async def _ask(self, request: club.Request, kind: type[R], answers: Callable[[R], bool]) -> R:
        self._request, self._due = request, -math.inf
        self._wake()
        try:
            while True:
                reply = await asyncio.wait_for(self._replies.get(), SILENCE)
                if isinstance(reply, kind) and answers(reply):
                    return reply
                if isinstance(reply, Exception):
                    raise reply
                if isinstance(reply, Refused) and reply.fault is not Fault.THROTTLED:
                    if reply.reason.startswith("malformed message"):  # all that 0.1.0 can say
                        raise LinkError(_TOO_OLD)
                    raise as_error(reply) or LinkError(reply.reason)
        except TimeoutError:
            raise LinkError("the server does not answer") from None
        finally:
            self._request = None


@asynccontextmanager
async def errand(
    address: Address, server: str, hello: Hello | None = None
) -> AsyncIterator[Errand]:
    """The hello's token is not used, so an errand can run beside a session of the same player."""
    token, link = secrets.token_bytes(TOKEN_BYTES), Link(address)
    runner = Errand(server, replace(hello or Hello("Visitor", token), token=token), link.wake)

    async def stay_connected() -> None:
        try:
            await link.run(runner, runner.dialer.client_id)
        except LinkError as error:
            runner.fail(error)

    task = asyncio.create_task(stay_connected())
    try:
        yield runner
    finally:
        link.stop()
        await task
