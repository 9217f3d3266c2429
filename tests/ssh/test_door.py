"""Opening the door, its limits, and closing it."""

import asyncio
import socket
import subprocess
import sys

import asyncssh
import pytest

from brg_engine.errors import InputError
from brg_protocol.errors import LinkError
from tests.ssh.visitors import clients_of, door_in, new_key
from tests.support.live import until
from tests.support.processes import is_alive


async def test_the_host_key_is_private_and_lasts(tmp_path):
    keys = []
    for _ in range(2):
        async with door_in(tmp_path) as door, door.connect() as connection:
            keys.append(connection.get_server_host_key().get_fingerprint())
    assert keys[0] == keys[1] and keys[0] in door.log[0]
    assert (door.folder / "ssh/host_key").stat().st_mode & 0o077 == 0


async def test_a_door_that_cannot_open_says_why(tmp_path):
    async def opened(port=0):
        async with door_in(tmp_path, port):
            pass

    taken = socket.create_server(("127.0.0.1", 0))
    with taken, pytest.raises(LinkError, match="already in use; choose another with --ssh"):
        await opened(taken.getsockname()[1])
    async with door_in(tmp_path) as door:
        with pytest.raises(LinkError, match="another server keeps its SSH visitors"):
            await opened()
    (key := door.folder / "ssh/host_key").write_text("torn")
    with pytest.raises(InputError, match="host_key: damaged"):
        await opened()
    assert key.read_text() == "torn"


def test_without_asyncssh_the_door_names_the_extra():
    program = """
import asyncio, sys
sys.modules["asyncssh"] = None
from brg_server.ssh.door import open_door
asyncio.run(open_door("127.0.0.1", 0, None, None, "", "", print).__aenter__())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "InputError: this needs asyncssh" in done.stderr
    assert 'pip install ".[ssh]"' in done.stderr


@pytest.mark.parametrize(
    ("limit", "reason"),
    [("visitors", "the server is full"), ("visitors_per_address", "from one address")],
)
async def test_a_full_server_says_so_but_lets_a_key_take_its_own_place(tmp_path, limit, reason):
    async with door_in(tmp_path, **{limit: 1}) as door:
        key = new_key()
        first = await door.visit(key=key)
        assert reason in await (await door.visit("Bo")).farewell()
        await until(clients_of)
        second = await door.visit(key=key)
        assert "the same key has connected" in await first.farewell()
        clients = await until(clients_of)
    assert "the server is stopping" in await second.farewell()
    assert not any(map(is_alive, clients))


async def test_connections_that_start_no_game_are_few_and_brief(tmp_path):
    lost = []

    class Caller(asyncssh.SSHClient):
        def connection_lost(self, exc):
            lost.append(str(exc))

    async with door_in(tmp_path, visitors=1, login_seconds=2) as door:
        for _ in range(3):
            await door.connect(key=new_key(), client_factory=Caller)
        silent, writer = await asyncio.open_connection("127.0.0.1", door.port)
        assert b"not started within 2 seconds" in await silent.read()
        writer.close()
        await until(lambda: len(lost) == 3)
    assert "the server is full" in lost[0]
    assert all("not started within" in reason for reason in lost[1:])


async def test_a_visitor_stays_for_as_long_as_they_press_keys(tmp_path):
    async with door_in(tmp_path, idle_seconds=1.5) as door:
        visitor = await door.visit()
        await until(lambda: visitor.press("x") or b"Welcome" in visitor.output, every=0.05)
        assert "no key was pressed for 1.5 seconds" in await visitor.farewell()
        assert b"\x1b[?1049l" in visitor.output  # the terminal has its own screen back
        assert not clients_of()
