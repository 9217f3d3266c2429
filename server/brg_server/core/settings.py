"""What a server hosts."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.errors import InputError, suggest
from brg_engine.modes import MODES
from brg_engine.referee.deployment import places
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS, THOUSANDTHS
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_engine.types.units import Design
from brg_protocol.abilities import can_play
from brg_protocol.commands import Options

MAX_CONNECTIONS = 512
MAX_SERVER_SEATS = 448  # which leaves connections for those who only look, and for the admin
EMBEDDED_SEATS = 128  # the embedded broker shares the server's one core
MAX_MATCHES = 64
MAX_SPECTATORS = 32  # of one match
MAX_BOT_PROCESSES = 32


class Ruleset(NamedTuple):
    rules: Rules
    designs: tuple[Design, ...]  # the stock ones that it allows


class Catalog(NamedTuple):
    """All that a lobby can choose from, read before the server starts."""

    rulesets: Mapping[str, Ruleset]  # by name, the standard one first
    maps: Mapping[str, Map | None]  # by name; None is a generated one for each match
    mode_maps: Mapping[Mode, Map]  # each mode's stock map
    levels: tuple[str, ...]  # of the bots that a creator may add

    @property
    def standard(self) -> str:
        """The name of the ruleset that every release can play."""
        return next(iter(self.rulesets))

    def rules_for(self, options: Options) -> Rules:
        rules = self.rulesets[options.rules].rules
        limit = options.aero_limit
        return rules if limit is None else replace(rules, aero_limit=limit)

    def designs_within(self, options: Options) -> tuple[Design, ...]:
        designs = self.rulesets[options.rules].designs
        return tuple(design for design in designs if design.cost <= options.budget * THOUSANDTHS)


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
    hosted: bool = False  # from the menu, so whoever asks for any seat means the host's table
    greeting: str = ""
    rotation: tuple[str, ...] = ()  # the maps that new tables take in turn
    ready_check: bool = False  # a table that starts by itself waits until its people are ready
    keep_replays: float = 0  # days; 0 is for ever
    max_seats: int = MAX_SERVER_SEATS  # at all tables together; see `admission`
    is_embedded: bool = False  # the broker runs in the server's own process

    def __post_init__(self) -> None:
        options = self.options
        if options.teams > MAX_TEAMS:
            raise InputError(f"a match holds at most {MAX_TEAMS} teams; group seats with --teams")
        if options.seats > self.max_seats:
            raise InputError(f"--max-seats must be at least one table's --seats, {options.seats}")
        if self.max_seats > MAX_SERVER_SEATS:
            raise InputError(f"--max-seats is at most {MAX_SERVER_SEATS}; run a second server")
        highest = max((bot.team or 0 for bot in self.bots), default=0)
        if len(self.bots) >= options.seats or highest > options.open_teams:
            raise InputError("--bots must leave a seat free, and name only teams that there are")
        for name in self.rotation or (options.map,):
            self.check(replace(options, map=name))

    def options_for(self, matches_played: int) -> Options:
        """Those of a new table."""
        maps = self.rotation or (self.options.map,)
        return replace(self.options, map=maps[matches_played % len(maps)])

    def check(self, options: Options) -> None:
        """Raises InputError for options that no match could be played under."""
        maps, mode = self.catalog.maps, MODES[options.mode]
        if options.map not in maps:
            raise InputError(f"no such map here; {suggest(options.map, maps)}")
        if options.rules not in (rulesets := self.catalog.rulesets):
            raise InputError(f"no such ruleset here; {suggest(options.rules, rulesets)}")
        mode.check(maps[options.map], options.teams)
        if options.seats < 2 and not mode.waves:
            raise InputError("a match needs at least 2 seats, unless it is the Gauntlet")
        if options.seats == MAX_SEATS and mode.waves:
            raise InputError(f"the Gauntlet has at most {MAX_SEATS - 1} seats beside the drones'")
        if options.seats * options.units > MAX_UNITS:
            raise InputError(f"a match holds at most {MAX_UNITS} units; use fewer seats or units")
        sizes = Counter(n % options.open_teams + 1 for n in range(options.seats * options.units))
        if chosen := maps[options.map]:  # a generated map has room for any match
            places(ground_for(chosen, rulesets[options.rules].rules), tuple(sizes.items()))

    def playable(self, options: Options, knows: Collection[str]) -> Options:
        """With their own ruleset, or else the server's, or else the standard one.

        It is the first of these that is on offer, and that a client which `knows` this can play.
        """
        rulesets = self.catalog.rulesets
        names = (n for n in (options.rules, self.options.rules) if n in rulesets)
        known = (name for name in names if can_play(knows, rulesets[name].rules))
        return replace(options, rules=next(known, self.catalog.standard))


def usual_teams(mode: Mode, seats: int) -> int:
    """Every seat for itself, except in the modes whose stock maps are for two sides."""
    return max(2, seats) if MODES[mode].any_map else 2
