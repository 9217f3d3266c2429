"""A map as it is stored and sent."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_MAP_SIDE, MAX_TEAMS, MIN_MAP_SIDE, Count, Name, Team
from brg_engine.types.features import MAX_FEATURES, MAX_OBJECTIVES, Feature, Objective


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
    features: Annotated[tuple[Feature, ...], Meta(max_length=MAX_FEATURES)] = ()
    objectives: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()

    def __post_init__(self) -> None:
        width, rows = len(self.terrain[0]), len(self.terrain)
        if len(self.height) != rows or any(len(r) != width for r in self.terrain + self.height):
            raise ValueError("terrain and height must be the same rectangle")
        markers = [marker for objective in self.objectives for marker in objective.markers]
        cells = [(thing.x, thing.y) for thing in self.starts]
        cells += [(marker.x, marker.y) for marker in markers]
        cells += [(max(f.x, f.to_x or 0), max(f.y, f.to_y or 0)) for f in self.features]
        if any(x >= width or y >= rows for x, y in cells):
            raise ValueError("something lies off the map")
