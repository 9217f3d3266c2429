"""Many seats in one process, each played by Auto, which sit down again after every match."""

import asyncio
import resource
import secrets
from collections import Counter

from brg_auto.auto import Auto
from brg_engine.types.orders import HOLD
from brg_engine.types.views import Phase
from brg_protocol.address import Address
from brg_protocol.client.session import Outage, Session, as_error
from brg_protocol.messages import Hello, Roster, Sit, Start, Update


class Crowd:
    def __init__(
        self, address: Address, server: str, think: float = 0, *, holds: bool = False
    ) -> None:
        """Each seat takes `think` seconds a phase. With `holds` it neither moves nor fires."""
        self.turns = 0  # of all its matches
        self.states: dict[int, str] = {}  # by seat: what it is doing
        self.matches: dict[int, str] = {}  # by seat, while it plays
        self.refusals: Counter[str] = Counter()
        self.outages: Counter[str] = Counter()
        self._address, self._server, self._think, self._holds = address, server, think, holds
        self._tasks: list[asyncio.Task[None]] = []

    def add(self, seats: int) -> None:
        """They all dial at once."""
        for number in range(len(self._tasks), len(self._tasks) + seats):
            self.states[number] = "dialing"
            self._tasks.append(asyncio.create_task(self._play(number)))

    def check(self) -> None:
        for task in self._tasks:
            if task.done():
                task.result()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _play(self, number: int) -> None:
        hello = Hello(f"Bot {number}", secrets.token_bytes(16), bot=True)
        async with Session(self._address, self._server, hello, Sit()) as session:
            while not (error := as_error(news := await session.next())):
                match news:
                    case Outage():
                        self.outages[news.reason] += 1
                    case Roster(begun=False):
                        self.states[number] = "waiting in a lobby"
                    case Start():
                        bot, is_first = Auto(news.briefing), news.briefing.seat == 0
                        self.states[number], self.matches[number] = "playing", news.match
                    case Update() if news.view.result:
                        del self.matches[number]
                        session.sit_again()
                    case Update(view=view):
                        self.turns += is_first and view.phase is Phase.FIRE
                        if view.units:
                            await asyncio.sleep(self._think)
                            session.submit(view, HOLD if self._holds else bot.decide(view))
            self.states[number] = "refused"
            self.refusals[str(error)] += 1


def allow_many_sockets() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 8192), most))
