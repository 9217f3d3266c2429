"""A map or a mission as it is being drawn. Unlike one in play, it may be unfinished."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from brg_engine.geometry import Cell
from brg_engine.types.bounds import Count, Name
from brg_engine.types.features import Feature, Objective
from brg_engine.types.maps import Map, Start, Terrain
from brg_maps.mission_file import Enemy, Mission, MissionFile, Placed

UNTITLED = "Untitled"

Grid = tuple[str, ...]

_BLANK = (29, 19)  # all of it shows at 80x24
_INSET = 3  # cells from the edge to a blank map's starts


class Sketch(Struct, frozen=True):
    """Its starts are in order of team, and its features in order of kind, as a file gives them."""

    name: Name
    terrain: Grid
    height: Grid
    starts: tuple[Start, ...] = ()
    aeros: Count = 0
    features: tuple[Feature, ...] = ()
    objectives: tuple[Objective, ...] = ()
    about: str = ""
    terms: MissionFile | None = None  # a mission's own keys; its `map` is left empty

    @property
    def kind(self) -> str:
        return "mission" if self.terms else "map"

    @property
    def title(self) -> str:
        return self.terms.name if self.terms else self.name

    @property
    def map(self) -> Map:
        placed = self.starts, self.aeros, self.features, self.objectives
        return Map(self.name, self.terrain, self.height, *placed)

    @property
    def mission(self) -> Mission:
        assert self.terms
        return Mission(**asdict(replace(self.terms, map=self.map)))

    @property
    def size(self) -> tuple[int, int]:
        return len(self.terrain[0]), len(self.terrain)

    def holds(self, cell: Cell) -> bool:
        return self.nearest(cell) == cell

    def nearest(self, cell: Cell) -> Cell:
        """The cell itself, if it is on the map."""
        width, rows = self.size
        return max(0, min(width - 1, cell[0])), max(0, min(rows - 1, cell[1]))

    def terrain_at(self, cell: Cell) -> Terrain:
        return Terrain(self.terrain[cell[1]][cell[0]])

    def level_at(self, cell: Cell) -> int:
        return int(self.height[cell[1]][cell[0]])

    def with_terms(self, **changes: object) -> "Sketch":
        assert self.terms
        return replace(self, terms=replace(self.terms, **changes))

    def named(self, title: str) -> "Sketch":
        """A mission's map keeps a name that it has of its own."""
        if not self.terms:
            return replace(self, name=title)
        return replace(
            self.with_terms(name=title), name=title if self.name == UNTITLED else self.name
        )


def sketch_of_map(found: Map, about: str = "") -> Sketch:
    placed = found.starts, found.aeros, found.features, found.objectives
    return Sketch(found.name, found.terrain, found.height, *placed, about)


def sketch_of_mission(mission: Mission) -> Sketch:
    terms = replace(MissionFile(**asdict(mission)), map="")
    return replace(sketch_of_map(mission.map), terms=terms)


def blank_map() -> Sketch:
    """Open ground with two starts, so that it can be played at once."""
    width, rows = _BLANK
    starts = Start(1, _INSET, rows // 2), Start(2, width - 1 - _INSET, rows // 2)
    return Sketch(UNTITLED, (Terrain.OPEN * width,) * rows, ("0" * width,) * rows, starts)


def new_mission(ground: Sketch) -> Sketch:
    """One unit against one, at the map's first two starts. Features play no part in a mission."""
    ours, theirs = ground.starts[:2]
    units, enemies = (Placed("lancer", ours.x, ours.y),), (Enemy("gunner", theirs.x, theirs.y),)
    terms = MissionFile(name=UNTITLED, turns=8, par=6, units=units, enemies=enemies, map="")
    return replace(ground, features=(), objectives=(), about="", terms=terms)
