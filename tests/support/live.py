"""The real server on the real embedded broker, in the test's own event loop."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

import aiomqtt

from brg_maps.catalog import load_blueprint
from brg_protocol.address import Address
from brg_protocol.messages import Sit
from brg_protocol.session import Session, new_hello
from brg_server.broker import embedded_broker
from brg_server.shell import Listening, serve
from tests.support.bus import settings

PATIENCE = 30


async def until(condition):
    """Waits for something that has no event of its own, and returns it."""
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


@dataclass
class Live:
    privileged: Address
    notices: list = field(default_factory=list)

    @property
    def address(self):
        return Address("127.0.0.1", self.privileged.port)

    async def notice(self, kind):
        return await until(lambda: next((n for n in self.notices if isinstance(n, kind)), None))

    def session(self, name, team=None, designs=("lancer",), bot=False):
        blueprints = tuple(load_blueprint(d) if isinstance(d, str) else d for d in designs)
        hello = new_hello(name, bot=bot)
        return Session(self.address, self.notices[0].server, hello, Sit(team, blueprints))


def mqtt(address, **options):
    return aiomqtt.Client(
        address.host, address.port, username=address.username, password=address.password, **options
    )


@asynccontextmanager
async def live_server(folder, **changes):
    async with embedded_broker("127.0.0.1", 0) as address:
        live, stop = Live(address), asyncio.Event()

        @asynccontextmanager
        async def broker():
            yield address

        task = asyncio.create_task(
            serve(settings(**changes), broker(), folder, live.notices.append, stop)
        )
        try:
            await live.notice(Listening)
            yield live
        finally:
            stop.set()
            await task
