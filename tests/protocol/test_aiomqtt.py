"""The MQTT client leans on members that aiomqtt and paho may change without notice."""

import asyncio
import inspect
import socket

import aiomqtt
import pytest

from brg_protocol.transport.link import Client

OVERRIDDEN = {
    "_client_connect": [],
    "_on_message": ["client", "userdata", "message"],
    "_on_socket_register_write": ["client", "userdata", "sock"],
}
ADDED = {"take", "check_connection", "send", "hang_up"}


def test_every_override_is_listed_here():
    methods = {name for name, member in vars(Client).items() if inspect.isfunction(member)}
    assert methods == {"__init__", *ADDED, *OVERRIDDEN}
    assert not ADDED & set(dir(aiomqtt.Client))


@pytest.mark.parametrize("name", OVERRIDDEN)
def test_aiomqtt_still_has_and_uses_what_is_overridden(name):
    assert list(inspect.signature(getattr(aiomqtt.Client, name)).parameters)[1:] == OVERRIDDEN[name]
    assert f"self.{name}" in inspect.getsource(aiomqtt.Client)


async def test_aiomqtt_still_keeps_its_state_where_it_is_read():
    client = aiomqtt.Client("127.0.0.1")
    assert client._loop is asyncio.get_running_loop()
    assert client._misc_task is None
    assert isinstance(client._disconnected, asyncio.Future)


async def test_paho_still_lets_go_of_its_socket_when_told_to():
    paho = aiomqtt.Client("127.0.0.1")._client
    ours, theirs = socket.socketpair()
    with ours, theirs:
        paho._sock = ours
        assert paho.socket() is ours
        paho._sock_close()
        assert (paho.socket(), ours.fileno()) == (None, -1)
