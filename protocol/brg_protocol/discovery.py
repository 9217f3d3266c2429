"""Games on the LAN, by multicast DNS. What is found is a hint: a server's key is the proof."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface
from typing import NamedTuple

import ifaddr
from zeroconf import Error as ZeroconfError
from zeroconf import IPVersion, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_protocol.address import Address

SERVICE = "_battlerange._tcp.local."
EVERYWHERE = ("0.0.0.0", "::", "")

_MOST_GAMES = 64

# The adapters of containers, virtual machines and VPNs, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(br-|bridge\d|cni|ham\d|lx[cd]br|podman|ppp|tap|u?tun|vbox|veth|virbr|vmnet|vnic|wg|zt)"
    r"|docker|hamachi|tailscale|tunnel|virtual|vpn|wireguard|zerotier",
    re.IGNORECASE,
)
_MULTICAST_DNS = ("224.0.0.251", 5353)
_MOST_TRIED = 8
_PATIENCE = 0.75  # seconds


@dataclass(frozen=True)
class LanGame:
    name: str
    server: str
    address: Address


def lan_addresses(bind: str) -> list[str]:
    """The IPv4 addresses on a LAN that a socket bound to `bind` has. Loopback gives none."""
    own = [str(interface.address.ip) for interface in own_interfaces()]
    return own if bind in EVERYWHERE else [address for address in own if address == bind]


def invitation(address: Address) -> str:
    """The line that friends type. A host of 0.0.0.0 becomes this machine's address on the LAN."""
    if address.host in EVERYWHERE:
        own = lan_first(own_interfaces(), routed_address())
        address = Address(str(own[0].ip) if own else socket.gethostname(), address.port)
    return f"brg join {address}"


def invitation_from_container(port: int) -> str:
    """A container cannot learn the address of the machine that it runs on."""
    return f"brg join HOST:{port}, where HOST is the address of the machine that runs the container"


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


class Interface(NamedTuple):
    name: str
    address: IPv4Interface


def own_interfaces() -> list[Interface]:
    """All but loopback."""
    found = (
        Interface(adapter.nice_name, IPv4Interface(f"{ip.ip}/{ip.network_prefix}"))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    )
    return [interface for interface in found if not interface.address.is_loopback]


def routed_address() -> str | None:
    """The address on the default route. Asking for it sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as asker:
        return None if asker.connect_ex(_MULTICAST_DNS) else str(asker.getsockname()[0])


def lan_first(interfaces: list[Interface], routed: str | None = None) -> list[IPv4Interface]:
    """The likeliest to be on the LAN comes first. A VPN often has the default route."""

    def doubts(interface: Interface) -> tuple[bool, ...]:
        name, address = interface
        return (
            address.is_link_local,
            bool(_VIRTUAL.search(name)) or address.network.prefixlen > 30,
            str(address.ip) != routed,
            int(address.ip) == int(address.network.network_address) + 1,  # as a bridge's is
        )

    return [interface.address for interface in sorted(interfaces, key=doubts)]


def candidates(offered: list[str], own: list[Interface]) -> list[str]:
    """A host's addresses, the likeliest first.

    One that this machine has too, such as Docker's, leads back here. That is right only when this
    machine has them all, and so is the host.
    """
    mine = lan_first(own)
    foreign = set(offered) - {str(address.ip) for address in mine}

    def distance(host: str) -> tuple[int, IPv4Address]:
        ip = IPv4Address(host)
        return next((n for n, near in enumerate(mine) if ip in near.network), len(mine)), ip

    return sorted(foreign or offered, key=distance)


async def reachable(offered: list[str], port: int, own: list[Interface]) -> str:
    """The likeliest of a host's addresses that takes a connection, or else just the likeliest."""
    hosts = candidates(offered, own)[:_MOST_TRIED]
    if len(hosts) > 1:
        answers = await asyncio.gather(*(_answers(host, port) for host in hosts))
        hosts = [host for host, answer in zip(hosts, answers, strict=True) if answer] or hosts
    return hosts[0] if hosts else ""


async def _answers(host: str, port: int) -> bool:
    try:
        _, writer = await asyncio.wait_for(asyncio.open_connection(host, port), _PATIENCE)
    except OSError:
        return False
    writer.close()
    return True
