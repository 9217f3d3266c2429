"""A door in the test's event loop, and visitors who come to it by asyncssh or by OpenSSH."""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import asyncssh
import psutil
import pyte
import pytest

from battlerange.processes.hosting import VISITORS_CLIENT
from brg_server.core.notices import Listening
from brg_server.ssh.door import open_door
from brg_server.ssh.limits import Limits
from tests.support.live import live_server
from tests.support.processes import PATIENCE, is_alive

needs_openssh = pytest.mark.skipif(not shutil.which("ssh"), reason="OpenSSH is not installed")
WELCOME = "Welcome, "
DOWN, ENTER = "\x1b[B", "\r"


def new_key():
    return asyncssh.generate_private_key("ssh-ed25519")


def openssh_flags(folder, port, key=None):
    """They keep ssh, sftp and scp away from the settings, keys and agent of whoever runs this."""
    options = {
        "Port": port,
        "UserKnownHostsFile": folder / "known_hosts",
        "GlobalKnownHostsFile": "/dev/null",
        "StrictHostKeyChecking": "accept-new",
        "IdentityAgent": "none",
        "IdentitiesOnly": "yes",
        "IdentityFile": "none",
    }
    if key:
        options["IdentityFile"] = path = folder / "identity"
        path.touch(0o600)
        key.write_private_key(path)
    return ["-F", "/dev/null", *(f"-o{name}={value}" for name, value in options.items())]


def clients_of(pid=None):
    children = [child for child in psutil.Process(pid).children() if is_alive(child)]
    return [child for child in children if VISITORS_CLIENT in child.cmdline()]


class Guest(asyncssh.SSHClient):
    def kbdint_auth_requested(self):
        return ""


class Visitor(asyncssh.SSHClientSession):
    """A terminal at the far end of a connection."""

    def __init__(self):
        self.screen = pyte.Screen(80, 24)
        self.output, self.told = b"", ""
        self._stream = pyte.ByteStream(self.screen)
        self._news, self._closed = asyncio.Event(), asyncio.Event()

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def connection_made(self, chan):
        self.channel = chan

    def data_received(self, data, datatype):
        if datatype:
            self.told += data.decode()
        else:
            self.output += data
            self._stream.feed(data)
        self._news.set()

    def connection_lost(self, exc):
        self._closed.set()
        self._news.set()

    def press(self, keys):
        self.channel.write(keys.encode())

    async def wait_until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    assert not self._closed.is_set(), f"{self.told}\n{self.text}"
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            pytest.fail(self.text)

    async def see(self, text):
        await self.wait_until(lambda: text in self.text)

    async def choose(self, label):
        """Steps down a form to this row, and presses Enter."""
        await self.see(label)
        while f"> {label}" not in (before := self.text):
            self.press(DOWN)
            await self.wait_until(lambda: _chosen(self.text) not in ("", _chosen(before)))
        self.press(ENTER)

    async def farewell(self):
        await self.wait_until(self._closed.is_set)
        return self.told


def _chosen(text):
    return "".join(re.findall(r"> (\w+)", text))


@asynccontextmanager
async def by_openssh(folder, port, name="Ada", key=None):
    """A Visitor at the real `ssh`, whose line drops on leaving."""
    process = await asyncio.create_subprocess_exec(
        *("ssh", "-tt", *openssh_flags(folder, port, key), f"{name}@127.0.0.1"),
        env=os.environ | {"TERM": "xterm-256color"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )

    async def read():
        while data := await process.stdout.read(65536):
            visitor.data_received(data, None)
        visitor.connection_lost(None)

    visitor = Visitor()
    visitor.connection_made(process.stdin)
    reading = asyncio.create_task(read())
    try:
        yield visitor
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await asyncio.gather(process.wait(), reading)


@dataclass
class Door:
    port: int
    folder: Path
    log: list | None = None

    def connect(self, name="Ada", key=None, **options):
        usual = {"config": None, "known_hosts": None, "agent_path": None, "gss_host": None}
        usual |= {"client_keys": [key] if key else None, "client_factory": Guest}
        return asyncssh.connect("127.0.0.1", self.port, username=name, **(usual | options))

    async def visit(self, name="Ada", key=None, **options):
        """The connection lasts until the door closes."""
        return await sit_down(await self.connect(name, key), **options)

    async def openssh(self, program, *arguments, key=None):
        """Runs it to its end, and gives its exit status and all that it printed."""
        flags = openssh_flags(self.folder.parent, self.port, key)
        done = await asyncio.to_thread(
            subprocess.run,
            [program, *flags, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        return done.returncode, done.stdout + done.stderr


async def sit_down(connection, **options):
    usual = {"term_type": "xterm-256color", "term_size": (80, 24), "encoding": None}
    _, visitor = await connection.create_session(Visitor, **(usual | options))
    visitor.connection = connection
    closing = asyncio.ensure_future(visitor.channel.wait_closed())
    closing.add_done_callback(lambda _: connection.close())  # as OpenSSH does
    return visitor


@asynccontextmanager
async def door_in(folder, port=0, server=None, **limits):
    """`server` has changes to the settings of the server behind the door."""
    async with live_server(Path(tempfile.mkdtemp(dir=folder)), **server or {}) as live:
        log, data = [], folder / "data"
        place = ("127.0.0.1", port, data, live.address, live.heard(Listening)[0].server)
        async with open_door(*place, VISITORS_CLIENT, log.append, Limits(**limits)) as bound:
            yield Door(bound, data, log)
