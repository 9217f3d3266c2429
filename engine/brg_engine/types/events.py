"""What a seat learns about the phase that was just resolved. None means "not known to you"."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import Count, Id, Name, Place, Team
from brg_engine.types.units import Facing


class Stop(StrEnum):
    """Why a unit did not finish its legs."""

    MOBILITY = "mobility"
    BLOCKED = "blocked"
    CONTACT = "contact"
    STALL = "stall"
    AIRSPACE = "airspace"  # turned back at its edge


class Outcome(StrEnum):
    HIT = "hit"
    MISS = "miss"
    INTERCEPTED = "intercepted"


class Cause(StrEnum):
    FIRE = "fire"
    FIELD = "field"
    CRASH = "crash"
    WITHDREW = "withdrew"  # an Aero or a drone that left the field, or a seat that surrendered


class Moved(Struct, frozen=True, gc=False, tag="moved"):
    unit: Id
    path: Annotated[tuple[Place, ...], Meta(min_length=1)]
    jumped: bool
    stop: Stop | None


class Fired(Struct, frozen=True, gc=False, tag="fired", omit_defaults=True):
    attacker: Id | None = None
    weapon: Name | None = None
    origin: Place | None = None
    target: Id | None = None
    aim: Place | None = None
    outcome: Outcome | None = None
    damage: Count = 0
    facing: Facing | None = None
    pierced: bool = False
    internals: tuple[Name, ...] = ()


class Burned(Struct, frozen=True, tag="burned"):
    """Hurt by staying outside the closing field."""

    unit: Id
    damage: Count
    internals: tuple[Name, ...]


class Destroyed(Struct, frozen=True, tag="destroyed"):
    unit: Id
    at: Place
    cause: Cause = Cause.FIRE


class Resupplied(Struct, frozen=True, tag="resupplied"):
    unit: Id
    repaired: Count


class Happening(StrEnum):
    RETURNED = "returned"
    PICKED_UP = "picked-up"
    WAVE = "wave"
    CAPTURED = "captured"
    DELIVERED = "delivered"  # a statue
    OBJECTIVE = "objective"  # one has been taken
    CRATE = "crate"  # one has dropped
    USED = "used"  # an item
    BOARDED = "boarded"
    LOST_ABOARD = "lost-aboard"
    LANDED = "landed"
    FUELED = "fueled"
    COUNTDOWN = "countdown"
    SABOTAGED = "sabotaged"  # a rocket
    SUPPLIED = "supplied"  # a team has taken the supply drop


class News(Struct, frozen=True, tag="news", omit_defaults=True):
    """What a mode's own stages did. `unit` is one of the listener's team."""

    what: Happening
    unit: Id | None = None
    team: Team | None = None
    at: Place | None = None
    name: Name = ""


Event = Moved | Fired | Burned | Destroyed | Resupplied | News
