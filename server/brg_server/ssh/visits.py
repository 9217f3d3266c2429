"""Who is visiting, and each visit from its admission to its farewell. It knows nothing of SSH."""

import asyncio
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from brg_engine.text import printable
from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_server.ssh.homes import Homes
from brg_server.ssh.limits import Limits
from brg_server.ssh.terminal import Terminal
from brg_server.ssh.ticket import Ticket

_REPLACED = "the same key has connected from another terminal"
_NAMESAKE = (
    "a guest of that name is here already, from your address; "
    "use another name or, if your line has just dropped, try again in a minute"
)
_STARTING = b"Starting Battle Range...\r\n"
_CLOSING = "the server is stopping"
_FAILED = "the game has failed, and the server's log says why"


@dataclass(eq=False)
class Visit:
    name: str
    key: str | None  # a digest of the SSH key that the visitor has proved to hold
    address: str
    kind: str  # of terminal
    size: tuple[int, int]
    show: Callable[[bytes], None]
    terminal: Terminal | None = None  # while the client runs
    ending: str | None = None  # why the visitor is being shown out
    over: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def identity(self) -> str:
        """A guest is known well enough to get their seat back if their line drops."""
        return f"key/{self.key}" if self.key else f"guest/{self.address}/{self.name}"

    def end(self, reason: str) -> None:
        self.ending = self.ending or reason
        if self.terminal:
            self.terminal.stop()

    def resize(self, size: tuple[int, int]) -> None:
        self.size = size
        if self.terminal:
            self.terminal.resize(size)


class Visits:
    def __init__(
        self,
        homes: Homes,
        client: str,
        broker: Address,
        server: str,
        limits: Limits,
        log: Callable[[str], None],
    ) -> None:
        self.limits, self.log = limits, log
        self._homes, self._client, self._broker, self._server = homes, client, broker, server
        self._running: dict[Visit, asyncio.Task[None]] = {}
        self._is_closing = False

    def begin(self, visit: Visit, farewell: Callable[[str | None], None]) -> None:
        """Raises LinkError. `farewell` is told why the visit ended, unless the visitor quit.

        A key has one visit at a time. The later one wins, since the earlier may be on a dead line,
        where its client would go on holding the visitor's seat. A guest has proved nothing, and
        so cannot put another out.
        """
        if self._is_closing:
            raise LinkError(_CLOSING)
        earlier = [other for other in self._running if other.identity == visit.identity]
        if earlier and not visit.key:
            raise LinkError(_NAMESAKE)
        others = [other.address for other in self._running if other not in earlier]
        check_room(others, visit.address, self.limits)
        for other in earlier:
            other.end(_REPLACED)
        self._running[visit] = asyncio.create_task(self._run(visit, earlier, farewell))

    async def close(self) -> None:
        self._is_closing = True
        for visit in self._running:
            visit.end(_CLOSING)
        await asyncio.gather(*self._running.values())

    async def _run(
        self, visit: Visit, earlier: list[Visit], farewell: Callable[[str | None], None]
    ) -> None:
        whose = f"home {visit.key[:8]}" if visit.key else "a guest"  # a "key" is what bans go by
        who = f"{visit.name} ({whose}, {visit.address})"
        self.log(f"SSH: {who} came in")
        failure = None
        try:
            for other in earlier:
                await other.over.wait()
            if not visit.ending:
                failure = await self._play(visit)
        except OSError as error:
            failure = str(error)
        finally:
            del self._running[visit]
            visit.over.set()
            farewell(_FAILED if failure else visit.ending)
        why = f"the client failed: {printable(failure)}" if failure else visit.ending
        self.log(f"SSH: {who} left" + (f": {why}" if why else ""))

    async def _play(self, visit: Visit) -> str | None:
        """Gives the client's last words, if it failed."""
        with self._homes.opened(visit.key, visit.identity) as home:
            if visit.key and not home.is_kept:
                self.log(f"SSH: there is no room for another home, so {visit.name}'s is not kept")
            ticket = Ticket(
                visit.name, str(self._broker), self._server, not visit.key, home.is_kept
            )
            visit.show(_STARTING)
            visit.terminal = Terminal(
                self._client, ticket, home.folder, visit.kind, visit.size, visit.show
            )
            try:
                words = await visit.terminal.ended()
            finally:
                visit.terminal = None
        if words and not words.is_fault:
            visit.end(printable(words.text))
        return words.text if words and words.is_fault else None


def check_room(others: Collection[str], address: str, limits: Limits, each: int = 1) -> None:
    """Raises LinkError. `others` are the addresses of those here, who may count `each` times."""
    if len(others) >= each * limits.visitors:
        raise LinkError(f"the server is full, with {limits.visitors} visitors; try again later")
    if sum(other == address for other in others) >= each * limits.visitors_per_address:
        raise LinkError(
            f"the server takes at most {limits.visitors_per_address} visitors from one address; "
            "close another window, or try again later"
        )
