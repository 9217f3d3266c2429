"""Finds damage in a journal's files, without changing them."""

import shutil
import sqlite3
import struct
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from brg_engine.errors import InputError
from brg_engine.formats import check_format

# SQLite has no checksum for the last page of a long value. The values are JSON, which has no NUL.
_BLANKS = """
SELECT 1 FROM tables WHERE instr(members, x'00')
UNION SELECT 1 FROM setups WHERE instr(setup, x'00')
UNION SELECT 1 FROM orders WHERE instr(sealed, x'00')
UNION SELECT 1 FROM phases WHERE instr(CAST(hash AS BLOB), x'00')
"""
_PASSING = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)

# The write-ahead log and its index, as in SQLite's file format.
_LOG_HEADER = struct.Struct(">I4xI4x8sII")  # magic, page size, salt, checksum
_FRAME_HEADER = struct.Struct(">4xI8s8x")  # pages after a commit (else 0), salt
_INDEX_HEADER = struct.Struct("=16xI12x8s")  # frames committed, salt
_WORD_PAIRS = {0x377F0682: "<II", 0x377F0683: ">II"}  # by magic


class Damaged(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause!s:.60}); move it and any -wal and -shm files beside it "
            "to another folder, and start again without its unfinished matches"
        )


def check_intact(path: Path, newest: int) -> None:
    """Raises Damaged. It reads a copy, since SQLite rewrites the files that it opens."""
    if not path.exists():
        return
    log, index = _beside(path, "-wal"), _beside(path, "-shm")
    with TemporaryDirectory() as folder:
        copy = shutil.copyfile(path, Path(folder, "journal"))
        Path(f"{copy}-wal").write_bytes(log)
        try:
            with closing(sqlite3.connect(copy)) as db:
                db.execute("PRAGMA synchronous = OFF")
                if version := db.execute("PRAGMA user_version").fetchone()[0]:
                    check_format(version, newest, str(path))
                readable = max(0, db.execute("PRAGMA wal_checkpoint").fetchone()[1])
                if _has_lost_commits(log, index, readable):
                    raise Damaged(path, "part of its -wal file cannot be read")
                if copy.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                    raise Damaged(path, "it is cut short")
                if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise Damaged(path, "a page cannot be read")
                if not version and db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    raise Damaged(path, "it is not a journal")
                if version and db.execute(_BLANKS).fetchone():
                    raise Damaged(path, "a page is blank")
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING:
                raise
            raise Damaged(path, error) from None


def _beside(path: Path, suffix: str) -> bytes:
    file = Path(f"{path}{suffix}")
    return file.read_bytes() if file.exists() else b""


def _has_lost_commits(log: bytes, index: bytes, readable: int) -> bool:
    """SQLite stops at the first bad frame without a word, as if a crash had cut the log there.

    A crash can tear only the last commit, and the index counts a commit only once it is whole.
    """
    counted, index_salt = _INDEX_HEADER.unpack_from(index.ljust(_INDEX_HEADER.size, b"\0"))
    if len(log) <= _LOG_HEADER.size:
        return bool(counted)
    magic, page_size, salt, *checksum = _LOG_HEADER.unpack_from(log)
    if magic not in _WORD_PAIRS or checksum != _checksum(log[:24], _WORD_PAIRS[magic]):
        return True
    size = _FRAME_HEADER.size + page_size
    unread = range(_LOG_HEADER.size + readable * size, len(log) - size + 1, size)
    frames = (_FRAME_HEADER.unpack_from(log, start) for start in unread)
    commits = sum(pages > 0 and frame_salt == salt for pages, frame_salt in frames)
    return commits > 1 or (index_salt == salt and counted > readable)


def _checksum(data: bytes, word_pair: str) -> list[int]:
    first = second = 0
    for one, other in struct.iter_unpack(word_pair, data):
        first = (first + one + second) % 2**32
        second = (second + other + first) % 2**32
    return [first, second]
