import socket
from ipaddress import IPv4Interface
from itertools import permutations

import pytest

from brg_protocol.discovery import Interface, candidates, lan_first, reachable


def machine(**adapters):
    return [Interface(name, IPv4Interface(address)) for name, address in adapters.items()]


GUEST = machine(
    docker0="172.17.0.1/16", virbr0="192.168.122.1/24", tun0="10.8.0.3/24", eth0="192.168.1.9/24"
)


@pytest.mark.parametrize(
    ("offered", "best"),
    [
        (["172.17.0.1", "192.168.122.1", "192.168.1.5"], "192.168.1.5"),
        (["10.8.0.2", "192.168.1.5", "10.0.0.1"], "192.168.1.5"),
        (["172.17.0.1", "192.168.7.5"], "192.168.7.5"),
        (["172.17.0.1", "192.168.1.9"], "192.168.1.9"),
    ],
    ids=["bridges that both have", "a vpn", "another subnet", "this very machine"],
)
def test_the_address_that_leads_to_the_host_comes_first_in_any_order(offered, best):
    assert {candidates(list(order), GUEST)[0] for order in permutations(offered)} == {best}


async def test_of_several_likely_addresses_one_that_answers_is_offered():
    with socket.create_server(("127.0.0.1", 0)) as host:
        likelier = machine(eth0="127.0.0.3/31")
        offered = ["127.0.0.2", "127.0.0.1"]
        assert candidates(offered, likelier)[0] == "127.0.0.2"
        assert await reachable(offered, host.getsockname()[1], likelier) == "127.0.0.1"


@pytest.mark.parametrize(
    ("other", "routed"),
    [
        ({"docker0": "172.17.0.1/16"}, None),
        ({"wg0": "10.8.0.3/24"}, "10.8.0.3"),
        ({"office": "100.64.0.7/32"}, "100.64.0.7"),
        ({"bridge100": "192.168.64.1/24"}, None),
        ({"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1/24"}, None),
        ({"lab": "10.1.0.1/24"}, None),
        ({"eth1": "10.1.0.7/24"}, "192.168.1.9"),
        ({"eth1": "169.254.3.3/16"}, None),
    ],
)
def test_an_invitation_names_the_lan_and_not_a_bridge_or_a_vpn(other, routed):
    own = machine(**other, wlan0="192.168.1.9/24")
    assert str(lan_first(own, routed)[0].ip) == "192.168.1.9"
