"""What a server hosts."""

from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property

from brg_engine.errors import InputError, suggest
from brg_engine.ground import ground_for
from brg_engine.modes import MODES
from brg_engine.referee.deployment import places
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_maps.catalog import STOCK, load_map, stock_files
from brg_maps.generator import RANDOM
from brg_protocol.commands import Options

MAX_CONNECTIONS = 512
MAX_MATCHES = 64
MAX_SPECTATORS = 32  # of one match
MAX_BOT_PROCESSES = 32


@dataclass(frozen=True)
class Settings:
    """The match settings are what a new table starts with."""

    rules: Rules
    map: Map | None  # None is a generated one for each match
    budget: int
    name: str = "Battle Range"
    mode: Mode = Mode.ELIMINATION
    difficulty: Difficulty = Difficulty.EASY
    seats: int = 2
    teams: int | None = None  # None is every seat for itself
    units: int = 1  # for each seat
    seed: int | None = None  # None is a new random one for each match
    clock: float = 0  # seconds a phase; 0 is no clock
    reveal: bool = False
    bots: tuple[tuple[int, str], ...] = ()  # the team and the bot, for seats that the server fills
    grace: float = 30  # seconds of silence before a bot takes a seat over; 0 is never
    abandon: float = 600  # seconds with nobody there before a match is cleared; 0 is never
    password: bytes = b""
    fixed: bool = False  # players can neither create matches nor change them
    once: bool = False

    def __post_init__(self) -> None:
        if self.options.teams > MAX_TEAMS:
            raise InputError(f"a match holds at most {MAX_TEAMS} teams; group seats with --teams")
        if (self.teams or 0) > self.seats and self.mode is not Mode.GAUNTLET:
            raise InputError(f"{self.teams} teams need at least as many --seats, not {self.seats}")
        if len(self.bots) >= self.seats or any(
            team > self.options.open_teams for team, _ in self.bots
        ):
            raise InputError("--bots must leave a seat free, and name only teams that there are")
        self.check(self.options)

    @cached_property
    def maps(self) -> dict[str, Map | None]:
        """The maps that a creator may choose, by name. The server's own may take a stock name."""
        stock = {
            STOCK + name if name == self.options.map and found != self.map else name: found
            for name, found in _stock_maps().items()
        }
        return {**stock, RANDOM: None, self.options.map: self.map}

    @cached_property
    def options(self) -> Options:
        # The other modes' stock maps are for two sides.
        teams = max(2, self.teams or (self.seats if self.mode is Mode.ELIMINATION else 2))
        clock = round(self.clock * 1000)
        return Options(
            self.map.name if self.map else RANDOM,
            self.seats,
            teams,
            self.units,
            self.budget,
            clock,
            self.reveal,
            self.mode,
            self.difficulty,
        )

    def check(self, options: Options) -> None:
        """Raises InputError for options that no match could be played under."""
        if options.map not in self.maps:
            raise InputError(f"no such map here; {suggest(options.map, self.maps)}")
        MODES[options.mode].check(self.maps[options.map], options.teams)
        if options.seats < 2 and options.mode is not Mode.GAUNTLET:
            raise InputError("a match needs at least 2 seats, unless it is the Gauntlet")
        if options.seats == MAX_SEATS and options.mode is Mode.GAUNTLET:
            raise InputError(f"the Gauntlet has at most {MAX_SEATS - 1} seats beside the drones'")
        if options.seats * options.units > MAX_UNITS:
            raise InputError(f"a match holds at most {MAX_UNITS} units; use fewer seats or units")
        sizes = Counter(n % options.open_teams + 1 for n in range(options.seats * options.units))
        if chosen := self.maps[options.map]:  # a generated map has room for any match
            places(ground_for(chosen, self.rules), tuple(sizes.items()))


@cache
def _stock_maps() -> dict[str, Map]:
    every = (load_map(STOCK + name) for name in stock_files("map"))
    return {found.name: found for found in every}
