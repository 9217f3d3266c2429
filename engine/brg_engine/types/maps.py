"""A map as it is stored and sent."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_MAP_SIDE, MAX_TEAMS, MIN_MAP_SIDE, Count, Name, Team


class Terrain(StrEnum):
    OPEN = "."
    ROUGH = ":"
    WOODS = "T"
    WATER = "~"
    ROAD = "="
    BUILDING = "#"


_SIDE = Meta(min_length=MIN_MAP_SIDE, max_length=MAX_MAP_SIDE)
TerrainRow = Annotated[str, _SIDE, Meta(pattern=r"^[.:T~=#]*$")]
HeightRow = Annotated[str, _SIDE, Meta(pattern=r"^[0-9]*$")]


class Start(Struct, frozen=True):
    team: Team
    x: Count
    y: Count


class Map(Struct, frozen=True):
    name: Name
    terrain: Annotated[tuple[TerrainRow, ...], _SIDE]
    height: Annotated[tuple[HeightRow, ...], _SIDE]
    starts: Annotated[tuple[Start, ...], Meta(min_length=2, max_length=MAX_TEAMS)]
    aeros: Count = 0  # in a roster that is dealt at random, every nth unit is an Aero; 0 is none

    def __post_init__(self) -> None:
        width, rows = len(self.terrain[0]), len(self.terrain)
        if len(self.height) != rows or any(len(r) != width for r in self.terrain + self.height):
            raise ValueError("terrain and height must be the same rectangle")
        if any(start.x >= width or start.y >= rows for start in self.starts):
            raise ValueError("a start lies off the map")
