"""The line that friends type."""

import socket

from brg_protocol.address import Address


def invitation(address: Address) -> str:
    """A host that stands for every interface is replaced by this machine's address on the LAN."""
    from brg_protocol.discovery import EVERYWHERE
    from brg_protocol.interfaces import lan_first, own_interfaces, routed_address

    if address.host in EVERYWHERE:
        own = lan_first(own_interfaces(), routed_address())
        address = Address(str(own[0].ip) if own else socket.gethostname(), address.port)
    return f"brg join {address}"
