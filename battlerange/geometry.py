"""The referee's geometry for bot authors, who may give any real numbers. They are rounded first."""

from typing import SupportsFloat

from brg_auto.rounding import AnyPlace, whole, whole_place
from brg_engine import geometry
from brg_engine.geometry import Point
from brg_engine.rulebook import gunnery
from brg_engine.types.units import Facing


def distance(a: AnyPlace, b: AnyPlace) -> int:
    return geometry.distance(whole_place(a), whole_place(b))


def bearing(a: AnyPlace, b: AnyPlace) -> int:
    """The heading from `a` to `b`; 0 when they are the same place."""
    return geometry.bearing(whole_place(a), whole_place(b))


def advance(start: AnyPlace, heading: SupportsFloat, length: SupportsFloat) -> Point:
    return geometry.advance(whole_place(start), whole(heading, "heading"), whole(length, "length"))


def facing_struck(at: AnyPlace, heading: SupportsFloat, attacker: AnyPlace) -> Facing:
    """The facing that a unit at `at` shows to an attacker."""
    return gunnery.facing_struck(whole_place(at), whole(heading, "heading"), whole_place(attacker))
