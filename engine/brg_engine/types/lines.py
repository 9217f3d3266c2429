"""What the rules work out about a shot. These never cross the wire."""

from msgspec import Struct

from brg_engine.geometry import Point
from brg_engine.types.units import Facing


class Line(Struct, frozen=True, gc=False):
    """A line of fire. Where an Aero is concerned, it is the line at the closest pass."""

    origin: Point
    aim: Point
    apart: int
    off_nose: int  # degrees; the least that it was on the way to a closest pass
    facing: Facing | None  # the one struck, if the target's heading is known
    moved: int  # as far as counts toward evasion
    airborne: bool
    in_sight: bool
    dust: int = 0


class Odds(Struct, frozen=True, gc=False):
    """A hit chance in percent, and its terms: accuracy less the others, within limits."""

    chance: int
    accuracy: int
    falloff: int
    evasion: int
    control: int
    blind: int
    dust: int
