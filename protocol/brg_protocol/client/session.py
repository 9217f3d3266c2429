"""A client on a live bus: keeps it connected, and turns its news into a stream."""

import asyncio
import time
from dataclasses import dataclass
from typing import Self

from msgspec.structs import replace

from brg_engine.types.orders import Orders
from brg_engine.types.views import View
from brg_protocol.address import Address
from brg_protocol.client.seat import News, SeatClient
from brg_protocol.commands import Action
from brg_protocol.errors import InputRefused, LinkError, PlaceRefused
from brg_protocol.messages import REMEDIES, Code, Fault, Hello, Refused, Sit
from brg_protocol.transport.link import Link

PATIENCE = 300.0  # seconds without the server before a session gives up
_RETRY = 0.25
_FINAL = (Fault.INVALID, Fault.FULL, Fault.GONE, Fault.REMOVED)


@dataclass(frozen=True)
class Outage:
    """The connection is down and being retried. Any later news means that it is back."""

    reason: str


def as_error(news: News | Outage) -> InputRefused | PlaceRefused | None:
    """The error for a refusal that leaves the client with no place at any table."""
    if not isinstance(news, Refused) or news.fault not in _FINAL:
        return None
    code = news.code or _code_from_release_0_1_0(news.reason)
    remedy = REMEDIES.get(code, "")
    problem = news.reason.removesuffix(f"; {remedy}")
    kind = InputRefused if news.fault is Fault.INVALID else PlaceRefused
    return kind(problem, remedy if problem != news.reason else "", code)


def _code_from_release_0_1_0(reason: str) -> str:
    """Its servers send no code, so their refusal of a password is known by its last word."""
    return Code.PASSWORD if reason.endswith("--password") else ""


class Session:
    """Use it with `async with`, and read `next` until the match is over."""

    def __init__(self, address: Address, server: str, hello: Hello, sit: Sit | None) -> None:
        self.address, self.server, self.hello = address, server, hello
        self._news: asyncio.Queue[News | Outage | Exception] = asyncio.Queue()
        self._peeked: News | None = None
        self._link = Link(address)
        self._client = SeatClient(server, hello, sit, self._tell)
        self._heard = time.monotonic()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._client.leave()
        self._link.stop()
        await self._task

    @property
    def request(self) -> Sit | None:
        """The place that it last asked for, with the choices that it has made there since."""
        return self._client.request

    @property
    def is_browsing(self) -> bool:
        return self.request is None

    async def next(self) -> News | Outage:
        """Raises LinkError once the server is lost for good, or another client has the token."""
        news, self._peeked = self._peeked or await self._news.get(), None
        if isinstance(news, Exception):
            raise news
        return news

    async def answered(self) -> None:
        """Waits for the server's first answer, which `next` still returns. Raises if it is no."""
        news = await self.next()
        while isinstance(news, Refused) and news.fault is Fault.THROTTLED:
            news = await self.next()
        if isinstance(news, Outage):
            raise LinkError(news.reason)
        if error := as_error(news):
            raise error
        self._peeked = news

    def submit(self, view: View, orders: Orders) -> None:
        self._client.submit(view, orders)
        self._link.wake()

    def command(self, action: Action) -> None:
        self._client.command(action)
        self._link.wake()

    def sit(self, request: Sit | None) -> None:
        self._client.sit(request)
        self._link.wake()

    def sit_again(self) -> None:
        """Leaves a finished match for its rematch."""
        roster, request = self._client.roster, self._client.request
        if roster and request:
            fresh = replace(request, match=None, create=False, take_over=False)
            self.sit(replace(fresh, after=roster.match))

    def take_over(self, match: str) -> None:
        """Leaves a lobby, or stops watching, for a bot's seat in a match that has begun."""
        request = self._client.request or Sit()
        self.sit(Sit(blueprints=request.blueprints, match=match, take_over=True))

    def _tell(self, news: News) -> None:
        self._heard = time.monotonic()
        self._news.put_nowait(news)
        if isinstance(news, Refused) and news.ousted:  # even the list of matches is closed to it
            self._news.put_nowait(LinkError(news.reason))
            self._link.stop()

    async def _stay_connected(self) -> None:
        lost_since = self._heard
        while not self._link.stopped.is_set():
            try:
                await self._link.run(self._client, self._client.dialer.client_id)
            except LinkError as error:
                if self._heard >= lost_since:
                    lost_since = time.monotonic()
                if time.monotonic() - lost_since > PATIENCE:
                    self._news.put_nowait(LinkError(f"lost the server: {error}"))
                    return
                self._news.put_nowait(Outage(str(error)))
                self._client.redial()
                await self._link.pause(_RETRY)
            except Exception as error:  # a fault of ours: the reader must not wait for ever
                self._news.put_nowait(error)
                return
