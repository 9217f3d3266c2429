"""Opens a server's SSH port. This module can be imported without asyncssh."""

import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from brg_engine.errors import InputError
from brg_lab.extras import require
from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_server.bus.ports import listen
from brg_server.ssh.limits import Limits

_USUAL_LIMITS = Limits()


@asynccontextmanager
async def open_door(
    bind: str,
    port: int,
    folder: Path,
    broker: Address,
    server: str,
    client: str,
    log: Callable[[str], None],
    limits: Limits = _USUAL_LIMITS,
) -> AsyncIterator[int]:
    """Lets visitors in to play on `server`, and gives the port. Raises InputError or LinkError.

    `folder` is the server's data folder, and `client` is the module that is run for each visitor.
    Leaving ends every visit. If this process is killed instead, each visitor's client ends when it
    finds that its terminal has gone.
    """
    if sys.platform == "win32":
        raise InputError("--ssh needs Linux or macOS; on Windows, run the server in Docker or WSL")
    require("ssh")
    from brg_server.ssh.homes import Homes
    from brg_server.ssh.protocol import accepting, host_key
    from brg_server.ssh.visits import Visits

    folder = folder.absolute() / "ssh"
    with ExitStack() as held:
        listener = held.enter_context(listen(bind, port, "--ssh"))
        port = listener.getsockname()[1]
        try:
            held.enter_context(_owning(folder))
            key = host_key(key_file := folder / "host_key")
            homes = Homes(folder, limits.homes, seed=key_file.read_bytes())
        except OSError as error:
            raise LinkError(f"cannot use {folder} ({error.strerror}); check --data") from None
        visits = Visits(homes, client, broker, server, limits, log)
        async with accepting(listener, key, visits):
            log(f"SSH is open on port {port}, with the host key {key.get_fingerprint()}")
            yield port


@contextmanager
def _owning(folder: Path) -> Iterator[None]:
    """A second door would clear away the homes of this one's guests."""
    folder.mkdir(0o700, parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", blocking=False, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise LinkError(
            f"another server keeps its SSH visitors in {folder}; choose another folder with --data"
        ) from None
    try:
        yield
    finally:
        lock.release()
