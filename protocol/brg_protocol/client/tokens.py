"""A player's secret, and what is made from it: a key for each server, and a token for each seat.

A process that is started again comes by the same ones.
"""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec import Struct

from brg_engine.errors import InputError
from brg_protocol.messages import MAX_PASSWORD, TOKEN_BYTES
from brg_protocol.storage import home, read_record, set_aside, using_home, write_record

FORMAT = 1
_NAME = "client.json"

# How a server tells a bot that it starts which seats to play, and how to reach the broker.
TICKETS_VARIABLE, BROKER_VARIABLE = "BRG_TICKETS", "BRG_CHILD_BROKER"


class _Secret(Struct):
    format: int
    secret: str


@contextmanager
def held_token(server: str, name: str, role: str) -> Iterator[bytes]:
    """The token for this name and role on this server. Two live processes never share one."""
    secret, locks = _secret(), home() / "locks"
    for number in count():
        digest = hmac.digest(secret, f"{server}/{role}/{number}/{name}".encode(), "sha256")
        lock = FileLock(locks / digest[TOKEN_BYTES:].hex(), blocking=False, thread_local=False)
        with using_home():
            try:
                lock.acquire()
            except Timeout:
                continue
        try:
            yield digest[:TOKEN_BYTES]
        finally:
            lock.release()
        return


def player_key(server: str) -> bytes:
    """Each server gets another, so that no host can pass for a player elsewhere."""
    return hmac.digest(_secret(), f"{server}/key".encode(), "sha256")


def copy_secret(path: Path) -> None:
    write_record(path, _Secret(FORMAT, _secret().decode()), private=True)


def adopt_secret(path: Path) -> Path | None:
    """Makes the secret in this file ours. Returns where the one that it replaces was put."""
    new = read_record(path, _Secret, FORMAT, "export the key again")
    if new is None:
        raise InputError(f"{path}: there is no such file")
    kept = None
    with using_home(), FileLock(home() / "locks" / "client"):
        ours = home() / _NAME
        if ours.exists() and new.secret.encode() not in ours.read_bytes():
            kept = set_aside(ours, "-old")
        write_record(ours, new, private=True)
    return kept


def password_bytes(password: str) -> bytes:
    data = password.encode(errors="surrogateescape")
    if len(data) > MAX_PASSWORD:
        raise InputError(f"a password takes at most {MAX_PASSWORD} bytes; shorten it")
    return data


def _secret() -> bytes:
    path = home() / _NAME
    with using_home(), FileLock(home() / "locks" / "client"):
        stored = read_record(path, _Secret, FORMAT, "delete it to give up your seats")
        if stored is None:
            stored = _Secret(FORMAT, secrets.token_hex(32))
            write_record(path, stored, private=True)
    return stored.secret.encode()


def plant_secret(folder: Path, secret: str) -> None:
    """Gives somebody else's home this secret, unless it has one. Raises OSError."""
    if not (path := folder / _NAME).exists():
        write_record(path, _Secret(FORMAT, secret), private=True)
