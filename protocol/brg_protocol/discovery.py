"""Games on the LAN, by multicast DNS. What is found is a hint: a server's key is the proof."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from zeroconf import Error as ZeroconfError
from zeroconf import IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_protocol.address import Address
from brg_protocol.interfaces import own_interfaces, reachable

SERVICE = "_battlerange._tcp.local."
EVERYWHERE = ("0.0.0.0", "::", "")

_MOST_GAMES = 64


@dataclass(frozen=True)
class LanGame:
    name: str
    server: str
    address: Address


def lan_addresses(bind: str) -> list[str]:
    """The IPv4 addresses on a LAN that a socket bound to `bind` has. Loopback gives none."""
    own = [str(interface.address.ip) for interface in own_interfaces()]
    return own if bind in EVERYWHERE else [address for address in own if address == bind]


@asynccontextmanager
async def advertised(game: LanGame, bind: str) -> AsyncIterator[None]:
    """Announces a game on the interfaces of `bind`. A host of 0.0.0.0 means their addresses."""
    interfaces, host = lan_addresses(bind), game.address.host
    if not interfaces:
        yield
        return
    info = AsyncServiceInfo(
        SERVICE,
        f"{game.server}.{SERVICE}",
        port=game.address.port,
        properties={"name": game.name} | ({} if host in EVERYWHERE else {"host": host}),
        server=f"brg-{game.server}.local.",
        parsed_addresses=interfaces,
    )
    async with AsyncZeroconf(interfaces, ip_version=IPVersion.V4Only) as zeroconf:
        # The name is a key's fingerprint, so no other server has it, and there is no need to ask.
        await zeroconf.async_register_service(info, cooperating_responders=True)
        yield


@asynccontextmanager
async def browsing(bind: str, changed: Callable[[list[LanGame]], None]) -> AsyncIterator[None]:
    """Calls `changed` with every game known, whenever one comes or goes."""
    interfaces = lan_addresses(bind)
    if not interfaces:
        yield
        return
    games: dict[str, LanGame] = {}
    lookups: dict[str, asyncio.Task[None]] = {}

    async def look_up(service: str) -> None:
        with suppress(ZeroconfError, InputError):
            info = AsyncServiceInfo(SERVICE, service)
            if await info.async_request(client.zeroconf, 3000) and (game := await _game(info)):
                games[service] = game
                changed(list(games.values()))
        del lookups[service]

    def on_change(name: str, state_change: ServiceStateChange, **_: object) -> None:
        if earlier := lookups.pop(name, None):
            earlier.cancel()  # or it could list a game that has gone
        if state_change is ServiceStateChange.Removed:
            games.pop(name, None)
            changed(list(games.values()))
        elif name in games or len(games) + len(lookups) < _MOST_GAMES:
            lookups[name] = asyncio.create_task(look_up(name))

    async with (
        AsyncZeroconf(interfaces, ip_version=IPVersion.V4Only) as client,
        AsyncServiceBrowser(client.zeroconf, SERVICE, handlers=[on_change]),
    ):
        try:
            yield
        finally:
            for task in lookups.values():
                task.cancel()


async def _game(info: AsyncServiceInfo) -> LanGame | None:
    server, properties = info.name.removesuffix(f".{SERVICE}"), info.decoded_properties
    if not (re.fullmatch(r"[0-9a-f]{16}", server) and info.port):
        return None
    offered = info.parsed_addresses(IPVersion.V4Only)
    host = properties.get("host") or await reachable(offered, info.port, own_interfaces())
    if not re.fullmatch(r"[\w.-]{1,253}", host, re.A):
        return None
    return LanGame(
        check_name(properties.get("name") or ""), server, Address.parse(f"{host}:{info.port}")
    )
