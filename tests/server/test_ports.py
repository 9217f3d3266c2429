import socket

import pytest

from battlerange.interactive import menu
from brg_protocol import discovery
from brg_protocol.errors import LinkError
from brg_server.bus.ports import listen

LAN, EVERY_INTERFACE = "127.0.0.2", "127.0.0.3"


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    """Binding every interface clashes with no single one there. Loopback stands in for each."""
    create = socket.create_server

    def create_server(address, **options):
        host, port = address
        return create((EVERY_INTERFACE if host == "0.0.0.0" else host, port), **options)

    monkeypatch.setattr(socket, "create_server", create_server)
    monkeypatch.setattr(discovery, "lan_addresses", lambda bind: [LAN])


@pytest.mark.parametrize("held", ["127.0.0.1", LAN])
def test_a_port_that_is_held_on_one_interface_is_not_taken_on_all(held, monkeypatch):
    with socket.create_server((held, 0)) as other:
        port = other.getsockname()[1]
        monkeypatch.setattr(menu, "DEFAULT_PORT", port)
        with pytest.raises(LinkError, match=f"port {port} is already in use"):
            listen("0.0.0.0", port)
        assert menu._free_port("0.0.0.0") == 0
    assert menu._free_port("0.0.0.0") == port
