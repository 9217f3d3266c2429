"""What the referee notes about each unit. As Structs, these are quick to copy."""

from msgspec import Struct

from brg_engine.geometry import Point
from brg_engine.types.events import Cause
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
