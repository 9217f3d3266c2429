"""Where saved data lives, and how it is written."""

import os
import secrets
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    moved = os.environ.get("BRG_HOME")
    return Path(moved).absolute() if moved else user_data_path("battlerange", appauthor=False)


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    """Leaves either the old file or the whole new one, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
