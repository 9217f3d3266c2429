"""What one unit's move is weighed against."""

from dataclasses import dataclass

from brg_auto.tuning import Judgment
from brg_auto.veteran.firepower import Firepower
from brg_auto.veteran.intelligence import Foe
from brg_engine.geometry import Point
from brg_engine.ground import Ground
from brg_engine.types.units import Unit


@dataclass
class Post:
    """A circle that a unit is told to be in."""

    at: Point
    radius: int
    why: str
    urgency: float = 1.0  # times the usual `duty`


@dataclass
class Situation:
    ground: Ground
    unit: Unit
    guns: Firepower
    foes: list[Foe]
    friends: list[Unit]
    judgment: Judgment
    patience: float  # from 1, it falls for as long as the team has not fired
