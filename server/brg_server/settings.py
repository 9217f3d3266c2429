"""What a server hosts."""

from collections import Counter
from dataclasses import dataclass

from brg_engine.errors import InputError
from brg_engine.ground import ground_for
from brg_engine.referee.deployment import places
from brg_engine.types.bounds import MAX_TEAMS, MAX_UNITS
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode

MAX_CONNECTIONS = 512
MAX_MATCHES = 64


@dataclass(frozen=True)
class Settings:
    rules: Rules
    map: Map
    budget: int
    name: str = "Battle Range"
    mode: Mode = Mode.ELIMINATION
    seats: int = 2
    teams: int | None = None  # None is every seat for itself
    units: int = 1  # for each seat
    seed: int | None = None  # None is a new random one for each match
    clock: float = 0  # seconds a phase; 0 is no clock
    grace: float = 30  # seconds for which a silent seat is still awaited; 0 is for ever
    password: bytes = b""
    once: bool = False

    def __post_init__(self) -> None:
        if self.seats * self.units > MAX_UNITS:
            raise InputError(f"a match holds at most {MAX_UNITS} units; lower --seats or --units")
        if self.team_count > MAX_TEAMS:
            raise InputError(f"a match holds at most {MAX_TEAMS} teams; group seats with --teams")
        if self.team_count > self.seats:
            raise InputError(f"{self.teams} teams need at least as many --seats, not {self.seats}")
        sizes = Counter(seat % self.team_count + 1 for seat in range(self.seats * self.units))
        places(ground_for(self.map, self.rules), tuple(sizes.items()))  # raises if they do not fit

    @property
    def team_count(self) -> int:
        return self.teams or self.seats
