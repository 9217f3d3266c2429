"""The line that friends type."""

import socket

from brg_protocol.address import Address


def invitation(address: Address) -> str:
    """A host that stands for every interface is replaced by this machine's address on the LAN."""
    from brg_protocol.discovery import EVERYWHERE, lan_addresses

    if address.host in EVERYWHERE:
        host = next(iter(lan_addresses(address.host)), socket.gethostname())
        address = Address(host, address.port)
    return f"brg join {address}"
