"""The full state of a match, and the working record of the phase being resolved.

These are plain classes, which the compiled build makes several times faster than dataclasses.
"""

from typing import Final

from brg_engine.driving import Track
from brg_engine.flight import Flight
from brg_engine.geometry import Point
from brg_engine.ground import Ground
from brg_engine.referee.stakes import Stakes
from brg_engine.seeds import digest, long_digest
from brg_engine.types.events import Cause, News, Outcome, Stop
from brg_engine.types.orders import Order, Orders
from brg_engine.types.setup import Setup
from brg_engine.types.units import Facing, Unit
from brg_engine.types.views import Phase, Result

Key = int  # a unit's team times SLOTS, plus its deployment slot

SLOTS: Final = 256


def key_for(team: int, slot: int) -> Key:
    return team * SLOTS + slot


def points_of(unit: Unit) -> int:
    """Of armor and internals."""
    points = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
    for side in unit.armor:
        points += side
    for mount in unit.mounts:
        points += mount.points
    for hardpoint in unit.hardpoints:
        points += hardpoint.points
    return points


class Lead:
    """What one team knows about one enemy."""

    def __init__(self, tag: str, at: Point) -> None:
        self.tag = tag
        self.at = at
        self.lost_on: int | None = None  # the turn in which the team lost sight of it
        self.dealt = 0
        self.absorbed = 0
        self.wrecked = False
        self.altitude = 0


class Tally:
    """A unit's `Fate` in the making. It runs on through every life of a unit that returns."""

    def __init__(self, unit: Unit) -> None:
        self.first = unit  # as it entered
        self.cost = unit.design.cost
        self.whole = points_of(unit)
        self.dealt = 0
        self.taken = 0
        self.kills = 0
        self.shots = 0
        self.hits = 0
        self.losses = 0
        self.lost_on: int | None = None
        self.cause: Cause | None = None
        self.killer: str | None = None  # its design's name
        self.facing: Facing | None = None


class Travel:
    def __init__(self, path: list[Point], jumps: int, stop: Stop | None) -> None:
        self.path = path
        self.jumps = jumps
        self.stop = stop


class Strike:
    """One shot, from its aim to its outcome."""

    def __init__(
        self, attacker: Key, mount: int, weapon: str, origin: Point, aim: Point, outcome: Outcome
    ) -> None:
        self.attacker = attacker
        self.mount = mount
        self.weapon = weapon
        self.origin = origin
        self.aim = aim
        self.outcome = outcome
        self.target: Key | None = None  # None when a mortar round finds empty ground
        self.facing: Facing | None = None  # the one that it would strike
        self.airborne = False
        self.power = 0  # the damage of what is not a weapon
        self.damage = 0
        self.fatal = False
        self.internals: tuple[str, ...] = ()


class Sight:
    """Who sees whom at one moment."""

    def __init__(self, units: dict[Key, set[Key]], teams: dict[int, set[Key]]) -> None:
        self.units = units
        self.teams = teams


class Resolution:
    """One phase: the orders going in, and what the stages made of them."""

    def __init__(self, witnessed: Sight) -> None:
        self.orders: dict[Key, Order] = {}
        self.signals: dict[int, Orders] = {}  # by seat: those with a rally or a ping
        self.tracks: dict[Key, Track] = {}
        self.flights: dict[Key, Flight] = {}
        self.travels: dict[Key, Travel] = {}
        self.strikes: list[Strike] = []
        self.burns: dict[Key, tuple[str, ...]] = {}
        self.wrecks: dict[Key, Point] = {}
        self.causes: dict[Key, Cause] = {}
        self.repairs: dict[Key, int] = {}
        self.news: list[tuple[int | None, News]] = []  # each for one team, or for all
        self.witnessed = witnessed  # as the shots landed, so it includes the units then destroyed


class State:
    def __init__(self, setup: Setup, ground: Ground, dice: str) -> None:
        self.setup = setup
        self.rules = setup.rules
        self.ground = ground
        self.dice = dice  # a number derived from the seed
        teams = sorted({seat.team for seat in setup.seats})
        self.units: dict[Key, Unit] = {}  # the living, in key order
        self.tallies: dict[Key, Tally] = {}
        self.squads: list[dict[str, Key]] = [{} for _ in setup.seats]
        self.leads: dict[int, dict[Key, Lead]] = {team: {} for team in teams}
        self.strength: dict[int, list[int]] = {team: [] for team in teams}  # by turn
        self.named_targets: dict[int, Key] = {}
        self.sees = Sight({}, {})
        # For each unit, the enemies in its line of sight since the last move, and those of them
        # that are too far to be seen through stealth.
        self.sightlines: dict[Key, set[Key]] = {}
        self.stealthy_lines: dict[Key, set[Key]] = {}
        self.stakes = Stakes()
        self.turn = 1
        self.phase = Phase.MOTION
        self.last = Resolution(self.sees)
        self.result: Result | None = None

    def enlist(self, key: Key, unit: Unit) -> None:
        """Puts a unit on the field, for the first time or again."""
        self.units[key] = unit
        self.units = {each: self.units[each] for each in sorted(self.units)}
        self.squads[unit.seat][unit.id] = key
        tally = self.tallies.setdefault(key, Tally(unit))
        tally.lost_on = tally.cause = tally.killer = tally.facing = None

    def roll(self, sides: int, unit: Key, purpose: str) -> int:
        """A number below `sides` that no other draw in the match can affect."""
        return digest(f"{self.dice}/{self.turn}/{unit}/{purpose}") % sides

    def lot(self, unit: Key, purpose: str) -> int:
        """Breaks a tie between units. The first edition drew none, and let the next key decide."""
        return self.roll(2**32, unit, purpose) if self.ground.fair_ties else 0

    def luck(self, unit: Key) -> bytes:
        """The same, as 64 bytes: enough for all of a unit's shots in a turn."""
        return long_digest(f"{self.dice}/{self.turn}/{unit}")
