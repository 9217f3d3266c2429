"""One sketch under the user's hand: the cursor, the tool, what is being carried, and undo."""

from collections import deque
from collections.abc import Iterable
from enum import Enum
from math import dist

from msgspec.structs import replace

from brg_engine.geometry import Cell
from brg_engine.modes import MODES
from brg_engine.text import slug
from brg_engine.types.bounds import MAX_TEAMS
from brg_engine.types.features import MAX_OBJECTIVES, OWNED, Kind
from brg_engine.types.maps import Map, Terrain
from brg_engine.types.setup import Mode
from brg_maps.catalog import stock_names
from brg_tui.model.choices import cycle, nudge
from brg_tui.model.editing import things
from brg_tui.model.editing.flaws import likely_mode
from brg_tui.model.editing.mirror import Mirror, mirror_of, mirrors_for
from brg_tui.model.editing.painting import HIGHEST, leveled, margins, painted, patch, stroke
from brg_tui.model.editing.sketch import Sketch
from brg_tui.model.editing.things import Sort, Thing

BRUSHES = (1, 3, 5, 9)  # cells across
MOST_UNDOS = 1000


class Relief(Enum):
    HEIGHT = "height"


Tool = Terrain | Relief | Sort

_PARTS = {Sort.END: Sort.FEATURE, Sort.POST: Sort.ENEMY}  # and the tool that handles each
_MIRRORED = (Sort.START, Sort.FEATURE, Sort.END)


class Easel:
    """All that happens between `press` and `release` is undone as one step."""

    def __init__(self, sketch: Sketch, source: str = "") -> None:
        """`source` names the stock map that it began as, which may be a mode's own."""
        self.sketch = sketch
        own = (name for name, mode in MODES.items() if mode.map == source and mode.waves)
        self.chosen_mode = next(own, None)  # no feature would give these away
        self.chosen_teams = 0
        self.cursor = sketch.size[0] // 2, sketch.size[1] // 2
        self.tool: Tool = Terrain.WOODS
        self.mirror = Mirror.OFF if sketch.terms else mirror_of(sketch)
        self.brush, self.level, self.team, self.kind = 1, 1, 1, Kind.ZONE
        self.objective = 0  # the one that gets the next marker
        self.design = "lancer"
        self.is_drawing = False
        self.carried: dict[Thing, int] = {}  # each with its image of the cursor
        self._first_ground = sketch.terrain, sketch.height
        self._past: deque[Sketch] = deque(maxlen=MOST_UNDOS)
        self._future: list[Sketch] = []
        self._step_began: Sketch | None = None

    @property
    def tools(self) -> list[Tool]:
        of_maps, of_missions = (
            (Sort.START, Sort.FEATURE, Sort.MARKER),
            (Sort.UNIT, Sort.ENEMY, Sort.FLAG),
        )
        return [*Terrain, Relief.HEIGHT, *(of_missions if self.sketch.terms else of_maps)]

    @property
    def mode(self) -> Mode:
        """The one in which a map is checked and tried."""
        return self.chosen_mode or likely_mode(self.sketch)

    @property
    def teams(self) -> int:
        """How many of the starts are tried. Under a mirror of two images, only two are alike."""
        starts = len(self.sketch.starts)
        usual = 2 if len(self._images(self.cursor)) == 2 else starts
        return min(starts, self.chosen_teams or usual)

    @property
    def tried_map(self) -> Map:
        return replace(self.sketch.map, starts=self.sketch.starts[: self.teams])

    @property
    def designs(self) -> list[str]:
        """Those that a mission's unit can have."""
        own = self.sketch.terms.blueprints if self.sketch.terms else ()
        return list(dict.fromkeys([*stock_names("design"), *(slug(each.name) for each in own)]))

    @property
    def paints(self) -> bool:
        return not isinstance(self.tool, Sort)

    @property
    def pointed(self) -> Thing | None:
        """The thing at the cursor. Of several, it is the one that the tool handles, or the top."""
        here = [thing for thing, cell in things.shown(self.sketch).items() if cell == self.cursor]
        return max(reversed(here), key=self.handles, default=None)

    @property
    def covered(self) -> set[Cell]:
        """The cells that a dab of the brush would paint."""
        return self._mirrored(stroke(self.sketch, self.cursor, self.cursor, self.brush))

    def handles(self, thing: Thing) -> bool:
        return _PARTS.get(thing.sort, thing.sort) is self.tool

    def choose(self, tool: Tool) -> None:
        self.release()
        self.tool = tool

    def adjust(self, step: int) -> None:
        """Changes what the tool paints or places."""
        match self.tool:
            case Relief.HEIGHT:
                self.level = nudge(range(HIGHEST + 1), self.level, step)
            case Sort.START:
                self.team = cycle(range(1, MAX_TEAMS + 1), self.team, step)
            case Sort.FEATURE:
                self.kind = cycle(list(Kind), self.kind, step)
            case Sort.MARKER:
                choices = range(min(MAX_OBJECTIVES, len(self.sketch.objectives) + 1))
                self.objective = cycle(choices, self.objective, step)
            case Sort.UNIT | Sort.ENEMY:
                self.design = cycle(self.designs, self.design, step)
            case Terrain():
                self.brush = nudge(BRUSHES, self.brush, step)

    def next_mirror(self) -> None:
        self.release()
        self.mirror = cycle(mirrors_for(self.sketch), self.mirror, 1)

    def point_at(self, cell: Cell) -> None:
        start, self.cursor = self.cursor, self.sketch.nearest(cell)
        if self.is_drawing:
            self._paint(stroke(self.sketch, start, self.cursor, self.brush))
        for thing, image in self.carried.items():
            self._show(things.moved(self.sketch, thing, self._images(self.cursor)[image]))

    def press(self) -> None:
        """Begins a stroke, picks up what the tool handles, or places one. Raises InputError."""
        self.release()
        self._step_began = self.sketch
        if self.paints:
            self.is_drawing = True
            self.point_at(self.cursor)
        elif (thing := self.pointed) and self.handles(thing):
            self.carried = self.twins(thing)
        else:
            self._place()

    def release(self) -> None:
        """Ends the stroke, or puts down what is carried."""
        began, self._step_began = self._step_began, None
        self.is_drawing, self.carried = False, {}
        if began and began != self.sketch:
            self._past.append(began)
            self._future.clear()

    def cancel(self) -> None:
        """Puts what is carried back where it was, or takes it away if it is new."""
        self._show(self._step_began or self.sketch)
        self.release()

    def carry(self, sketch: Sketch, thing: Thing) -> None:
        """Takes this sketch, whose new thing then follows the cursor."""
        self.release()
        self._step_began, self.sketch, self.carried = self.sketch, sketch, {thing: 0}

    def change(self, sketch: Sketch) -> None:
        """As a step of its own."""
        self.release()
        self._step_began = self.sketch
        self._show(sketch)
        self.release()

    def resume(self, draft: Sketch) -> None:
        """As one step from the sketch as it was saved."""
        self.change(draft)
        self.mirror = Mirror.OFF if draft.terms else mirror_of(draft)

    def undo(self) -> bool:
        """Whether there was a step to take back."""
        if self.carried:
            self.cancel()
            return True
        self.release()
        if not self._past:
            return False
        self._future.append(self.sketch)
        self._show(self._past.pop())
        return True

    def redo(self) -> bool:
        self.release()
        if not self._future:
            return False
        self._past.append(self.sketch)
        self._show(self._future.pop())
        return True

    def fill(self) -> None:
        """Paints the whole patch of terrain at the cursor or, with height, the whole terrace."""
        grid = self.sketch.height if self.tool is Relief.HEIGHT else self.sketch.terrain
        self.change(self._painted(patch(grid, self.cursor)))

    def lift(self, step: int) -> None:
        """Raises or lowers the ground under the brush."""
        levels = {cell: self.sketch.level_at(cell) + step for cell in self.covered}
        self.change(leveled(self.sketch, levels))

    def sample(self) -> None:
        """Takes up the terrain at the cursor or, with height, its level."""
        if self.tool is Relief.HEIGHT:
            self.level = self.sketch.level_at(self.cursor)
        else:
            self.choose(self.sketch.terrain_at(self.cursor))

    def remove(self, thing: Thing) -> None:
        sketch, last = self.sketch, None
        for twin in sorted(self.twins(thing), key=lambda twin: -twin.at):
            if twin.at != last:  # a gate may be its own image
                sketch, last = things.removed(sketch, twin), twin.at
        self.change(sketch)

    def twins(self, thing: Thing) -> dict[Thing, int]:
        """The thing, and each of its like that stands at an image of its cell, with that image."""
        found, places = {thing: 0}, things.places(self.sketch)
        if thing.sort in _MIRRORED:
            for image, cell in enumerate(self._images(places[thing])):
                alike = (t for t, at in places.items() if at == cell and self._is_like(t, thing))
                if cell not in map(places.get, found) and (twin := next(alike, None)):
                    found[twin] = image
        return found

    def _is_like(self, one: Thing, other: Thing) -> bool:
        if one.sort is not other.sort or one.sort is Sort.START:
            return one.sort is other.sort
        return self.sketch.features[one.at].kind is self.sketch.features[other.at].kind

    def _place(self) -> None:
        sketch, cell = self.sketch, self.cursor
        images = {at: n for n, at in reversed(list(enumerate(self._images(cell))))}
        match self.tool:
            case Sort.START:
                for at, image in images.items():
                    sketch = things.with_start(sketch, self.mirror.team_at(self.team, image), at)
            case Sort.FEATURE:
                ends, team = {}, self._nearest_team() if self.kind in OWNED else None
                for at, image in sorted(images.items(), key=lambda each: each[1]):
                    owner = team and self.mirror.team_at(team, image)
                    sketch, index = things.with_feature(sketch, self.kind, at, owner)
                    ends[Thing(Sort.END, index)] = image
                self.carried = ends if self.kind in things.TWO_ENDED else {}
            case Sort.MARKER:
                sketch = things.with_marker(sketch, self.objective, cell)
            case Sort.UNIT | Sort.ENEMY:
                sketch = things.with_unit(sketch, self.tool, self.design, cell)
            case Sort.FLAG:
                sketch = things.with_flag(sketch, cell)
        self._show(sketch)

    def _nearest_team(self) -> int:
        starts = sorted(self.sketch.starts, key=lambda start: dist((start.x, start.y), self.cursor))
        return starts[0].team if starts else 1

    def _paint(self, cells: Iterable[Cell]) -> None:
        self._show(self._painted(cells))

    def _painted(self, cells: Iterable[Cell]) -> Sketch:
        if isinstance(self.tool, Terrain):
            return painted(self.sketch, self._mirrored(cells), self.tool)
        return leveled(self.sketch, dict.fromkeys(self._mirrored(cells), self.level))

    def _images(self, cell: Cell) -> list[Cell]:
        return self.mirror.images(cell, self.sketch.size)

    def _mirrored(self, cells: Iterable[Cell]) -> set[Cell]:
        return {image for cell in cells for image in self._images(cell)}

    def _show(self, sketch: Sketch) -> None:
        """It may be of another size, or have fewer objectives."""
        if (sketch.terrain, sketch.height) != self._first_ground:
            sketch = things.with_starts_under_units(sketch)
        (x, y), (left, top) = self.cursor, margins(self.sketch, *sketch.size)
        self.sketch, self.cursor = sketch, sketch.nearest((x + left, y + top))
        self.objective = min(self.objective, len(sketch.objectives))
        if self.mirror not in mirrors_for(sketch):
            self.mirror = Mirror.HALF_TURN
