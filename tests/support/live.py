"""The real server on a real broker, in the test's own event loop."""

import asyncio
import secrets
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass, field

import aiomqtt

from brg_auto.agent import play_seat
from brg_auto.registry import find_bot
from brg_lab.screening import screen_for
from brg_maps.catalog import load_blueprint
from brg_protocol.address import Address
from brg_protocol.client.session import Session
from brg_protocol.messages import Hello, Sit
from brg_protocol.transport.topics import new_client_id
from brg_server.bus.broker import embedded_broker
from brg_server.bus.endpoint import Endpoint
from brg_server.core.notices import Listening
from brg_server.shell import serve
from brg_server.storage.gene_pool import NAME, GenePool
from tests.support.bus import new_hello, settings

PATIENCE = 30


async def until(condition, every=0.01):
    """Waits for something that has no event of its own, and returns it."""
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(every)
    return found


async def next_of(session, kind, condition=lambda news: True):
    async with asyncio.timeout(PATIENCE):
        while not (isinstance(news := await session.next(), kind) and condition(news)):
            pass
    return news


@dataclass
class Live:
    privileged: Address
    notices: list = field(default_factory=list)
    bots: list = field(default_factory=list)

    @property
    def address(self):
        return Address("127.0.0.1", self.privileged.port)

    def heard(self, kind):
        return [notice for notice in self.notices if isinstance(notice, kind)]

    async def notice(self, kind):
        return (await until(lambda: self.heard(kind)))[0]

    def session(self, name, team=None, designs=("lancer",), bot=False, browse=False, **request):
        blueprints = tuple(load_blueprint(d) if isinstance(d, str) else d for d in designs)
        sit = None if browse else Sit(team, blueprints, **request)
        hello = new_hello(name, bot=bot, key=b"" if bot else secrets.token_bytes(32))
        return Session(self.address, self.heard(Listening)[0].server, hello, sit)

    def launch(self, address, server, wanted):
        for ticket in wanted.tickets:
            session = Session(
                address, server, Hello("Bot", ticket, bot=True), Sit(match=wanted.match)
            )
            self.seat(session, find_bot(wanted.bot))

    def seat(self, session, maker):
        self.bots.append(asyncio.create_task(play_seat(session, maker)))
        return self.bots[-1]


def mqtt(address, **options):
    options.setdefault("identifier", new_client_id())
    return aiomqtt.Client(
        address.host, address.port, username=address.username, password=address.password, **options
    )


@asynccontextmanager
async def live_server(folder, broker=None, **changes):
    async with nullcontext(broker) if broker else embedded_broker("127.0.0.1", 0) as address:
        live, stop = Live(address), asyncio.Event()
        task = asyncio.create_task(
            serve(
                settings(**changes),
                Endpoint("127.0.0.1", 0, address),
                folder,
                GenePool(folder / NAME, screen_for),
                live.notices.append,
                live.launch,
                stop,
            )
        )
        try:
            await until(lambda: task.done() or live.heard(Listening))
            if task.done():
                task.result()
            yield live
        finally:
            for bot in live.bots:
                bot.cancel()
            await asyncio.gather(*live.bots, return_exceptions=True)
            stop.set()
            await task
