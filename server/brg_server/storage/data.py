"""A server's data folder: its signing key, its journal and its replays."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from filelock import FileLock, Timeout
from msgspec import Meta, Struct
from nacl.signing import SigningKey

from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_protocol.errors import LinkError
from brg_protocol.replay import SUFFIX, Replay
from brg_protocol.storage import read_record, write_record
from brg_server.core.outputs import MatchRecord
from brg_server.storage.journal import Journal

FORMAT = 1


class _Identity(Struct):
    format: int
    signing_key: Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]


@dataclass(frozen=True)
class DataFolder:
    path: Path
    key: SigningKey
    journal: Journal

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
        except Timeout:
            raise LinkError(f"another server is using {path}; choose another --data") from None
        except OSError as error:
            raise InputError(
                f"cannot use {path} ({error.strerror}); choose another --data"
            ) from None
        yield DataFolder(path, key, stack.enter_context(closing(Journal(path / "journal.sqlite"))))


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
    return replay
