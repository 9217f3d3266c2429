"""What a mode adds to a view: the places that matter, and the score."""

from enum import StrEnum

from msgspec import Struct

from brg_engine.types.bounds import Amount, Count, Length, Name, Place, Team


class Kind(StrEnum):
    CRATE = "crate"


class Site(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    at: Place
    radius: Length = 0
    item: Name | None = None  # in a crate


class Score(Struct, frozen=True):
    team: Team
    points: Amount


class Board(Struct, frozen=True, omit_defaults=True):
    turns_left: Count
    sites: tuple[Site, ...] = ()
    scores: tuple[Score, ...] = ()
    lives: Count = 0  # the Gauntlet's players' spare ones
    wave: Count = 0  # the latest to enter
