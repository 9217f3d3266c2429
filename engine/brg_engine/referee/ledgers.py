"""What the referee notes about each unit and shot. As Structs, these are quick to make and copy."""

from itertools import pairwise

from msgspec import Struct

from brg_engine.geometry import Point, distance
from brg_engine.types.events import Cause, Outcome, Stop
from brg_engine.types.units import Facing, Unit


class KnownEnemy(Struct, gc=False):
    """What one team knows about one enemy."""

    tag: str
    at: Point
    lost_on: int | None = None  # the turn in which the team lost sight of it
    dealt: int = 0
    absorbed: int = 0
    wrecked: bool = False
    altitude: int = 0


class Tally(Struct, gc=False):
    """A unit's `Fate` in the making. It runs on through every life of a unit that returns."""

    first: Unit  # as it entered
    cost: int
    whole: int  # its points of armor and internals then
    dealt: int = 0
    taken: int = 0
    kills: int = 0
    shots: int = 0
    hits: int = 0
    losses: int = 0
    lost_on: int | None = None
    cause: Cause | None = None
    killer: str | None = None  # its design's name
    facing: Facing | None = None


class Travel(Struct, gc=False):
    path: list[Point]
    jumps: int
    stop: Stop | None

    def end_at(self, place: Point) -> None:
        """Cuts the path at a place that lies on it."""
        detours = [
            distance(one, place) + distance(place, other) - distance(one, other)
            for one, other in pairwise(self.path)
        ]
        self.path, self.stop = [*self.path[: detours.index(min(detours)) + 1], place], None


class Strike(Struct, gc=False):
    """One shot, from its aim to its outcome."""

    attacker: int
    mount: int
    weapon: str
    origin: Point
    aim: Point
    outcome: Outcome
    target: int | None = None  # None when a mortar round finds empty ground
    facing: Facing | None = None  # the one that it would strike
    airborne: bool = False
    power: int = 0  # the damage of a hit
    called: bool = False  # a strike from a crate, and not a weapon's shot
    damage: int = 0
    fatal: bool = False
    internals: tuple[str, ...] = ()
