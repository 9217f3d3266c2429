"""Stores the core's records in SQLite, so that a server picks up where it was stopped."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import msgspec

from brg_engine.errors import InputError
from brg_engine.types.setup import StoredSetup
from brg_server.core.outputs import (
    MatchBegun,
    OrderSealed,
    PhaseResolved,
    Record,
    Sealed,
    StoredMatch,
    TableSaved,
)
from brg_server.damage import Damaged, check_intact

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
_TABLES = ("tables", "setups", "orders", "phases")


class StorageError(Exception):
    """Nothing of the batch was stored. It can be tried again."""


class Journal:
    """Use it from one thread at a time."""

    def __init__(self, path: Path) -> None:
        """Raises InputError. A damaged journal is left exactly as it was."""
        self.path = path
        self._is_damaged = False
        try:
            check_intact(path, FORMAT)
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
        run, encode = self._db.execute, msgspec.json.encode
        match record:
            case TableSaved():
                run("INSERT OR REPLACE INTO tables VALUES (?, ?)", record)
            case MatchBegun(match, setup, seed):
                run(
                    "INSERT OR REPLACE INTO setups VALUES (?, ?, ?)",
                    (match, encode(setup), str(seed)),
                )
            case OrderSealed():
                run(
                    "INSERT OR REPLACE INTO orders VALUES (?, ?, ?, ?)",
                    (*record[:3], encode(record.sealed)),
                )
            case PhaseResolved():
                run("INSERT OR REPLACE INTO phases VALUES (?, ?, ?)", record)
            case _:
                for table in _TABLES:
                    run(f"DELETE FROM {table} WHERE match = ?", record)
