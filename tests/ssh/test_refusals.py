"""A visitor gets the game and nothing else."""

import asyncio
from contextlib import asynccontextmanager

import asyncssh
import pytest

from tests.ssh.visitors import clients_of, door_in, needs_openssh, new_key, sit_down

ONLY_THE_GAME = "offers only the game"


@asynccontextmanager
async def mock_listeners(path):
    """A port and a socket file for forwarding to aim at. Nobody may call either."""
    calls = []
    async with (
        await asyncio.start_server(lambda *_: calls.append("port"), "127.0.0.1", 0) as server,
        await asyncio.start_unix_server(lambda *_: calls.append("file"), path),
    ):
        yield server.sockets[0].getsockname()[1]
    assert calls == []


@needs_openssh
async def test_openssh_is_refused_a_command_files_and_forwarding(tmp_path):
    made, sent, host = tmp_path / "made", tmp_path / "sent", "Ada@127.0.0.1"
    sent.write_text("a file")
    async with door_in(tmp_path) as door, mock_listeners(tmp_path / "s") as port:
        for command in (
            ("ssh", host, "touch", made),
            ("ssh", "-tt", host, "touch", made),
            ("sftp", host),
            ("scp", sent, f"{host}:{made}"),
            ("scp", "-O", sent, f"{host}:{made}"),
            ("ssh", "-W", f"127.0.0.1:{port}", host),
        ):
            status, words = await door.openssh(*command, key=new_key())
            assert status != 0 and ONLY_THE_GAME in words, command
        backward = ("-oExitOnForwardFailure=yes", "-N", "-R", f"127.0.0.1:{port}:127.0.0.1:{port}")
        status, words = await door.openssh("ssh", *backward, host)
        assert status != 0 and "forwarding failed" in words
        status, words = await door.openssh("ssh", host)
        assert status == 1 and "needs a terminal" in words
    assert not made.exists()
    assert not any("came in" in line for line in door.log)


async def test_ports_and_sockets_are_forwarded_in_neither_direction(tmp_path):
    async with (
        door_in(tmp_path) as door,
        mock_listeners(tmp_path / "s") as port,
        door.connect(key=new_key()) as connection,
    ):
        with pytest.raises(asyncssh.ChannelOpenError, match=ONLY_THE_GAME):
            await connection.open_connection("127.0.0.1", port)
        with pytest.raises(asyncssh.ChannelOpenError, match=ONLY_THE_GAME):
            await connection.open_unix_connection(str(tmp_path / "s"))
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_port("127.0.0.1", 0, "127.0.0.1", port)
        with pytest.raises(asyncssh.ChannelListenError):
            await connection.forward_remote_path(str(tmp_path / "r"), str(tmp_path / "s"))
    assert not (tmp_path / "r").exists()


async def test_x11_is_not_forwarded(tmp_path):
    async with door_in(tmp_path) as door, mock_listeners(tmp_path / "s"), door.connect() as line:
        display = {"x11_display": f"{tmp_path / 's'}:0", "x11_auth_path": str(tmp_path / "none")}
        with pytest.raises(asyncssh.ChannelOpenError, match="X11 forwarding request failed"):
            await sit_down(line, x11_forwarding=True, **display)


async def test_a_client_gets_no_agent_and_no_variable_of_either_end(tmp_path, monkeypatch):
    monkeypatch.setenv("BRG_PASSWORD", "the host's secret")
    monkeypatch.setenv("CLOUD_TOKEN", "the host's secret")
    async with door_in(tmp_path) as door, mock_listeners(tmp_path / "s"):
        agent = {"agent_path": str(tmp_path / "s"), "agent_forwarding": True}
        connection = await door.connect(**agent)
        visitor = await sit_down(connection, env={"PYTHONPATH": "theirs", "LANG": "theirs"})
        await visitor.wait_until(lambda: b"\x1b[?1049h" in visitor.output)
        (client,) = clients_of()
        variables = client.environ()
        assert not {"the host's secret", "theirs"} & set(variables.values())
        assert "SSH_AUTH_SOCK" not in variables
        assert [name for name in variables if name.startswith("BRG_")] == ["BRG_HOME"]
        assert variables["BRG_HOME"].startswith(str(door.folder / "ssh"))
        with pytest.raises(asyncssh.ChannelOpenError, match="one game"):
            await sit_down(connection)


@pytest.mark.parametrize(
    ("name", "kind", "reason"),
    [
        ("x" * 25, "xterm", "your name in the game: a name takes at most 24 columns"),
        (" ", "xterm", "your name in the game: a name cannot be empty"),
        ("Ada", "dumb", "try TERM=xterm-256color"),
        ("Ada", "../xterm", "cannot draw on a TERM of '../xterm'"),
        ("Ada", "\x1b[2J", r"cannot draw on a TERM of '\x1b[2J'"),
    ],
)
async def test_a_bad_name_or_terminal_is_told_why(tmp_path, name, kind, reason):
    async with door_in(tmp_path) as door:
        visitor = await door.visit(name, term_type=kind)
        assert reason in await visitor.farewell()
        assert visitor.channel.get_exit_status() == 1
        assert reason in door.log[-1]
