"""What the rules work out about a shot. These never cross the wire."""

from msgspec import Struct

from brg_engine.geometry import Point
from brg_engine.types.rules import Tactic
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
    tactic: Tactic | None = None  # the target's


class Odds(Struct, frozen=True, gc=False):
    """A hit chance in percent, and its terms: accuracy plus aim, less the others."""

    chance: int
    accuracy: int
    falloff: int
    evasion: int
    control: int
    blind: int
    dust: int
    aim: int = 0  # from the attacker's tactic
    dodge: int = 0  # from the target's
    shake: int = 0  # from the attacker's own move
