"""Changes to the ground: strokes, fills and the map's size."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import hypot

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import Cell
from brg_engine.types.bounds import MAX_MAP_SIDE, MIN_MAP_SIDE
from brg_engine.types.maps import Terrain
from brg_tui.model.editing.sketch import Grid, Sketch
from brg_tui.model.editing.things import moved, places

HIGHEST = 9


def painted(sketch: Sketch, cells: Iterable[Cell], terrain: Terrain) -> Sketch:
    return replace(sketch, terrain=_with(sketch.terrain, dict.fromkeys(cells, terrain)))


def leveled(sketch: Sketch, levels: Mapping[Cell, int]) -> Sketch:
    digits = {cell: str(max(0, min(HIGHEST, level))) for cell, level in levels.items()}
    return replace(sketch, height=_with(sketch.height, digits))


def stroke(sketch: Sketch, start: Cell, end: Cell, brush: int) -> set[Cell]:
    """The cells that a round brush, this many across, covers on its way."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    steps, span = max(1, abs(across), abs(down)), range(-(brush // 2), brush // 2 + 1)
    tip = [(dx, dy) for dx in span for dy in span if hypot(dx, dy) <= brush / 2]
    way = [(x + round(across * n / steps), y + round(down * n / steps)) for n in range(steps + 1)]
    return set(filter(sketch.holds, ((x + dx, y + dy) for x, y in way for dx, dy in tip)))


def patch(grid: Grid, start: Cell) -> set[Cell]:
    """The cells that are like this one, and joined to it by their sides."""
    letter, found, queue = grid[start[1]][start[0]], {start}, [start]
    width, rows = len(grid[0]), len(grid)
    for x, y in queue:
        for i, j in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
            if 0 <= i < width and 0 <= j < rows and grid[j][i] == letter and (i, j) not in found:
                found.add((i, j))
                queue.append((i, j))
    return found


def resized(sketch: Sketch, width: int, rows: int) -> Sketch:
    """It grows or shrinks about its middle. Whatever would fall off moves to the new edge."""
    left, top = margins(sketch, width, rows)

    def framed(grid: Grid, filler: str) -> Grid:
        lines = (grid[y - top] if 0 <= y - top < len(grid) else "" for y in range(rows))
        return tuple(
            (filler * left + s)[max(0, -left) :][:width].ljust(width, filler) for s in lines
        )

    terrain, height = framed(sketch.terrain, Terrain.OPEN), framed(sketch.height, "0")
    new = replace(sketch, terrain=terrain, height=height)
    for handle, (x, y) in places(sketch).items():
        new = moved(new, handle, new.nearest((x + left, y + top)))
    return new


def margins(sketch: Sketch, width: int, rows: int) -> tuple[int, int]:
    """The cells that this size adds at the left and at the top, or takes away."""
    return int((width - sketch.size[0]) / 2), int((rows - sketch.size[1]) / 2)


def parse_size(text: str) -> tuple[int, int]:
    """Takes `41 by 27`, `41x27` and the like. Raises InputError."""
    found = re.fullmatch(r"\s*([0-9]{1,9})(?:\s*(?:by|[x×*,])\s*|\s+)([0-9]{1,9})\s*", text, re.I)
    if not found:
        raise InputError("give the width and then the height, as in 41 by 27")
    if not all(MIN_MAP_SIDE <= int(side) <= MAX_MAP_SIDE for side in found.groups()):
        raise InputError(f"each side must be {MIN_MAP_SIDE} to {MAX_MAP_SIDE} cells")
    return int(found[1]), int(found[2])


def _with(grid: Grid, letters: Mapping[Cell, str]) -> Grid:
    """A row that is left alone is shared, so a long history of a large map stays small."""
    changed: defaultdict[int, dict[int, str]] = defaultdict(dict)
    for (x, y), letter in letters.items():
        changed[y][x] = letter
    return tuple(
        "".join(changed[y].get(x, old) for x, old in enumerate(row)) if y in changed else row
        for y, row in enumerate(grid)
    )
