"""What can be wrong with a map, whether it comes from a file or is being edited."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import dist
from string import digits
from typing import NamedTuple

from brg_engine.errors import suggest
from brg_engine.geometry import Cell
from brg_engine.text import slug
from brg_engine.types.bounds import MAX_MAP_SIDE, MIN_MAP_SIDE
from brg_engine.types.features import MAX_FEATURES, OWNED, Feature, Kind, Objective
from brg_engine.types.maps import Start, Terrain

Grid = Sequence[str]

_TWO_ENDED = (Kind.GATE, Kind.FERRY)


class Problem(NamedTuple):
    message: str
    key: str = ""  # of the part at fault, as in a file: `terrain`, `start`, `gate`; or none
    number: int = 0  # which row, or which of that key's, from 1; 0 is all of them
    cell: Cell | None = None


def grid_problems(terrain: Grid, height: Grid) -> Iterator[Problem]:
    yield from _row_problems("terrain", terrain, "".join(Terrain))
    width, rows = len(terrain[0]) if terrain else 0, len(terrain)
    if not all(MIN_MAP_SIDE <= side <= MAX_MAP_SIDE for side in (width, rows)):
        fix = f"each side must be {MIN_MAP_SIDE} to {MAX_MAP_SIDE} cells"
        yield Problem(f"the terrain is {width} by {rows}; {fix}", "terrain")
    yield from _row_problems("height", height, digits)
    if height and (len(height[0]), len(height)) != (width, rows):
        fix = f"make it {width} by {rows}, like the terrain"
        yield Problem(f"the height is {len(height[0])} by {len(height)}; {fix}", "height")


def placing_problems(
    terrain: Grid,
    starts: Sequence[Start],
    features: Sequence[Feature],
    objectives: Sequence[Objective],
) -> Iterator[Problem]:
    """The terrain must be a rectangle."""
    if len(starts) < 2:
        yield Problem("a map needs two or more starts; add [[start]] with team, x, y")
    for index, start in enumerate(starts):
        cell, twice = (start.x, start.y), any(start.team == other.team for other in starts[:index])
        if fault := "is given twice; each team has one" if twice else unfit(cell, terrain):
            yield Problem(f"team {start.team}'s start {cell} {fault}", "start", index + 1, cell)
    if len(features) > MAX_FEATURES:
        yield Problem(f"a map has at most {MAX_FEATURES} features, not {len(features)}")
    for kind in Kind:
        for number, feature in enumerate((f for f in features if f.kind is kind), start=1):
            if fault := _feature_fault(feature, len(objectives), terrain):
                yield Problem(f"{kind} {number} {fault}", kind, number, (feature.x, feature.y))
    gates = [slug(gate.name) for gate in features if gate.kind is Kind.GATE and gate.name]
    for number, objective in enumerate(objectives, start=1):
        for cell in ((marker.x, marker.y) for marker in objective.markers):
            if fault := unfit(cell, terrain):
                message = f"objective {number} has a marker that {fault}"
                yield Problem(message, "objective", number, cell)
        for name in (name for name in objective.opens if name not in gates):
            fix = suggest(name, gates) if gates else "give a [[gate]] that name"
            message = f"objective {number} opens {name!r}, which is no gate's name; {fix}"
            yield Problem(message, "objective", number)


def _row_problems(key: str, grid: Grid, allowed: str) -> Iterator[Problem]:
    widths = Counter(map(len, grid))
    for y, row in enumerate(grid):
        usual, where = widths.most_common(1)[0][0], f"{key} row {y + 1} (y = {y})"
        if wrong := set(row).difference(allowed):
            x, fix = min(map(row.index, wrong)), f"use one of {' '.join(allowed)}"
            yield Problem(f"{where} has {row[x]!r} at x = {x}; {fix}", key, y + 1, (x, y))
        elif len(row) != usual:
            fix = f"add {usual - len(row)}" if len(row) < usual else f"remove {len(row) - usual}"
            message = f"{where} has {len(row)} cells where the others have {usual}; {fix}"
            yield Problem(message, key, y + 1)


def _feature_fault(feature: Feature, objectives: int, terrain: Grid) -> str | None:
    kind, ends = feature.kind, [(feature.x, feature.y)]
    if feature.to_x is not None and feature.to_y is not None and kind in _TWO_ENDED:
        ends.append((feature.to_x, feature.to_y))
    elif kind in _TWO_ENDED:
        return "needs another end; add to_x and to_y"
    elif (feature.to_x, feature.to_y) != (None, None):
        return "has only one place; remove to_x and to_y"
    if kind is Kind.FERRY and dist(ends[0], ends[1]) <= 2 * feature.radius + 1:
        return "has ends whose circles overlap; move them apart, or lower the radius"
    if kind in OWNED and feature.team is None:
        return "belongs to nobody; add team"
    if feature.objective and (kind is not Kind.SPAWN or feature.team is None):
        return "cannot have `objective`, which is for a team's spawn point; remove it"
    if feature.objective > objectives:
        return f"names objective {feature.objective}, and the map has {objectives}"
    faults = (unfit(end, terrain, anywhere=kind is Kind.GATE) for end in ends)
    return next(filter(None, faults), None)


def unfit(cell: Cell, terrain: Grid, *, anywhere: bool = False) -> str | None:
    x, y = cell
    if not (0 <= y < len(terrain) and 0 <= x < len(terrain[0])):
        return f"is off the map; x runs to {len(terrain[0]) - 1} and y to {len(terrain) - 1}"
    if (kind := terrain[y][x]) in (Terrain.WATER, Terrain.BUILDING) and not anywhere:
        return f"is on {Terrain(kind).name.lower()}; move it to ground that a unit can stand on"
    return None
