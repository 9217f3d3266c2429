"""Stores the core's records in SQLite, so that a server picks up where it was stopped."""

import shutil
import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from brg_engine.errors import InputError, check_format
from brg_engine.types.setup import StoredSetup
from brg_server.core.outputs import (
    MatchBegun,
    OrderSealed,
    PhaseResolved,
    Record,
    Sealed,
    StoredMatch,
    TableCleared,
    TableSaved,
)

FORMAT = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE tables (match TEXT PRIMARY KEY, members BLOB NOT NULL);
CREATE TABLE setups (match TEXT PRIMARY KEY, setup BLOB NOT NULL, seed TEXT NOT NULL);
CREATE TABLE orders (match TEXT, step INT, seat INT, sealed BLOB NOT NULL,
                     PRIMARY KEY (match, step, seat)) WITHOUT ROWID;
CREATE TABLE phases (match TEXT, step INT, hash TEXT NOT NULL,
                     PRIMARY KEY (match, step)) WITHOUT ROWID;
PRAGMA user_version = {FORMAT};
COMMIT;
"""
# A record's fields are its table's columns.
_TABLES = {
    TableSaved: "tables",
    MatchBegun: "setups",
    OrderSealed: "orders",
    PhaseResolved: "phases",
}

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


class StorageError(Exception):
    """Nothing of the batch was stored. It can be tried again."""


class Damaged(InputError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged ({cause!s:.60}); move it and any -wal and -shm files beside it "
            "to another folder, and start again without its unfinished matches"
        )


class Journal:
    """Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        """Raises InputError. A damaged journal is left exactly as it was."""
        self.path = path
        self._is_damaged = False
        try:
            _check_intact(path)
            path.touch(0o600)  # it holds seeds, tokens and sealed orders
            self._db = sqlite3.connect(path, check_same_thread=False)
            # On macOS a plain sync stops at the drive's cache. Elsewhere these do nothing.
            self._db.execute("PRAGMA fullfsync = ON")
            self._db.execute("PRAGMA checkpoint_fullfsync = ON")
            self._db.execute("PRAGMA journal_mode = WAL")
            self._db.execute("PRAGMA synchronous = FULL")
            if not self._db.execute("PRAGMA user_version").fetchone()[0]:
                self._db.executescript(_SCHEMA)
        except (sqlite3.Error, OSError) as error:
            raise InputError(f"cannot open {path} ({error}); free space, or move it away") from None

    def close(self) -> None:
        if self._is_damaged:
            # The last connection to close folds the log into the file, unless it is read-only.
            uri = f"{self.path.absolute().as_uri()}?mode=ro"
            with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as reader:
                with suppress(sqlite3.Error):
                    reader.execute("PRAGMA user_version")
                self._db.close()
        self._db.close()

    def commit(self, records: Iterable[Record]) -> None:
        """All of them, or none. Raises StorageError, or Damaged if trying again is of no use."""
        try:
            with self._db:
                for record in records:
                    self._write(record)
        except sqlite3.OperationalError as error:
            raise StorageError(str(error)) from None
        except sqlite3.DatabaseError as error:
            self._is_damaged = True
            raise Damaged(self.path, error) from None

    def matches(self) -> list[str]:
        return [match for (match,) in self._db.execute("SELECT match FROM tables ORDER BY match")]

    def load(self, match: str) -> StoredMatch:
        """Raises InputError if the match's records are damaged."""

        def rows(columns: str, table: str, order: str = "match") -> sqlite3.Cursor:
            query = f"SELECT {columns} FROM {table} WHERE match = ? ORDER BY {order}"
            return self._db.execute(query, (match,))

        try:
            (members,) = rows("members", "tables").fetchone()
            begun = None
            for setup, seed in rows("setup, seed", "setups"):
                begun = MatchBegun(match, msgspec.json.decode(setup, type=StoredSetup), int(seed))
            orders: defaultdict[int, dict[int, Sealed]] = defaultdict(dict)
            for step, seat, sealed in rows("step, seat, sealed", "orders"):
                orders[step][seat] = msgspec.json.decode(sealed, type=Sealed)
            hashes = [found for (found,) in rows("hash", "phases", "step")]
        except (sqlite3.Error, msgspec.MsgspecError) as error:
            raise InputError(f"its records are damaged ({error})") from None
        return StoredMatch(match, members, begun, dict(orders), hashes)

    def _write(self, record: Record) -> None:
        if isinstance(record, TableCleared):
            for table in _TABLES.values():
                self._db.execute(f"DELETE FROM {table} WHERE match = ?", record)
            return
        row = [msgspec.json.encode(v) if isinstance(v, msgspec.Struct) else v for v in record]
        if isinstance(record, MatchBegun):
            row[-1] = str(record.seed)  # too large for SQLite's integers
        marks = ", ".join("?" * len(row))
        self._db.execute(f"INSERT OR REPLACE INTO {_TABLES[type(record)]} VALUES ({marks})", row)


def _check_intact(path: Path) -> None:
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
                    check_format(version, FORMAT, str(path))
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
