"""Which of a machine's IPv4 addresses another machine can reach it by."""

import asyncio
import re
import socket
from ipaddress import IPv4Address, IPv4Interface
from typing import NamedTuple

import ifaddr

# The adapters of containers, virtual machines and VPNs, as Linux, macOS and Windows name them.
_VIRTUAL = re.compile(
    r"^(br-|bridge\d|cni|ham\d|lx[cd]br|podman|ppp|tap|u?tun|vbox|veth|virbr|vmnet|vnic|wg|zt)"
    r"|docker|hamachi|tailscale|tunnel|virtual|vpn|wireguard|zerotier",
    re.IGNORECASE,
)
_MULTICAST_DNS = ("224.0.0.251", 5353)
_MOST_TRIED = 8
_PATIENCE = 0.75  # seconds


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
