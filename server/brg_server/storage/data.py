"""A server's data folder: its keys, its journal, its history and its replays."""

import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from msgspec import Meta, Struct
from nacl.signing import SigningKey

from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_protocol.address import Address
from brg_protocol.announcement import server_id
from brg_protocol.errors import LinkError
from brg_protocol.replay import SUFFIX, Replay
from brg_protocol.storage import read_record, write_record
from brg_server.core.identity import Sanctions
from brg_server.core.outputs import MatchRecord
from brg_server.storage import history
from brg_server.storage.journal import Journal

FORMAT = 1
JOURNAL, WHEREABOUTS = "journal.sqlite", "address.json"

_ADMIN, _SANCTIONS = "admin.json", "sanctions.json"
_DAY = 86_400


class _Identity(Struct):
    format: int
    signing_key: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]


class AdminPass(Struct):
    """All that `brg admin` needs. It names the server, so that no other is ever told the secret."""

    format: int
    server: Annotated[str, Meta(pattern=r"^[0-9a-f]{16}$")]
    secret: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]


class Whereabouts(Struct):
    """Where the folder's server was last started, as seen from its own machine."""

    format: int
    server: str
    address: str


@dataclass(frozen=True)
class DataFolder:
    path: Path
    key: SigningKey
    journal: Journal
    admin_secret: bytes

    @property
    def history(self) -> history.History:
        return history.History(self.path / history.NAME)

    def read_sanctions(self) -> Sanctions:
        remedy = "restore it, or delete it to lift every ban and mute"
        return read_record(self.path / _SANCTIONS, Sanctions, FORMAT, remedy) or Sanctions()

    def write_sanctions(self, sanctions: Sanctions) -> None:
        write_record(self.path / _SANCTIONS, sanctions)

    def delete_old_replays(self, days: float) -> int:
        """Returns how many there were. A file that the server did not name is left alone."""
        deleted, limit = 0, time.time() - days * _DAY
        for path in self.path.glob(f"replays/{'[0-9]' * 8}-??????-????????{SUFFIX}"):
            with suppress(OSError):
                if path.stat().st_mtime < limit:
                    path.unlink()
                    deleted += 1
        return deleted

    def replay_path(self, name: str) -> Path:
        return self.path.absolute() / "replays" / f"{name}{SUFFIX}"


@contextmanager
def open_data(path: Path) -> Iterator[DataFolder]:
    """One server at a time holds a folder."""
    with ExitStack() as stack:
        try:
            path.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(path / "lock", blocking=False))
            key = load_key(path)
            secret = _admin_secret(path, server_id(bytes(key.verify_key)))
        except Timeout:
            raise LinkError(f"another server is using {path}; choose another --data") from None
        except OSError as error:
            raise InputError(
                f"cannot use {path} ({error.strerror}); choose another --data"
            ) from None
        yield DataFolder(path, key, stack.enter_context(closing(Journal(path / JOURNAL))), secret)


def read_admin_pass(folder: Path) -> AdminPass | None:
    return read_record(folder / _ADMIN, AdminPass, FORMAT, "delete it, and restart the server")


def read_whereabouts(folder: Path) -> Whereabouts | None:
    return read_record(folder / WHEREABOUTS, Whereabouts, FORMAT, "restart the server")


def write_whereabouts(folder: Path, server: str, broker: Address) -> None:
    write_record(folder / WHEREABOUTS, Whereabouts(FORMAT, server, str(broker)))


def _admin_secret(folder: Path, server: str) -> bytes:
    stored = read_admin_pass(folder)
    if stored is None or stored.server != server:
        stored = AdminPass(FORMAT, server, secrets.token_hex(32))
        write_record(folder / _ADMIN, stored, private=True)
    return bytes.fromhex(stored.secret)


def load_key(folder: Path) -> SigningKey:
    """The key by which clients know this server, made at its first start."""
    path = folder / "identity.json"
    identity = read_record(path, _Identity, FORMAT, "restore it, or delete it for a new key")
    if identity is None:
        identity = _Identity(FORMAT, bytes(SigningKey.generate()).hex())
        write_record(path, identity, private=True)
    return SigningKey(bytes.fromhex(identity.signing_key))


def make_replay(record: MatchRecord) -> Replay:
    """A match keeps only its orders while it runs, which spares every phase the cost of this."""
    match = Match(record.setup, record.seed)
    replay = Replay.begin(record.setup, record.seed, match.scene())
    for orders in record.history:
        replay.add(match.record(orders), match.result)
    replay.result = record.result  # a match that was stopped has no phase that ends it
    return replay
