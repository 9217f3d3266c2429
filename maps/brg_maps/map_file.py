"""The map file: two grids of characters, the starts, and any features."""

from collections import Counter
from collections.abc import Collection
from string import digits
from typing import Annotated, Any

from msgspec import Meta, Struct

from brg_engine.types.bounds import MAX_MAP_SIDE, MAX_TEAMS, MIN_MAP_SIDE, Count, Name
from brg_engine.types.features import MAX_FEATURES, MAX_OBJECTIVES, Kind, Objective, Placing
from brg_engine.types.maps import Map, Start, Terrain
from brg_maps.document import FORMAT, Document
from brg_maps.map_features import checked_features, features_as_table, unfit
from brg_maps.schema import fit

Placings = Annotated[tuple[Placing, ...], Meta(max_length=MAX_FEATURES)]


class MapFile(Struct, frozen=True):
    name: Name
    terrain: str
    about: str = ""  # a line for menus
    aeros: Count = 0
    height: str = ""
    start: Annotated[tuple[Start, ...], Meta(max_length=MAX_TEAMS)] = ()
    zone: Placings = ()
    spawn: Placings = ()
    panel: Placings = ()
    bomb: Placings = ()
    gate: Placings = ()
    turret: Placings = ()
    statue: Placings = ()
    home: Placings = ()
    rocket: Placings = ()
    ferry: Placings = ()
    crate: Placings = ()
    objective: Annotated[tuple[Objective, ...], Meta(max_length=MAX_OBJECTIVES)] = ()


def parse_map(document: Document) -> Map:
    file = fit(document, MapFile)
    terrain = _grid(document, "terrain", file.terrain, list(Terrain))
    width = len(terrain[0]) if terrain else 0
    if not all(MIN_MAP_SIDE <= side <= MAX_MAP_SIDE for side in (width, len(terrain))):
        raise document.error(
            f"the terrain is {width} by {len(terrain)}; "
            f"each side must be {MIN_MAP_SIDE} to {MAX_MAP_SIDE} cells",
            document.line_of("terrain"),
        )
    height = _grid(document, "height", file.height, digits) or ("0" * width,) * len(terrain)
    if (len(height[0]), len(height)) != (width, len(terrain)):
        raise document.error(
            f"the height is {len(height[0])} by {len(height)}; "
            f"make it {width} by {len(terrain)}, like the terrain",
            document.line_of("height"),
        )
    _check_starts(document, file.start, terrain)
    starts = tuple(sorted(file.start, key=lambda start: start.team))
    placed = {kind: getattr(file, kind) for kind in Kind}
    features = checked_features(document, placed, file.objective, terrain)
    return Map(file.name, terrain, height, starts, file.aeros, features, file.objective)


def map_as_table(battle_map: Map) -> dict[str, Any]:
    """The map under its file's keys, with each grid as a list of rows."""
    return {
        "format": FORMAT,
        "name": battle_map.name,
        "terrain": battle_map.terrain,
        "height": battle_map.height,
        "aeros": battle_map.aeros,
        "start": battle_map.starts,
    } | features_as_table(battle_map)


def _grid(document: Document, key: str, text: str, allowed: Collection[str]) -> tuple[str, ...]:
    """Blank lines, and space around a row, are not part of the grid."""
    numbered = [
        (n, line.strip().upper()) for n, line in enumerate(text.split("\n")) if line.strip()
    ]
    widths = Counter(len(row) for _, row in numbered)
    for y, (offset, row) in enumerate(numbered):
        usual = widths.most_common(1)[0][0]
        if wrong := set(row).difference(allowed):
            x = min(map(row.index, wrong))
            problem = f"has {row[x]!r} at x = {x}; use one of {' '.join(allowed)}"
        elif len(row) != usual:
            fix = f"add {usual - len(row)}" if len(row) < usual else f"remove {len(row) - usual}"
            problem = f"has {len(row)} cells where the others have {usual}; {fix}"
        else:
            continue
        line = _first_line(document, key) + offset
        raise document.error(f"{key} row {y + 1} (y = {y}) {problem}", line)
    return tuple(row for _, row in numbered)


def _first_line(document: Document, key: str) -> int:
    """TOML drops a line break that comes straight after the opening quotes."""
    line = document.line_of(key) or 1
    return line + document.text.split("\n")[line - 1].endswith(("'''", '"""'))


def _check_starts(document: Document, starts: tuple[Start, ...], terrain: tuple[str, ...]) -> None:
    if len(starts) < 2:
        raise document.error("a map needs two or more starts; add [[start]] with team, x, y", None)
    for index, start in enumerate(starts):
        if any(start.team == earlier.team for earlier in starts[:index]):
            problem = "is given twice; each team has one"
        elif not (problem := unfit(start.x, start.y, terrain) or ""):
            continue
        line = document.line_of(*["start"] * (index + 1))
        raise document.error(f"team {start.team}'s start ({start.x}, {start.y}) {problem}", line)
