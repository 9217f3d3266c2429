"""Opens a server's SSH port. This module can be imported without asyncssh."""

import errno
import os
import socket
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock, Timeout

from battlerange.ssh.limits import Limits
from brg_engine.errors import InputError
from brg_protocol.address import Address
from brg_protocol.errors import LinkError

_USUAL_LIMITS = Limits()


@asynccontextmanager
async def open_door(
    bind: str,
    port: int,
    folder: Path,
    broker: Address,
    server: str,
    log: Callable[[str], None],
    limits: Limits = _USUAL_LIMITS,
) -> AsyncIterator[int]:
    """Lets visitors in to play on `server`, and gives the port. Raises InputError or LinkError.

    `folder` is the server's data folder. Leaving ends every visit. If this process is killed
    instead, each visitor's client ends when it finds that its terminal has gone.
    """
    _check_support()
    from battlerange.ssh.homes import Homes
    from battlerange.ssh.protocol import accepting, host_key
    from battlerange.ssh.visits import Visits

    folder = folder.absolute() / "ssh"
    with ExitStack() as held:
        listener = held.enter_context(_listen(bind, port))
        port = listener.getsockname()[1]
        try:
            held.enter_context(_owning(folder))
            key = host_key(key_file := folder / "host_key")
            homes = Homes(folder, limits.homes, seed=key_file.read_bytes())
        except OSError as error:
            raise LinkError(f"cannot use {folder} ({error.strerror}); check --data") from None
        visits = Visits(homes, broker, server, limits, log)
        async with accepting(listener, key, visits):
            log(f"SSH is open on port {port}, with the host key {key.get_fingerprint()}")
            yield port


def _check_support() -> None:
    if sys.platform == "win32":
        raise InputError("--ssh needs Linux or macOS; on Windows, run the server in Docker or WSL")
    if find_spec("asyncssh") is None:
        raise InputError("--ssh needs asyncssh; install it with pip install 'battlerange[ssh]'")


def _listen(bind: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in bind else socket.AF_INET
    try:
        return socket.create_server((bind, port), family=family)
    except (OSError, TypeError, OverflowError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            raise LinkError(f"port {port} is already in use; choose another with --ssh") from None
        cause = os.strerror(code).lower() if code and code > 0 else "no such address"
        raise LinkError(
            f"cannot listen on {bind}:{port} ({cause}); check --bind and --ssh"
        ) from None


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
