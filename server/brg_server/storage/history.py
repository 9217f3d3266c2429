"""What a server remembers of finished matches: who played each, and everybody's rating."""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from brg_engine.errors import InputError, check_format
from brg_engine.types.views import Stoppage
from brg_protocol.club import PastMatch, PastSeat
from brg_server.core.outputs import MatchRecord

FORMAT = 1
NAME = "history.sqlite"

_SCHEMA = f"""
BEGIN;
CREATE TABLE matches (name TEXT NOT NULL UNIQUE, summary BLOB NOT NULL);
CREATE TABLE accounts (account TEXT PRIMARY KEY, name TEXT NOT NULL, is_bot INT NOT NULL,
                       mu REAL NOT NULL, sigma REAL NOT NULL,
                       games INT NOT NULL, wins INT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Account(NamedTuple):
    id: str
    name: str  # under which it last played
    is_bot: bool
    mu: float = 25  # openskill's estimate of skill, and its doubt
    sigma: float = 25 / 3
    games: int = 0
    wins: int = 0

    @property
    def rating(self) -> int:
        """A skill that the player surely has, scaled so that everyone begins at 1000."""
        return round(1000 + 40 * (self.mu - 3 * self.sigma))


class History:
    """Every method raises InputError. The file is made when the first match ends."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self) -> int:
        """Returns the number of matches."""
        if not self.path.exists():
            return 0
        with self._opened() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("a page cannot be read")
            return int(db.execute("SELECT count(*) FROM matches").fetchone()[0])

    def add(self, record: MatchRecord, ended: int) -> None:
        """A match and its ratings go in together, so filing it again after a crash does nothing."""
        if record.result is None:
            return
        setup, result = record.setup, record.result
        seats = tuple(
            PastSeat(entrant.name, seat.team)
            for entrant, seat in zip(record.entrants, setup.seats, strict=True)
        )
        played = (setup.map.name, setup.mode, setup.rules.name, seats)
        summary = PastMatch(ended, *played, result.winner, result.turns, result.stoppage)
        with self._opened() as db, db:
            row = (record.name, msgspec.json.encode(summary))
            is_new = db.execute("INSERT OR IGNORE INTO matches VALUES (?, ?)", row).rowcount
            if is_new and result.stoppage is not Stoppage.ABORT and not setup.gauntlet:
                accounts = [
                    _account(db, each.account, each.account_name, each.is_bot)
                    for each in record.entrants
                ]
                rated = _rate(accounts, [seat.team for seat in seats], result.winner)
                db.executemany("INSERT OR REPLACE INTO accounts VALUES (?,?,?,?,?,?,?)", rated)

    def accounts(self) -> list[Account]:
        """Best first."""
        if not self.path.exists():
            return []
        with self._opened() as db:
            rows = db.execute("SELECT * FROM accounts").fetchall()
        found = (Account(key, name, bool(is_bot), *rest) for key, name, is_bot, *rest in rows)
        return sorted(found, key=lambda account: (-account.rating, account.name, account.id))

    def latest(self, count: int) -> list[tuple[str, PastMatch]]:
        """Each with the name of its replay."""
        if not self.path.exists():
            return []
        with self._opened() as db:
            rows = db.execute("SELECT * FROM matches ORDER BY rowid DESC LIMIT ?", (count,))
            return [(name, msgspec.json.decode(text, type=PastMatch)) for name, text in rows]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path)) as db:
                db.execute("PRAGMA fullfsync = ON")
                if version := db.execute("PRAGMA user_version").fetchone()[0]:
                    check_format(version, FORMAT, str(self.path))
                else:
                    db.executescript(_SCHEMA)
                yield db
        except sqlite3.OperationalError as error:
            raise InputError(f"cannot use {self.path} ({error})") from None
        except (sqlite3.Error, msgspec.MsgspecError) as error:
            raise InputError(
                f"{self.path} is damaged ({error}); restore it from a backup, "
                "or move it away to begin the standings again"
            ) from None


def _account(db: sqlite3.Connection, account: str, name: str, is_bot: bool) -> Account:
    query = "SELECT mu, sigma, games, wins FROM accounts WHERE account = ?"
    return Account(account, name, is_bot, *(db.execute(query, (account,)).fetchone() or ()))


def _rate(accounts: list[Account], teams: list[int], winner: int | None) -> list[Account]:
    """The accounts of a match's seats after it, each once.

    A seat with no account plays as a newcomer. One who played against themself, as a bot may,
    has a game more and the same rating.
    """
    from openskill.models import PlackettLuce  # which a solo game's start is spared

    model, order = PlackettLuce(), sorted(set(teams))
    seats = list(zip(accounts, teams, strict=True))
    sides = [[account for account, its in seats if its == team] for team in order]
    before = [[model.rating(account.mu, account.sigma) for account in side] for side in sides]
    after = model.rate(before, ranks=[int(team != winner) for team in order])
    sides_played = Counter(key for side in sides for key in {account.id for account in side})
    rated = {}
    for team, side, ratings in zip(order, sides, after, strict=True):
        for account, rating in zip(side, ratings, strict=True):
            new = account._replace(games=account.games + 1)
            if sides_played[account.id] == 1:
                wins = account.wins + (team == winner)
                new = new._replace(mu=rating.mu, sigma=rating.sigma, wins=wins)
            rated[account.id] = new
    return [account for account in rated.values() if account.id]
