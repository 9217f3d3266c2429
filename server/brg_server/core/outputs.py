"""What the core hands to the shell. Records are stored before anything that follows them leaves."""

from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from brg_engine.types.orders import Orders
from brg_engine.types.setup import Setup
from brg_engine.types.views import Result
from brg_protocol.club import Admin, AskStandings, Download
from brg_protocol.messages import Submit
from brg_protocol.transport.topics import Packet


class Sealed(Struct, frozen=True):
    order: Submit
    by_stand_in: bool


class TableSaved(NamedTuple):
    match: str
    table: bytes


class MatchBegun(NamedTuple):
    match: str
    setup: Setup
    seed: int


class OrderSealed(NamedTuple):
    match: str
    step: int  # the phase's number, from 0
    seat: int
    sealed: Sealed


class PhaseResolved(NamedTuple):
    match: str
    step: int
    hash: str


class TableCleared(NamedTuple):
    match: str


Record = TableSaved | MatchBegun | OrderSealed | PhaseResolved | TableCleared


class StoredMatch(NamedTuple):
    """The records of one table, as they come back."""

    match: str
    table: bytes
    begun: MatchBegun | None
    orders: dict[int, dict[int, Sealed]]  # by step, then by seat
    hashes: list[str]


class Notice(Struct, frozen=True, tag_field="event"):
    """Something for the operator to be told. `notices` has the kinds."""


class Entrant(NamedTuple):
    """Who played a seat, and whom it counts for."""

    name: str  # at the table
    account: str  # empty if the seat counts for nobody
    account_name: str
    is_bot: bool


class MatchRecord(NamedTuple):
    """A match that has ended or is being left. All that outlasts it is made from this."""

    match: str
    name: str  # of its replay
    setup: Setup
    seed: int
    history: tuple[dict[int, Orders], ...]
    result: Result | None
    is_abandoned: bool = False  # if not, and it has no result, it resumes at the next start
    entrants: tuple[Entrant, ...] = ()  # by seat

    @property
    def turns(self) -> int:
        return self.result.turns if self.result else (len(self.history) + 1) // 2


class MatchFailed(NamedTuple):
    """A match that has been set aside. Its records stay as they are."""

    match: str
    error: Exception


class BotsWanted(NamedTuple):
    """One process, to play a seat for each ticket."""

    match: str
    bot: str
    tickets: tuple[bytes, ...]


class Asked(NamedTuple):
    """A request that takes the data folder to answer."""

    token: bytes
    key: str
    request: AskStandings | Download | Admin


Report = Notice | MatchRecord | MatchFailed | BotsWanted | Asked


@dataclass
class Batch:
    records: list[Record] = field(default_factory=list)
    packets: list[Packet] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)

    def extend(self, other: "Batch") -> None:
        self.records += other.records
        self.packets += other.packets
        self.reports += other.reports

    def take(self) -> "Batch":
        taken = Batch(self.records, self.packets, self.reports)
        self.records, self.packets, self.reports = [], [], []
        return taken
