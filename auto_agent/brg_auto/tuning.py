"""Auto's tunable numbers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    side_angle: int = 60  # degrees off the nose at which a side facing is shown to the enemy
    low_armor: int = 15  # all three front facings below this make a unit unfit
    effective_chance: int = 30  # the least hit chance at which the team target is worth preferring
    jump_window: int = 2  # an unused jump pack is free in this many turns before resupply
    arrival: int = 3  # ranges from a patrol point that count as being there
    field_margin: int = 2  # ranges to stay inside the closing field
    long_range: int = 25  # the battle range from which a unit goes after Aeros
    stall_margin: int = 4  # ranges a turn that the pilot keeps above a stall
    air_caution: float = 0.5  # the damage that the pilot gives up to avoid a point of damage
    air_haste: float = 0.3  # and for each range of speed, against guns that it cannot see
