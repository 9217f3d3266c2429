"""The full state of a match, and the working record of the phase being resolved.

These are plain classes, which the compiled build makes several times faster than dataclasses.
"""

from typing import Any, Final, TypeVar

from msgspec.structs import replace

from brg_engine.geometry import Point
from brg_engine.referee.ledgers import KnownEnemy, Strike, Tally, Travel
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.flight import Flight
from brg_engine.rulebook.ground import Ground
from brg_engine.seeds import digest, long_digest
from brg_engine.types.events import Cause, News
from brg_engine.types.orders import Order, Orders
from brg_engine.types.setup import Setup
from brg_engine.types.units import Role, Unit
from brg_engine.types.views import Phase, Result

Part = TypeVar("Part")
Key = int  # a unit's team times SLOTS, plus its deployment slot

SLOTS: Final = 256
_CONTAINERS: Final = (dict, list, set)
_TURRET: Final = Role.TURRET


def key_for(team: int, slot: int) -> Key:
    return team * SLOTS + slot


def points_of(unit: Unit) -> int:
    """Of armor and internals."""
    points = unit.chassis + unit.control + unit.life_support + unit.reactor + unit.battery
    points += sum(unit.armor)
    for mount in unit.mounts:
        points += mount.points
    for hardpoint in unit.hardpoints:
        points += hardpoint.points
    return points


Watchers = dict[int, dict[Key, tuple[str, ...]]]  # by team: enemies, and the ids of who sees each


class Sight:
    """Who sees whom at one moment."""

    def __init__(self, eyes: dict[int, dict[Key, str]], teams: Watchers) -> None:
        self.eyes = eyes  # by team: the id of each unit that was on the field
        self.teams = teams

    def seen_by(self, eye: Key) -> list[Key]:
        name = self.eyes[eye // SLOTS][eye]
        return [key for key, watchers in self.teams[eye // SLOTS].items() if name in watchers]


class Resolution:
    """One phase: the orders going in, and what the stages made of them."""

    def __init__(self, witnessed: Sight) -> None:
        self.orders: dict[Key, Order] = {}
        self.signals: dict[int, Orders] = {}  # by seat: those with a rally, a ping or a withdrawal
        self.before: dict[Key, Unit] = {}  # as they began to move, where there are tactics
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
        # What never changes in a match. Copies share it.
        self.setup = setup
        self.rules = setup.rules
        self.dice = dice  # a number derived from the seed
        self.teams = sorted({seat.team for seat in setup.seats})
        # What is only ever replaced whole. Copies share it until then.
        self.ground = ground  # another when a gate opens
        self.turn = 1
        self.phase = Phase.MOTION
        self.result: Result | None = None
        self.sees = Sight({}, {})
        # Every clear line of sight since the last move. For each stealthy enemy among them, the
        # watchers that are near enough to see through stealth, unless all are.
        self.sightlines: Watchers = {}
        self.stealthy_lines: Watchers = {}
        self.last = Resolution(self.sees)
        # What the stages change in place. Each copy has its own.
        self.units: dict[Key, Unit] = {}  # those on the field, in key order
        self.carried: dict[Key, Unit] = {}  # those aboard something
        self.squads: list[dict[str, Key]] = [{} for _ in setup.seats]
        self.tallies: dict[Key, Tally] = {}
        self.known: dict[int, dict[Key, KnownEnemy]] = {team: {} for team in self.teams}
        self.strength: dict[int, tuple[int, ...]] = dict.fromkeys(self.teams, ())  # by turn
        self.named_targets: dict[int, Key] = {}
        self._parts: dict[type, Any] = {}

    def copy(self) -> "State":
        """Whatever is played on the copy leaves this one as it is."""
        twin = State(self.setup, self.ground, self.dice)
        twin.turn, twin.phase, twin.result = self.turn, self.phase, self.result
        twin.sees, twin.last = self.sees, self.last
        twin.sightlines, twin.stealthy_lines = self.sightlines, self.stealthy_lines
        twin.units, twin.carried = dict(self.units), dict(self.carried)
        twin.strength, twin.named_targets = dict(self.strength), dict(self.named_targets)
        twin.squads = list(map(dict, self.squads))
        twin.tallies = {key: replace(tally) for key, tally in self.tallies.items()}
        for team, enemies in self.known.items():
            twin.known[team] = {key: replace(enemy) for key, enemy in enemies.items()}
        for kind, part in self._parts.items():
            twin._parts[kind] = kind(
                *[_copied(getattr(part, f)) for f in part.__dataclass_fields__]
            )
        return twin

    def of(self, kind: type[Part]) -> Part:
        """A mode's or a feature's own state: a dataclass of frozen values and their containers."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        part: Part = self._parts[kind]
        return part

    def enlist(self, key: Key, unit: Unit) -> None:
        """Puts a unit on the field, for the first time or again."""
        is_last = not self.units or key > max(self.units)
        self.units[key] = unit
        if not is_last:
            self.units = {each: self.units[each] for each in sorted(self.units)}
        self.squads[unit.seat][unit.id] = key
        tally = self.tallies.setdefault(key, Tally(unit, unit.design.cost, points_of(unit)))
        tally.lost_on = tally.cause = tally.killer = tally.facing = None

    def active_seats(self) -> list[int]:
        """The seats that still have a unit to command. A turret takes no orders."""
        units = self.units.values()
        return sorted({unit.seat for unit in units if unit.design.role is not _TURRET})

    def roll(self, sides: int, unit: Key, purpose: str) -> int:
        """A number below `sides` that no other draw in the match can affect."""
        return digest(f"{self.dice}/{self.turn}/{unit}/{purpose}") % sides

    def lot(self, unit: Key, purpose: str) -> int:
        """Breaks a tie between units. The first edition drew none, and let the next key decide."""
        return self.roll(2**32, unit, purpose) if self.ground.fair_ties else 0

    def luck(self, unit: Key) -> bytes:
        """64 random bytes, keyed as a roll is: enough for all of a unit's shots in a turn."""
        return long_digest(f"{self.dice}/{self.turn}/{unit}")


def _copied(value: object) -> object:
    """Containers are copied all the way down. Whatever else they hold is frozen, and is shared."""
    if not isinstance(value, _CONTAINERS):
        return value
    for kind in set(map(type, value.values() if isinstance(value, dict) else value)):
        if issubclass(kind, _CONTAINERS):
            if isinstance(value, dict):
                return {key: _copied(item) for key, item in value.items()}
            return [_copied(item) for item in value]
    return value.copy()
