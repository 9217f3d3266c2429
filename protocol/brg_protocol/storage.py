"""Where saved data lives, and how it is written."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, TypeVar

import msgspec
from platformdirs import user_data_path

from brg_engine.errors import InputError, check_format
from brg_protocol.errors import LinkError

T = TypeVar("T", bound=msgspec.Struct)


def home() -> Path:
    moved = os.environ.get("BRG_HOME")
    return Path(moved).absolute() if moved else user_data_path("battlerange", appauthor=False)


@contextmanager
def using_home() -> Iterator[None]:
    """Turns a failure of the disk into words that name the folder and a remedy."""
    try:
        yield
    except OSError as error:
        raise LinkError(
            f"cannot write in {home()} ({error.strerror}); make room or allow writing there, "
            "or set BRG_HOME to another folder"
        ) from None


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(data)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Leaves either the old file or the whole new one, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch(0o600 if private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_record(path: Path, kind: type[T], newest: int, remedy: str) -> T | None:
    """A small JSON file with a format number, or None if there is no such file."""
    try:
        data = path.read_bytes()
        table = msgspec.json.decode(data.decode(json.detect_encoding(data)), type=dict[str, object])
        check_format(table.get("format"), newest, str(path))
        return msgspec.convert(table, kind)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise InputError(f"{path}: damaged; {remedy}") from None


def set_aside(path: Path, why: str) -> Path:
    """Renames `a.json` to the first free name like `a{why}-1.json`, and returns that."""
    names = (path.with_stem(f"{path.stem}{why}-{number}") for number in count(1))
    return path.rename(next(name for name in names if not name.exists()))


def write_record(path: Path, record: msgspec.Struct, *, private: bool = False) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(record)), private=private)
