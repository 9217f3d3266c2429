"""What a server hosts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from brg_engine.errors import InputError, suggest
from brg_engine.modes import MODES
from brg_engine.referee.deployment import places
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS, THOUSANDTHS
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_engine.types.units import Design
from brg_protocol.commands import Options

MAX_CONNECTIONS = 512
MAX_MATCHES = 64
MAX_SPECTATORS = 32  # of one match
MAX_BOT_PROCESSES = 32


class Catalog(NamedTuple):
    """All that a lobby can choose from, read before the server starts."""

    rules: Rules
    maps: Mapping[str, Map | None]  # by name; None is a generated one for each match
    mode_maps: Mapping[Mode, Map]  # each mode's stock map
    designs: tuple[Design, ...]  # the stock ones that the rules allow
    levels: tuple[str, ...]  # of the bots that a creator may add

    def designs_within(self, budget: int) -> tuple[Design, ...]:
        return tuple(design for design in self.designs if design.cost <= budget * THOUSANDTHS)


class HouseBot(NamedTuple):
    """A seat that the server fills."""

    team: int | None
    bot: str
    name: str


@dataclass(frozen=True)
class Settings:
    catalog: Catalog
    options: Options  # that a new table starts with
    name: str = "Battle Range"
    seed: int | None = None  # None is a new random one for each match
    bots: tuple[HouseBot, ...] = ()
    grace: float = 30  # seconds of silence before a bot takes a seat over; 0 is never
    abandon: float = 600  # seconds with nobody there before a match is cleared; 0 is never
    password: bytes = b""
    fixed: bool = False  # players can neither create matches nor change them
    once: bool = False

    def __post_init__(self) -> None:
        options = self.options
        if options.teams > MAX_TEAMS:
            raise InputError(f"a match holds at most {MAX_TEAMS} teams; group seats with --teams")
        highest = max((bot.team or 0 for bot in self.bots), default=0)
        if len(self.bots) >= options.seats or highest > options.open_teams:
            raise InputError("--bots must leave a seat free, and name only teams that there are")
        self.check(options)

    def check(self, options: Options) -> None:
        """Raises InputError for options that no match could be played under."""
        maps, mode = self.catalog.maps, MODES[options.mode]
        if options.map not in maps:
            raise InputError(f"no such map here; {suggest(options.map, maps)}")
        mode.check(maps[options.map], options.teams)
        if options.seats < 2 and not mode.waves:
            raise InputError("a match needs at least 2 seats, unless it is the Gauntlet")
        if options.seats == MAX_SEATS and mode.waves:
            raise InputError(f"the Gauntlet has at most {MAX_SEATS - 1} seats beside the drones'")
        if options.seats * options.units > MAX_UNITS:
            raise InputError(f"a match holds at most {MAX_UNITS} units; use fewer seats or units")
        sizes = Counter(n % options.open_teams + 1 for n in range(options.seats * options.units))
        if chosen := maps[options.map]:  # a generated map has room for any match
            places(ground_for(chosen, self.catalog.rules), tuple(sizes.items()))


def usual_teams(mode: Mode, seats: int) -> int:
    """Every seat for itself, except in the modes whose stock maps are for two sides."""
    return max(2, seats) if MODES[mode].any_map else 2
