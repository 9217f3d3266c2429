"""The game's limits, and the bounded field types that enforce them on decoding."""

from typing import Annotated

from msgspec import Meta

from brg_engine.text import NAME_CHARACTERS

MIN_MAP_SIDE = 16
MAX_MAP_SIDE = 256
MAX_TEAMS = 8
MAX_SEATS = 64
MAX_UNITS = 128
MAX_WEAPONS = 9
MAX_HARDPOINTS = 4
MAX_LEGS = 12
MAX_BUDGET = 100_000
MAX_REASON = 120
MAX_ID = 8
MOMENTS = 8  # the straight pieces of an Aero's flight path

THOUSANDTHS = 1000

Count = Annotated[int, Meta(ge=0, le=10_000)]
Positive = Annotated[int, Meta(ge=1, le=10_000)]
Percent = Annotated[int, Meta(ge=0, le=100)]
Amount = Annotated[int, Meta(ge=0, le=10**12)]
# Money or tonnes. Files give these as decimals; everywhere else they are whole thousandths.
Thousandths = Annotated[int, Meta(ge=0, le=10**9, extra={"scale": THOUSANDTHS})]
Team = Annotated[int, Meta(ge=1, le=MAX_TEAMS)]
SeatNumber = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]
Heading = Annotated[int, Meta(ge=0, lt=360)]
Length = Annotated[int, Meta(ge=0, le=2**20)]
Coordinate = Annotated[int, Meta(ge=-(2**20), le=2**20)]
Place = tuple[Coordinate, Coordinate]
Spot = tuple[Coordinate, Coordinate, Length]  # a place and an altitude
Name = Annotated[str, Meta(max_length=NAME_CHARACTERS)]
Id = Annotated[str, Meta(min_length=1, max_length=MAX_ID)]
