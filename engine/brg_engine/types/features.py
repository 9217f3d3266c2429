"""What a map file can place for the objective modes. Places and radii are in cells."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import Count, Name, Team

MAX_FEATURES = 64
MAX_OBJECTIVES = 12

Radius = Annotated[int, Meta(ge=1, le=16)]


class Kind(StrEnum):
    ZONE = "zone"
    SPAWN = "spawn"
    PANEL = "panel"
    BOMB = "bomb"
    GATE = "gate"
    TURRET = "turret"
    STATUE = "statue"
    HOME = "home"
    ROCKET = "rocket"
    FERRY = "ferry"
    CRATE = "crate"


OWNED = (Kind.HOME, Kind.ROCKET, Kind.FERRY, Kind.TURRET)  # of no use without their team


class Placing(Struct, frozen=True, kw_only=True, omit_defaults=True):
    x: Count
    y: Count
    name: Name = ""
    radius: Radius = 2
    team: Team | None = None  # whose it is at the start
    to_x: Count | None = None  # a gate's other end, or where a ferry drops off
    to_y: Count | None = None
    objective: Count = 0  # a spawn point's: the one during which it works, from 1; 0 is always


class Feature(Placing, frozen=True, kw_only=True, omit_defaults=True):
    kind: Kind


class Marker(Struct, frozen=True):
    x: Count
    y: Count


class Objective(Struct, frozen=True):
    name: Name
    markers: Annotated[tuple[Marker, ...], Meta(min_length=1, max_length=8)]
    opens: Annotated[tuple[Name, ...], Meta(max_length=8)] = ()  # gates, once it is taken
