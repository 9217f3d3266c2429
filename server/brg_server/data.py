"""A server's data folder: its signing key and its replays."""

from datetime import datetime
from pathlib import Path

import msgspec
from nacl.signing import SigningKey

from brg_engine.errors import InputError
from brg_engine.formats import check_format
from brg_protocol.replay import SUFFIX, Replay, write_replay
from brg_protocol.storage import write_atomically

FORMAT = 1


def load_key(folder: Path) -> SigningKey:
    """The key by which clients know this server, made at its first start."""
    path = folder / "identity.json"
    try:
        if not path.exists():
            record = {"format": FORMAT, "signing_key": bytes(SigningKey.generate()).hex()}
            write_atomically(path, msgspec.json.encode(record), private=True)
        stored = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
        check_format(stored.get("format"), FORMAT, str(path))
        return SigningKey(bytes.fromhex(str(stored.get("signing_key"))))
    except OSError as error:
        raise InputError(f"cannot use {folder} ({error.strerror}); choose another --data") from None
    except (msgspec.MsgspecError, ValueError):
        raise InputError(f"{path}: damaged; restore it, or delete it for a new key") from None


def save_replay(folder: Path, match_id: str, replay: Replay) -> Path:
    path = folder.absolute() / "replays" / f"{datetime.now():%Y%m%d-%H%M%S}-{match_id}{SUFFIX}"
    write_replay(path, replay)
    return path
