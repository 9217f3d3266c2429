"""The full state of a match, and the working record of the phase being resolved."""

from dataclasses import dataclass, field

from brg_engine.driving import Track
from brg_engine.flight import Flight
from brg_engine.geometry import Point
from brg_engine.ground import Ground
from brg_engine.seeds import digest
from brg_engine.types.events import Outcome, Stop
from brg_engine.types.orders import Order
from brg_engine.types.rules import Rules
from brg_engine.types.units import Facing, Unit
from brg_engine.types.views import Fate, Phase, Result

Key = tuple[int, int]  # a unit's team and deployment slot


@dataclass(slots=True)
class Lead:
    """What one team knows about one enemy."""

    tag: str
    at: Point
    lost_on: int | None = None  # the turn in which the team lost sight of it
    dealt: int = 0
    absorbed: int = 0
    wrecked: bool = False
    altitude: int = 0


@dataclass(slots=True)
class Travel:
    path: list[Point]
    jumps: int
    stop: Stop | None


@dataclass(slots=True)
class Strike:
    """One shot, from its aim to its outcome."""

    attacker: Key
    mount: int
    weapon: str
    origin: Point
    aim: Point
    target: Key | None  # None when a mortar round finds empty ground
    outcome: Outcome
    facing: Facing | None = None  # the one that it would strike
    airborne: bool = False
    damage: int = 0
    internals: tuple[str, ...] = ()


@dataclass(slots=True)
class Resolution:
    """One phase: the orders going in, and what the stages made of them."""

    orders: dict[Key, Order] = field(default_factory=dict)
    tracks: dict[Key, Track] = field(default_factory=dict)
    flights: dict[Key, Flight] = field(default_factory=dict)
    travels: dict[Key, Travel] = field(default_factory=dict)
    strikes: list[Strike] = field(default_factory=list)
    burns: dict[Key, tuple[str, ...]] = field(default_factory=dict)
    wrecks: dict[Key, Point] = field(default_factory=dict)
    repairs: dict[Key, int] = field(default_factory=dict)
    # Who saw whom as the shots landed. Unlike `State.sees`, it includes the units then destroyed.
    witnessed: dict[Key, set[Key]] = field(default_factory=dict)


@dataclass(slots=True)
class State:
    ground: Ground
    rules: Rules
    dice: str  # a number derived from the seed
    units: dict[Key, Unit]  # the living, in key order
    fates: dict[Key, Fate]
    leads: dict[int, dict[Key, Lead]]  # by team
    ground_teams: frozenset[int]  # those that began with a ground unit
    strength: dict[int, list[int]] = field(default_factory=dict)  # by team, then turn
    named_targets: dict[int, Key] = field(default_factory=dict)
    sees: dict[Key, set[Key]] = field(default_factory=dict)
    # For each unit, the enemies in its line of sight since the last move, and those of them that
    # are too far to be seen through stealth.
    sightlines: dict[Key, tuple[set[Key], set[Key]]] = field(default_factory=dict)
    turn: int = 1
    phase: Phase = Phase.MOTION
    last: Resolution = field(default_factory=Resolution)
    result: Result | None = None

    def roll(self, sides: int, unit: Key, purpose: str) -> int:
        """A number below `sides` that no other draw in the match can affect."""
        return digest(f"{self.dice}/{self.turn}/{unit[0]}/{unit[1]}/{purpose}") % sides
